//! Making the evaluation: `self_play` writes labelled positions into a `store`, `net` trains the
//! net on them, and `chances` fits what a score means. `policy` fits the move ordering.

mod adam;
pub mod chances;
pub mod net;
pub mod policy;
mod sample;
mod self_play;
mod store;

use std::io;
use std::path::PathBuf;

pub use store::{Recipe, Store};

use crate::search::SetupError;

#[derive(Debug, thiserror::Error)]
pub enum TrainError {
    #[error("{}: {}", .0.display(), .1)]
    File(PathBuf, io::Error),
    #[error("{}: position {}: {}", .0.display(), .1, .2)]
    Damaged(PathBuf, usize, String),
    #[error("{}: the data there was made in another way ({}); choose another folder", .0.display(), .1)]
    Foreign(PathBuf, String),
    #[error("there are only {0} positions, which is too few to train on")]
    TooLittle(usize),
    #[error("{}: it is not a checkpoint of this data with these options; delete it to start afresh", .0.display())]
    ForeignCheckpoint(PathBuf),
    #[error(transparent)]
    Setup(#[from] SetupError),
}
