//! Training the evaluation's net on self-play, by Adam on the squared error of the expected points.

mod checkpoint;
mod example;
mod labels;
mod model;
mod parameters;
mod stream;

use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use self::checkpoint::Checkpoint;
use self::example::Example;
use self::model::Layers;
use self::parameters::Parameters;
use self::stream::{Stream, VALIDATION_ONE_IN};
use super::{Store, TrainError};
use crate::eval::Net;
use crate::eval::layers::Shape;

pub const DEFAULT_LEARNING_RATE: f32 = 0.002;
const LEAST_POSITIONS: usize = 2 * VALIDATION_ONE_IN;
/// A batch is a fixed share of the data, within these sizes.
const BATCHES: usize = 64;
const BATCH_SIZES: (usize, usize) = (512, 16_384);
/// A batch is learned in this many parts, so that the result does not depend on the threads.
const PARTS: usize = 2;

/// All that decides the net, besides the data.
#[derive(Clone)]
pub struct Plan {
    pub epochs: u32,
    pub seed: u32,
    pub shape: Shape,
    pub sees_field: bool,
    /// How many plies ahead a label looks, on average.
    pub hindsight: u16,
    /// At its peak.
    pub learning_rate: f32,
    /// The weights begin as this net's and decay towards them, so what the data does not speak of stays.
    pub start: Option<Arc<Net>>,
}

/// Mean squared errors of the expected points.
#[derive(Clone, Copy, Debug)]
pub struct Errors {
    /// Against the labels, as the epoch went.
    pub training: f64,
    pub kept_back: f64,
    /// On the positions kept back, against the games' results alone.
    pub results: f64,
}

pub struct Trainer<'a> {
    plan: Plan,
    training: Stream,
    validation: Stream,
    parameters: Parameters,
    checkpoint: Checkpoint<'a>,
    pub epochs_done: u32,
}

impl<'a> Trainer<'a> {
    /// Takes up the run that `checkpoint` holds, if there is one.
    pub fn new(stores: &[Store], plan: Plan, checkpoint: &'a Path) -> Result<Self, TrainError> {
        let [training, validation] = Stream::split(stores)?;
        if training.len() < LEAST_POSITIONS || validation.len() == 0 {
            return Err(TrainError::TooLittle(training.len() + validation.len()));
        }
        let checkpoint = Checkpoint::new(checkpoint, &plan, &training)?;
        let mut parameters = Parameters::new(&plan);
        let epochs_done = checkpoint.restore(&mut parameters)?;
        Ok(Self { plan, training, validation, parameters, checkpoint, epochs_done })
    }

    /// How many positions are trained on, and how many kept back.
    pub fn sizes(&self) -> [usize; 2] {
        [self.training.len(), self.validation.len()]
    }

    /// One pass over the positions in a new order, saved to the checkpoint.
    pub fn run_epoch(&mut self) -> Result<Errors, TrainError> {
        let Plan { epochs, seed, shape, .. } = self.plan;
        let positions = self.training.len();
        let batch_size = (positions / BATCHES).clamp(BATCH_SIZES.0, BATCH_SIZES.1);
        let mut random =
            fastrand::Rng::with_seed(u64::from(seed) << 32 | u64::from(self.epochs_done));
        let mut gradients: Vec<_> = (0..PARTS).map(|_| bytemuck::zeroed_box()).collect();
        let (mut seen, mut total) = (0, 0.0);
        for examples in self.training.shuffled(&mut random).examples(&self.plan) {
            let mut examples = examples?;
            random.shuffle(&mut examples);
            let batches = examples.len().div_ceil(batch_size);
            for batch in examples.chunks(examples.len().div_ceil(batches)) {
                total += f64::from(learn(self.parameters.layers(), shape, batch, &mut gradients));
                let epoch = self.epochs_done as f32 + seen as f32 / positions as f32;
                let steps = positions.div_ceil(batch_size);
                self.parameters.descend(&mut gradients, epoch / epochs as f32, steps);
                seen += batch.len();
            }
        }
        self.epochs_done += 1;
        self.checkpoint.save(self.epochs_done, &self.parameters)?;
        let [kept_back, results] = self.validate()?;
        Ok(Errors { training: total / positions as f64, kept_back, results })
    }

    /// The errors on the positions kept back: against the labels, and against the results.
    fn validate(&self) -> Result<[f64; 2], TrainError> {
        let mut totals = [0.0; 2];
        for examples in self.validation.examples(&self.plan) {
            for example in examples? {
                let points = model::expected_points(self.parameters.layers(), &example);
                for (total, truth) in totals.iter_mut().zip([example.label, example.result]) {
                    *total += f64::from(points - truth).powi(2);
                }
            }
        }
        Ok(totals.map(|total| total / self.validation.len() as f64))
    }

    /// The net as it stands, quantised.
    pub fn net_file(&self) -> Vec<u8> {
        model::quantise(self.parameters.layers(), self.plan.shape, self.plan.sees_field)
    }
}

/// The batch's summed error. Each part of it adds to one of `gradients`.
fn learn(weights: &Layers, shape: Shape, batch: &[Example], gradients: &mut [Box<Layers>]) -> f32 {
    let learn_one = match shape {
        Shape::NARROW => model::learn::<{ Shape::NARROW.hidden }>,
        _ => model::learn::<{ Shape::WIDE.hidden }>,
    };
    let parts = batch.par_chunks(batch.len().div_ceil(PARTS)).zip(gradients);
    let learn = |(part, gradients): (&[Example], &mut Box<Layers>)| {
        part.iter().map(|example| learn_one(weights, example, gradients)).sum::<f32>()
    };
    parts.map(learn).collect::<Vec<_>>().iter().sum()
}
