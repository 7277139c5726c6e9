//! The engine's part in training: `self_play` writes games as `data`, `positions` labels them for the
//! trainer in `trainer/`, and `chances` fits what a score means.

pub mod chances;
mod data;
mod labels;
pub mod positions;
mod self_play;

use std::io;
use std::path::{Path, PathBuf};

pub use data::Store;
pub use self_play::{GAMES_PER_FILE, SelfPlay};

use crate::formats::input::ReadError;
use crate::search::SetupError;

#[derive(Debug, thiserror::Error)]
pub enum TrainError {
    #[error("{}: {}", .0.display(), .1)]
    File(PathBuf, io::Error),
    #[error("{}: {}", .0.display(), .1)]
    Damaged(PathBuf, String),
    #[error("{}: the data there was made in another way ({}); choose another folder", .0.display(), .1)]
    Foreign(PathBuf, String),
    #[error("there are only {0} positions, which is too few to train on")]
    TooLittle(usize),
    #[error(transparent)]
    Unreadable(#[from] ReadError),
    #[error(transparent)]
    Setup(#[from] SetupError),
}

fn at(path: &Path) -> impl Fn(io::Error) -> TrainError {
    |cause| TrainError::File(path.into(), cause)
}
