//! The laboratory: measuring orderings on positions and in games.

pub mod bench;
pub mod corpus;
pub mod experiment;
pub mod matches;
pub mod random_play;
pub mod solve;
pub mod split;
pub mod table;
