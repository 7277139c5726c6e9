//! Training the evaluation's net on self-play, by Adam on the squared error of the expected points.

mod checkpoint;
mod example;
mod model;
mod parameters;

use std::path::Path;

use rayon::prelude::*;

use self::checkpoint::Checkpoint;
use self::example::Example;
use self::model::Layers;
use self::parameters::Parameters;
use super::{Store, TrainError};

/// The last games of each folder, one position in this many, are kept back to measure the fit.
const VALIDATION_ONE_IN: usize = 50;
const LEAST_POSITIONS: usize = 2 * VALIDATION_ONE_IN;
/// A batch is a fixed share of the data, within these sizes.
const BATCHES: usize = 64;
const BATCH_SIZES: (usize, usize) = (512, 8192);
/// A batch is learned in this many parts, so that the result does not depend on the threads.
const PARTS: usize = 2;

/// All that decides the net, besides the data.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub epochs: u32,
    pub seed: u32,
    pub sees_field: bool,
    /// How many plies ahead a label looks, on average.
    pub hindsight: u16,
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
    training: Vec<Example>,
    validation: Vec<Example>,
    parameters: Parameters,
    checkpoint: Checkpoint<'a>,
    pub epochs_done: u32,
}

impl<'a> Trainer<'a> {
    /// Takes up the run that `checkpoint` holds, if there is one.
    pub fn new(stores: &[Store], plan: Plan, checkpoint: &'a Path) -> Result<Self, TrainError> {
        let (mut training, mut validation) = (Vec::new(), Vec::new());
        for store in stores {
            let mut examples = store.read(|sample| Example::new(&sample, plan.sees_field))?;
            example::add_hindsight(&mut examples, plan.hindsight);
            validation
                .extend(examples.drain(examples.len() - examples.len() / VALIDATION_ONE_IN..));
            training.append(&mut examples);
        }
        if training.len() < LEAST_POSITIONS || validation.is_empty() {
            return Err(TrainError::TooLittle(training.len() + validation.len()));
        }
        let checkpoint = Checkpoint::new(checkpoint, plan, &training);
        let mut parameters = Parameters::new(plan.seed);
        let epochs_done = checkpoint.restore(&mut parameters)?;
        Ok(Self { plan, training, validation, parameters, checkpoint, epochs_done })
    }

    /// How many positions are trained on, and how many kept back.
    pub fn sizes(&self) -> [usize; 2] {
        [self.training.len(), self.validation.len()]
    }

    /// One pass over the positions in a new order, saved to the checkpoint.
    pub fn run_epoch(&mut self) -> Result<Errors, TrainError> {
        let Plan { epochs, seed, .. } = self.plan;
        let batch_size = (self.training.len() / BATCHES).clamp(BATCH_SIZES.0, BATCH_SIZES.1);
        let mut order: Vec<usize> = (0..self.training.len()).collect();
        fastrand::Rng::with_seed(u64::from(seed) << 32 | u64::from(self.epochs_done))
            .shuffle(&mut order);
        let mut gradients: Vec<_> = (0..PARTS).map(|_| bytemuck::zeroed_box()).collect();
        let (steps, mut total) = (order.len().div_ceil(batch_size), 0.0);
        for (step, batch) in order.chunks(batch_size).enumerate() {
            let parts = batch.par_chunks(batch_size.div_ceil(PARTS)).zip(&mut gradients);
            let learn = |(part, gradients): (&[usize], &mut Box<Layers>)| {
                // Gathered first, so that the cache misses overlap.
                let part: Vec<_> = part.iter().map(|&index| self.training[index]).collect();
                let weights = self.parameters.layers();
                part.iter().map(|it| model::learn(weights, it, gradients)).sum::<f32>()
            };
            total += f64::from(parts.map(learn).collect::<Vec<_>>().iter().sum::<f32>());
            let progress = (self.epochs_done as f32 + step as f32 / steps as f32) / epochs as f32;
            self.parameters.descend(&mut gradients, progress, steps);
        }
        self.epochs_done += 1;
        self.checkpoint.save(self.epochs_done, &self.parameters)?;
        let (kept_back, results) = (self.error(|it| it.label), self.error(|it| it.result));
        Ok(Errors { training: total / order.len() as f64, kept_back, results })
    }

    fn error(&self, truth: fn(&Example) -> f32) -> f64 {
        let error = |example: &Example| {
            let points = model::expected_points(self.parameters.layers(), example);
            f64::from(points - truth(example)).powi(2)
        };
        self.validation.iter().map(error).sum::<f64>() / self.validation.len() as f64
    }

    /// The net as it stands, quantised.
    pub fn net_file(&self) -> Vec<u8> {
        model::quantise(self.parameters.layers(), self.plan.sees_field)
    }
}
