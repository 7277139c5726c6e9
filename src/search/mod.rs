//! The two searches: play and exact.

pub mod exact;
