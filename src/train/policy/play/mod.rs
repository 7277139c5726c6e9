//! Training the policy in play: `samples` are the moves that proved best inside the searches of
//! self-play, and `fit` makes them likely.

mod fit;
mod samples;

use rayon::prelude::*;

use super::{Fitted, TrainError};
use crate::ordering::tension::play::inputs::FieldDetail;

/// The policy, and its rivals that see less of the field. All learn from the same samples.
pub fn train(
    games: u64,
    seed: u32,
    on_games: impl Fn(u64) + Sync,
) -> Result<Vec<Fitted>, TrainError> {
    let samples = samples::collect(games, seed, on_games)?;
    let fit = |detail: FieldDetail| {
        let (policy, losses, accuracy) = fit::fit(&samples, detail);

        Fitted {
            bytes: policy.to_bytes(),
            samples: samples.len(),
            losses,
            accuracy: Some(accuracy),
        }
    };
    Ok(FieldDetail::ALL.into_par_iter().with_max_len(1).map(fit).collect())
}
