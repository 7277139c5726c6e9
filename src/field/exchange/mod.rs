//! The exchange dependency graph: what the field's counts leave out.
//!
//! An [`Exchange`] follows the legal captures on one square. The [`ExchangeGraph`] links the
//! exchanges through the pieces that they share, and [`Effects`] reads a move's consequences off it.

mod captures;
mod effects;
mod graph;
#[cfg(test)]
mod tests;

pub use captures::{Capture, Exchange};
pub use effects::{Effects, Stake};
pub use graph::{Edge, ExchangeGraph, Link, Safety};
