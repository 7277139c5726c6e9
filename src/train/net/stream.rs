//! The data as the trainer reads it: a few hundred files at a time, so that any amount fits in memory.

use std::ops::Range;
use std::path::PathBuf;

use rayon::prelude::*;

use super::Plan;
use super::example::Example;
use super::labels::td_lambda;
use crate::train::data::{self, Sample};
use crate::train::{Store, TrainError};

/// The last games of each folder, one position in this many, are kept back to measure the fit.
pub const VALIDATION_ONE_IN: usize = 50;
/// About this many positions are held and shuffled together. They come from some 25,000 games, so
/// a batch seldom has two of one game.
const WINDOW: usize = 2_000_000;

/// Some of the quiet positions of one file.
#[derive(Clone)]
struct Slice {
    path: PathBuf,
    range: Range<usize>,
}

#[derive(Clone, Default)]
pub struct Stream(Vec<Slice>);

impl Stream {
    /// The positions to train on, and those to keep back.
    pub fn split(stores: &[Store]) -> Result<[Self; 2], TrainError> {
        let [mut training, mut validation] = <[Self; 2]>::default();
        for store in stores {
            let files = store.files()?;
            let total: usize = files.iter().map(|(_, positions)| positions).sum();
            let mut wanted = total - total / VALIDATION_ONE_IN;
            for (path, positions) in files {
                let cut = positions.min(wanted);
                wanted -= cut;
                for (stream, range) in [(&mut training, 0..cut), (&mut validation, cut..positions)]
                {
                    stream
                        .0
                        .extend((!range.is_empty()).then(|| Slice { path: path.clone(), range }));
                }
            }
        }
        Ok([training, validation])
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|slice| slice.range.len()).sum()
    }

    pub fn shuffled(&self, random: &mut fastrand::Rng) -> Self {
        let mut shuffled = self.clone();
        random.shuffle(&mut shuffled.0);
        shuffled
    }

    pub fn examples(&self, plan: &Plan) -> impl Iterator<Item = Result<Vec<Example>, TrainError>> {
        let sees_field = plan.sees_field;
        self.windows(plan.hindsight, move |sample, label| Example::new(sample, label, sees_field))
    }

    /// What `make` makes of each sample and its label, in order, a window at a time.
    pub fn windows<T: Send>(
        &self,
        hindsight: u16,
        make: impl Fn(&Sample, f32) -> T + Sync,
    ) -> impl Iterator<Item = Result<Vec<T>, TrainError>> {
        let windows = self.len().div_ceil(WINDOW).max(1);
        self.0.chunks(self.0.len().div_ceil(windows).max(1)).map(move |slices| {
            let read = |Slice { path, range }: &Slice| {
                let samples = data::read(path)?;
                let labelled = samples.iter().zip(td_lambda(&samples, hindsight));
                let quiet = labelled.filter(|(sample, _)| sample.is_quiet);
                let wanted = quiet.take(range.end).skip(range.start);
                Ok(wanted.map(|(sample, label)| make(sample, label)).collect())
            };
            let parts: Vec<Vec<T>> =
                slices.par_iter().map(read).collect::<Result<_, TrainError>>()?;
            Ok(parts.into_iter().flatten().collect())
        })
    }
}
