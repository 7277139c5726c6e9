//! The tension field: how many pieces of each colour bear on each square.
//!
//! [`Field`] holds the counts bit-sliced, for the search. [`FieldReport`] names every piece that
//! bears on every square, for people. [`exchange`] adds piece values, pins and checks.

mod attacks;
mod counts;
pub mod exchange;
mod fast;
mod json;
mod lazy;
mod rays;
mod report;
mod setwise;
#[cfg(test)]
mod tests;

pub use counts::{CappedCounts, Counts};
pub use fast::Field;
pub use lazy::LazyField;
pub use rays::Rays;
#[cfg(feature = "viewer")]
pub use report::Origin;
pub use report::{FieldReport, SquareReport, State};
