//! The ordering experiment.
