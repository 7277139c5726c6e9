//! Fitting the evaluation's weights to self-play, by Adam on the cross-entropy of expected points.

use std::fmt;

use rayon::prelude::*;

use super::example::{Example, Pair, add_scaled};
use super::{Store, TrainError};
use crate::chess::{Piece, pawn_value};
use crate::eval::terms::Term;

/// The last games, one position in this many, are kept back to measure the fit.
const VALIDATION_ONE_IN: usize = 20;
const LEAST_POSITIONS: usize = 5 * VALIDATION_ONE_IN;
const BATCH: usize = 8192;
/// Sums are taken in parts of a fixed size, so the result does not depend on the threads.
const PART: usize = 1024;
/// In centipawns. It falls in a straight line to nothing.
const FIRST_STEP: f32 = 2.0;
const MOMENTUM: f32 = 0.9;
const VARIANCE_MEMORY: f32 = 0.999;
/// The positions of one game say much the same, so this many count as one against the priors.
const POSITIONS_PER_OBSERVATION: f32 = 5.0;
/// The priors, in centipawns: how far a weight is expected to lie from zero, and from the next column.
const SPREAD: f32 = 60.0;
const PLACEMENT_SPREAD: f32 = 25.0;
const COLUMN_STEP: f32 = 14.0;

pub struct Tuner {
    training: Vec<Example>,
    validation: Vec<Example>,
    /// The lead in centipawns at which the odds are e to 1. It is fitted to the search's scores, so
    /// that the weights keep the scale that the search's margins were set for.
    scale: f32,
    /// How much of a position's label is the game's result. The rest is the search's score.
    result_share: f32,
    pub weights: Weights,
}

fn expected_points(centipawns: f32, scale: f32) -> f32 {
    1.0 / (1.0 + (-centipawns / scale).exp())
}

/// The mean squared error of `predict` against the results.
fn error(examples: &[Example], predict: impl Fn(&Example) -> f32) -> f64 {
    let squares =
        examples.iter().map(|example| f64::from(predict(example) - example.points).powi(2));
    squares.sum::<f64>() / examples.len() as f64
}

impl Tuner {
    pub fn new(stores: &[Store], result_share: f32) -> Result<Self, TrainError> {
        let mut training = Vec::new();
        for store in stores {
            training.extend(store.read(Example::new)?);
        }
        if training.len() < LEAST_POSITIONS {
            return Err(TrainError::TooLittle(training.len()));
        }
        let validation = training.split_off(training.len() - training.len() / VALIDATION_ONE_IN);
        let misfit = |scale| error(&training, |it| expected_points(it.centipawns, scale));
        let scales = (8..=40).map(|tens| 10.0 * tens as f32).map(|scale| (misfit(scale), scale));
        let scale =
            scales.fold((f64::MAX, 0.0), |best, next| if next < best { next } else { best }).1;
        Ok(Self { training, validation, scale, result_share, weights: Weights::material_only() })
    }

    /// The mean squared error of the expected points: on the training positions, and those kept back.
    pub fn errors(&self) -> [f64; 2] {
        let predict = |it: &Example| expected_points(it.evaluate(&self.weights.0), self.scale);
        [&self.training, &self.validation].map(|examples| error(examples, predict))
    }

    pub fn run(&mut self, epochs: u32, on_epoch: impl Fn()) {
        let mut random = fastrand::Rng::with_seed(0);
        let mut moments = vec![(0.0, 0.0); 2 * Term::WEIGHTS];
        let (steps, mut taken) = (epochs as usize * self.training.len().div_ceil(BATCH), 0);
        for _ in 0..epochs {
            random.shuffle(&mut self.training);
            for batch in self.training.chunks(BATCH) {
                let slopes = self.slopes(batch);
                let step = FIRST_STEP * (1.0 - taken as f32 / steps as f32);
                taken += 1;
                let warmth = 1.0 - VARIANCE_MEMORY.powi(taken);
                let weights = self.weights.0.as_flattened_mut().iter_mut();
                for ((weight, slope), (mean, variance)) in
                    weights.zip(slopes.as_flattened()).zip(&mut moments)
                {
                    *mean = MOMENTUM * *mean + (1.0 - MOMENTUM) * slope;
                    *variance =
                        VARIANCE_MEMORY * *variance + (1.0 - VARIANCE_MEMORY) * slope * slope;
                    *weight -= step * *mean / (*variance / warmth).sqrt().max(f32::MIN_POSITIVE);
                }
            }
            on_epoch();
        }
    }

    /// The slope of the batch's loss in each weight, with its share of the priors'.
    fn slopes(&self, batch: &[Example]) -> Vec<Pair> {
        let of_part = |examples: &[Example]| {
            let mut slopes = vec![[0.0; 2]; Term::WEIGHTS];
            for example in examples {
                let evaluation = example.evaluate(&self.weights.0);
                let label = self.result_share * example.points
                    + (1.0 - self.result_share) * expected_points(example.centipawns, self.scale);
                let excess = expected_points(evaluation, self.scale) - label;
                example.add_slope(&mut slopes, evaluation, excess / self.scale);
            }
            slopes
        };
        let share = POSITIONS_PER_OBSERVATION * batch.len() as f32 / self.training.len() as f32;
        let mut slopes = self.weights.prior_slopes(share);
        for part in batch.par_chunks(PART).map(of_part).collect::<Vec<_>>() {
            slopes.iter_mut().zip(part).for_each(|(sum, slope)| add_scaled(sum, slope, 1.0));
        }
        slopes
    }
}

/// It displays as the source of `eval/weights.rs`.
pub struct Weights(Vec<Pair>);

impl Weights {
    fn material_only() -> Self {
        let mut weights = vec![[0.0; 2]; Term::WEIGHTS];
        for (row, &piece) in Piece::ALL[..Piece::King as usize].iter().enumerate() {
            weights[Term::Material.at(row, 0)] = [100.0 * pawn_value(piece) as f32; 2];
        }
        Self(weights)
    }

    /// Rare weights would otherwise take whatever values their few games suggest.
    fn prior_slopes(&self, share: f32) -> Vec<Pair> {
        let mut slopes = vec![[0.0; 2]; Term::WEIGHTS];
        for &term in Term::ALL.iter().filter(|&&term| term != Term::Material) {
            let (rows, columns) = term.shape();
            let spread = if term == Term::Placement { PLACEMENT_SPREAD } else { SPREAD };
            for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |at| (row, at))) {
                let place = term.at(row, column);
                add_scaled(&mut slopes[place], self.0[place], share / spread.powi(2));
                for neighbour in [column.saturating_sub(1), column + 1].map(|at| term.at(row, at)) {
                    let mut gap = self.0[place];
                    add_scaled(&mut gap, self.0[neighbour], -1.0);
                    add_scaled(&mut slopes[place], gap, share / COLUMN_STEP.powi(2));
                }
            }
        }
        slopes
    }
}

impl fmt::Display for Weights {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const PER_LINE: usize = 6;
        f.write_str(
            "//! The weights of the terms, in centipawns for the middlegame and the endgame.\n\
             //! `tension train weights` writes this file.\n\n\
             use super::tapered::{Tapered, tapered as t};\n\
             use super::terms::Term;\n\n\
             #[rustfmt::skip]\n\
             pub static WEIGHTS: [Tapered; Term::WEIGHTS] = [\n",
        )?;
        for &term in Term::ALL {
            writeln!(f, "    // {term:?}")?;
            let (rows, columns) = term.shape();
            let weights = &self.0[term.at(0, 0)..][..rows * columns];
            let rows = weights.chunks(if columns == 1 { rows } else { columns });
            for line in rows.flat_map(|row| row.chunks(PER_LINE)) {
                f.write_str("   ")?;
                for [middlegame, endgame] in
                    line.iter().map(|pair| pair.map(|it| it.round() as i32))
                {
                    write!(f, " t({middlegame:4}, {endgame:4}),")?;
                }
                writeln!(f)?;
            }
        }
        writeln!(f, "];")
    }
}
