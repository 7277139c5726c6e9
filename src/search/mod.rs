//! The three searches: play, which prunes to be strong; exact, whose counts are fair to every
//! ordering; and the mate solver.

pub mod bench;
mod engine;
pub mod exact;
mod limited;
mod limits;
pub mod mate;
#[cfg(test)]
mod node_counts;
mod normalised;
mod play;
mod report;
mod score;
mod settings;
mod strength;
mod threads;
mod tt;

pub use engine::{Engine, SetupError};
pub use limits::{Clock, Limits};
pub use normalised::NormalisedScore;
#[cfg(feature = "lab")]
pub use play::{sampler, statistics};
pub use report::{Line, Listener, Progress, Report};
pub use score::Score;
pub use settings::{EMPTY, OPTIONS, OptionError, OptionKind, Settings};
pub use threads::thread_pool;

/// Those of the search, then those of the orderings.
#[cfg(feature = "tune")]
pub fn tunables() -> impl Iterator<Item = &'static crate::tunable::Tunable> {
    play::TUNABLES.iter().chain(&crate::ordering::TUNABLES)
}
