//! Move orderings. One search serves them all.
//!
//! An ordering is a [`MovePicker`] and a line in `registry`.

mod ablations;
mod c5;
mod checked;
mod exchange;
mod forcing;
mod history;
mod node;
mod parameters;
mod picker;
mod random;
mod ranking;
mod registry;
mod scored;
mod shortcut;
mod staged;
mod standard;
pub mod tension;
#[cfg(test)]
mod tests;
mod threats;
mod unordered;

pub use c5::{C5Key, COORDINATES};
pub use history::{History, ThreatHistory};
pub use node::{Aim, MAX_PLY, Node, PieceTo, Recent};
#[cfg(feature = "tune")]
pub use parameters::TUNABLES;
pub use picker::{MovePicker, Pick};
pub use ranking::{RankedMove, Ranker, explain};
pub use registry::{Ordering, RegisterError, UnknownOrdering};
pub use scored::{ScoredLists, ScoredMoves, mvv_lva};
