//! Training the policies of `tension`: those of `play`, and those of `exact` search.

mod exact;
mod play;

use super::TrainError;

/// The last samples, one in this many, are kept back to measure the fit.
const VALIDATION_ONE_IN: usize = 20;
const LEAST_SAMPLES: usize = 40;

/// A kind of search, whose policies are fitted together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Search {
    /// The search in play
    Play,
    /// Exact search to a fixed depth
    Depth,
    /// Both sides of a mate proof
    Mate,
}

impl Search {
    /// Those of its policies, in the order in which [`train`] gives them.
    pub fn file_names(self) -> Vec<&'static str> {
        match self {
            Self::Play => vec!["play.bin", "play-no-counts.bin", "play-no-field.bin"],
            Self::Depth => vec!["depth.bin"],
            Self::Mate => vec!["attack.bin", "defence.bin"],
        }
    }
}

/// A file of weights, and how well they fit.
pub struct Fitted {
    pub bytes: Vec<u8>,
    pub samples: usize,
    pub losses: Losses,
    /// In play, the share of the best quiet moves kept back that it ranks first among the quiet ones.
    pub accuracy: Option<f32>,
}

/// Mean losses.
#[derive(Clone, Copy, Debug)]
pub struct Losses {
    /// Of a policy that finds all moves equal, on the samples kept back.
    pub blank: f32,
    pub training: f32,
    pub kept_back: f32,
}

/// The policies of `search`, from about so many `games`. The result does not depend on the threads.
pub fn train(
    search: Search,
    games: u64,
    seed: u32,
    on_games: impl Fn(u64) + Sync,
) -> Result<Vec<Fitted>, TrainError> {
    let fitted = match search {
        Search::Play => play::train(games, seed, on_games)?,
        Search::Depth => exact::train(exact::Task::Depth, games, seed, on_games)?,
        Search::Mate => exact::train(exact::Task::Mate, games, seed, on_games)?,
    };
    match fitted.iter().map(|it| it.samples).min() {
        Some(samples @ ..LEAST_SAMPLES) => Err(TrainError::TooLittle(samples)),
        _ => Ok(fitted),
    }
}

/// The samples to train on, and those kept back.
fn split<T>(samples: &[T]) -> (&[T], &[T]) {
    samples.split_at(samples.len() - samples.len() / VALIDATION_ONE_IN)
}
