//! The play search, from the top down: `deepening` runs iterations, `root` shares out the root
//! moves, `alpha_beta` and `quiescence` search below them, and `pruning` decides what to leave out.

mod alpha_beta;
mod deepening;
mod parameters;
mod path;
mod pruning;
mod quiescence;
mod root;
mod searcher;
#[cfg(test)]
mod tests;
mod window;

pub use deepening::deepen;
pub use searcher::{Memory, Task};
