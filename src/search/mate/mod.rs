//! The mate solver, for people who want the answer. Every mate that it claims has a proof.
//!
//! - `solver` gives turns to the play search and the `provers`, and shortens what they find.
//! - `pns` is the search: depth-first proof-number search (df-pn), limited to a length of mate.
//! - `estimate` starts its proof numbers from the field, `table` keeps them, and `rules` has the draws.
//! - `proof` replays what the table says into a whole proof, which `certificate` writes.
//! - `parameters` has every number.

mod certificate;
mod estimate;
#[cfg(test)]
mod forgeries;
mod go;
mod history;
mod parameters;
mod pns;
mod proof;
mod provers;
mod rules;
mod solver;
mod table;
#[cfg(test)]
pub(super) mod tests;

pub use certificate::write_certificate;
pub use go::go_mate;
pub use parameters::{MAX_MOVES, PLAY_HASH_SHARE, PLAY_MAX_HASH_MB};
pub use proof::Proof;
pub use solver::{Question, Resources, Solution, solve};
