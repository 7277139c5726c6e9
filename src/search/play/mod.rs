//! The play search, from the top down:
//!
//! - `parallel` puts the threads to work, `iterative_deepening` runs the iterations in aspiration
//!   windows, and `root` shares out the `root_moves`. Self-play has `quick` in their place.
//! - `abdada` divides a subtree among the threads that are in it.
//! - `pvs` is the search below them, as a list of steps, and `quiescence` ends its lines.
//! - `pruning`, `reductions` and `extensions` hold the rules that those steps name.
//! - `parameters` has every number.
//! - `statistics` counts cutoffs for `tension stats`, and `sampler` and `decisions` record nodes for training.

mod abdada;
mod candidate;
mod correction;
#[cfg(feature = "lab")]
mod decisions;
mod extensions;
mod iterative_deepening;
mod node_state;
mod parallel;
pub mod parameters;
mod pruning;
mod pvs;
mod quick;
mod quiescence;
mod reductions;
mod root;
mod root_moves;
#[cfg(feature = "lab")]
pub mod sampler;
mod searcher;
mod stack;
pub mod statistics;
mod syzygy;
#[cfg(test)]
mod tests;
mod window;

pub use parallel::search;
#[cfg(feature = "tune")]
pub use parameters::TUNABLES;
pub use searcher::{Task, ThreadData};
pub use syzygy::Syzygy;
