//! The ordering experiment.

pub mod split;
