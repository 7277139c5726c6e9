//! The C5 key: rank a move by the position after its worst reply, then by what it does to the field.
//!
//! [`C5Key`] works out all fourteen coordinates as they are defined. [`LazyC5`] gives the same order
//! to the search from as few of them as it can.

mod bound;
mod coordinates;
mod groups;
mod lazy;
mod pickers;
mod plain;
mod replies;

pub use coordinates::COORDINATES;
pub use groups::Group;
pub use lazy::LazyC5;
pub use pickers::{C5, C5Hash};
pub use plain::C5Key;
