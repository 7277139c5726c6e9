//! `tension` in exact search, where the move to try first is the one that settles a node soonest.
//!
//! The `reader` turns each move into `terms`, and the `policy` turns those into a score. The
//! `schedule` says which nodes repay that.

mod batch;
mod field_terms;
mod lookahead;
mod move_info;
pub mod policy;
pub mod reader;
mod schedule;
mod scorer;
pub mod terms;

pub use scorer::{BatchObserver, Batches};
