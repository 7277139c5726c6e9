//! Fitting the model behind normalised scores and `UCI_ShowWDL` to games, by maximum likelihood.

use std::path::PathBuf;

use rayon::prelude::*;

use super::data::{self, Sample};
use super::{Store, TrainError};
use crate::eval::chances::Model;

const LEAST_POSITIONS: usize = 100;
const START: Model = Model { midpoint: [100.0; 2], spread: [100.0; 2] };
/// In centipawns. Each is used until no step of that size helps.
const STEPS: [f64; 4] = [27.0, 9.0, 3.0, 1.0];
/// Keeps the loss finite where the model is sure, and wrong.
const LEAST_CHANCE: f64 = 1e-9;

pub struct Fit {
    pub model: Model,
    /// The mean negative logarithm of the chance given to the real result.
    pub loss: f64,
}

/// Each source is a folder of self-play data, or the PGN of a match that this build played.
pub fn fit(sources: &[PathBuf]) -> Result<Fit, TrainError> {
    let mut samples = Vec::new();
    for source in sources {
        if source.is_dir() {
            for path in Store(source).files()? {
                samples.extend(data::read(&path)?);
            }
        } else {
            samples.extend(data::read_match(source)?);
        }
    }
    samples.retain(|sample| sample.is_quiet);
    if samples.len() < LEAST_POSITIONS {
        return Err(TrainError::TooLittle(samples.len()));
    }
    let judge = |model| Fit { model, loss: loss(&model, &samples) };
    let mut best = judge(START);
    for step in STEPS {
        while let Some(better) =
            neighbours(best.model, step).map(judge).find(|it| it.loss < best.loss)
        {
            best = better;
        }
    }
    Ok(best)
}

/// The models that differ by `step` in one number, which must stay positive.
fn neighbours(model: Model, step: f64) -> impl Iterator<Item = Model> {
    (0..4).flat_map(move |index| [(index, step), (index, -step)]).filter_map(
        move |(index, step)| {
            let mut numbers = [model.midpoint, model.spread];
            let number = &mut numbers.as_flattened_mut()[index];
            *number += step;
            (*number > 0.0).then_some(Model { midpoint: numbers[0], spread: numbers[1] })
        },
    )
}

fn loss(model: &Model, samples: &[Sample]) -> f64 {
    let surprise = |Sample { position, centipawns, half_points, .. }: &Sample| {
        let chances = model.chances((*centipawns).into(), position);
        -chances[usize::from(*half_points)].max(LEAST_CHANCE).ln()
    };
    // Summed in order, so that equal models have equal losses.
    samples.par_iter().map(surprise).collect::<Vec<_>>().iter().sum::<f64>() / samples.len() as f64
}
