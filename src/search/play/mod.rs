//! The play search, from the top down: `parallel` puts the threads to work, `deepening` runs
//! iterations, `root` shares out the root moves, `alpha_beta` and `quiescence` search below them, and
//! `shortcuts` and `candidate` decide which nodes and moves get less or more than their full depth.

mod alpha_beta;
mod candidate;
mod correction;
mod deepening;
mod endgame;
mod parallel;
mod parameters;
mod path;
mod quiescence;
mod root;
mod searcher;
mod shortcuts;
#[cfg(test)]
mod tests;
mod tunable;
mod window;

pub use endgame::Endgame;
pub use parallel::search;
#[cfg(feature = "tune")]
pub use parameters::TUNABLES;
pub use searcher::{Memory, Task};
