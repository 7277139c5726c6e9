//! Fitting a policy to its samples, by Adam.
//!
//! Suppose that moves are drawn by the softmax of their scores until one works. The loss is the
//! logarithm of the nodes that this is expected to cost, over those of the cheapest move that works.
//! Where all moves cost the same, that is the cross-entropy.

use std::array::from_fn;

use rayon::prelude::*;
use wide::f32x16;

use super::sample::Sample;
use crate::ordering::tension::Parts;
use crate::ordering::tension::exact::policy::{Policy, WIDTH};
use crate::ordering::tension::exact::terms::Term;
use crate::train::adam::Moments;
use crate::train::policy::{Losses, split};

const EPOCHS: usize = 10;
/// Sums are taken in parts of a fixed size, so the result does not depend on the threads.
const PART: usize = 128;
const BATCH: usize = 2 * PART;
/// It falls in a straight line to nothing.
const FIRST_STEP: f32 = 0.012;
const LEAST_SQUARED_GRADIENT: f32 = 1e-4;
/// The weights decay so that they forget in about this many epochs, or this many steps if that is more.
const MEMORY: (usize, usize) = (2, 60);
const FIRST_SPREAD: f32 = 0.1;
/// With this limit on a weight, no sum of terms overflows sixteen bits.
const WEIGHT_LIMIT: f32 = 8.0;
/// A sample is shown without each of these one time in so many, so that an ablation of the fitted
/// policy is much like a policy fitted without the part.
const ABLATED: [Parts; 7] = [
    Parts::SAFETY,
    Parts::THREATS,
    Parts::KING,
    Parts::REPLIES,
    Parts::WINDOW,
    Parts::HISTORY,
    Parts::FIELD,
];
const ABLATED_ONE_IN: u8 = 30;

type Units = [f32; WIDTH];
const OUTPUT: usize = Term::ROWS;

struct Net {
    /// Laid out as in [`Policy`].
    weights: Vec<Units>,
    /// What each row's term needs.
    needs: Vec<Parts>,
}

pub fn fit(samples: &[&Sample]) -> (Policy, Losses) {
    let (training, kept_back) = split(samples);
    let mut random = fastrand::Rng::with_seed(0);
    let blank = Net::new(|| 0.0).mean_loss(kept_back);
    let mut net = Net::new(|| FIRST_SPREAD * (2.0 * random.f32() - 1.0));
    net.weights[OUTPUT] = from_fn(|unit| [0.5, -0.5][unit % 2]);
    let mut moments = vec![Moments::default(); net.weights.len()];
    let (steps, mut taken) = (EPOCHS * training.len().div_ceil(BATCH), 0);
    let decay = 1.0 / (FIRST_STEP * (MEMORY.0 * steps / EPOCHS).max(MEMORY.1) as f32);
    for _ in 0..EPOCHS {
        let mut shown: Vec<_> = training.iter().map(|&it| (it, shown_parts(&mut random))).collect();
        random.shuffle(&mut shown);
        for batch in shown.chunks(BATCH) {
            let step = FIRST_STEP * (1.0 - taken as f32 / steps as f32);
            taken += 1;
            net.descend(batch, &mut moments, [step, Moments::bias_correction(taken), decay]);
        }
    }
    let [training, kept_back] = [training, kept_back].map(|it| net.mean_loss(it));
    (net.quantised(), Losses { blank, training, kept_back })
}

fn shown_parts(random: &mut fastrand::Rng) -> Parts {
    let dropped = ABLATED.into_iter().filter(|_| random.u8(..ABLATED_ONE_IN) == 0);
    dropped.fold(Parts::all(), |shown, part| shown - part)
}

fn add(sum: &mut Units, units: &Units) {
    *sum = from_fn(|unit| sum[unit] + units[unit]);
}

impl Net {
    fn new(mut weight: impl FnMut() -> f32) -> Self {
        let needs = Term::ALL.iter().flat_map(|term| term.rows().map(|_| term.parts())).collect();
        Self { weights: (0..=OUTPUT).map(|_| from_fn(|_| weight())).collect(), needs }
    }

    fn quantised(&self) -> Policy {
        let mut policy = Policy::default();
        for (row, weights) in policy.0.iter_mut().zip(&self.weights) {
            *row.as_mut_array() =
                weights.map(|weight| (weight * Policy::UNIT as f32).round() as i16);
        }
        policy
    }

    fn mean_loss(&self, samples: &[&Sample]) -> f32 {
        let losses = samples.iter().map(|sample| f64::from(self.loss(sample, Parts::all(), None)));
        (losses.sum::<f64>() / samples.len().max(1) as f64) as f32
    }

    fn descend(
        &mut self,
        batch: &[(&Sample, Parts)],
        moments: &mut [Moments],
        [step, bias_correction, decay]: [f32; 3],
    ) {
        let gradients_of = |part: &[(&Sample, Parts)]| {
            let mut gradients = vec![[0.0; WIDTH]; self.weights.len()];
            for &(sample, shown) in part {
                self.loss(sample, shown, Some(&mut gradients));
            }
            gradients
        };
        let mut parts = batch.par_chunks(PART).map(gradients_of).collect::<Vec<_>>().into_iter();
        let mut gradients = parts.next().unwrap_or_default();
        for part in parts {
            gradients.iter_mut().zip(&part).for_each(|(sum, gradient)| add(sum, gradient));
        }
        for ((row, gradient), moments) in self.weights.iter_mut().zip(gradients).zip(moments) {
            moments.learn(gradient.into(), LEAST_SQUARED_GRADIENT);
            let weights = f32x16::from(*row);
            let pull = moments.mean / (moments.variance / bias_correction).sqrt() + weights * decay;
            *row =
                (weights - pull * step).to_array().map(|it| it.clamp(-WEIGHT_LIMIT, WEIGHT_LIMIT));
        }
    }

    /// The sample's loss. Its gradient in each weight is added to `gradients`.
    fn loss(&self, sample: &Sample, shown: Parts, gradients: Option<&mut [Units]>) -> f32 {
        let visible = |row: &usize| shown.contains(self.needs[*row]);
        let sum = |mut units: Units, rows: &[u16]| {
            let rows = rows.iter().map(|&row| row as usize).filter(visible);
            rows.for_each(|row| add(&mut units, &self.weights[row]));
            units
        };
        let (shared, output) = (sum([0.0; WIDTH], sample.node()), self.weights[OUTPUT]);
        let hidden: Vec<Units> =
            sample.moves().map(|(rows, _)| sum(shared, rows).map(|unit| unit.max(0.0))).collect();
        let score =
            |units: &Units| units.iter().zip(output).map(|(unit, weight)| unit * weight).sum();
        let (loss, by_score) = expected_cost(sample, hidden.iter().map(score).collect());
        let Some(gradients) = gradients else { return loss };

        let mut spread = |rows: &[u16], by_unit: &Units| {
            let rows = rows.iter().map(|&row| row as usize).filter(visible);
            rows.for_each(|row| add(&mut gradients[row], by_unit));
        };
        let (mut by_shared, mut by_output) = ([0.0; WIDTH], [0.0; WIDTH]);
        for (((rows, _), units), gradient) in sample.moves().zip(&hidden).zip(by_score) {
            let by_unit =
                from_fn(|unit| if units[unit] > 0.0 { gradient * output[unit] } else { 0.0 });
            spread(rows, &by_unit);
            add(&mut by_shared, &by_unit);
            add(&mut by_output, &units.map(|unit| gradient * unit));
        }
        spread(sample.node(), &by_shared);
        add(&mut gradients[OUTPUT], &by_output);
        loss
    }
}

/// The loss of the moves' `scores`, and its gradient in each.
fn expected_cost(sample: &Sample, mut scores: Vec<f32>) -> (f32, Vec<f32>) {
    /// No move's odds fall further than this below the best's, in logits.
    const FLOOR: f32 = -30.0;
    let top = scores.iter().copied().fold(f32::MIN, f32::max);
    let (mut cost, mut chance, mut cheapest) = (0.0, 0.0, f32::MAX);
    for (score, (_, attempt)) in scores.iter_mut().zip(sample.moves()) {
        *score = (*score - top).max(FLOOR).exp();
        cost += *score * attempt.nodes;
        if attempt.works {
            (chance, cheapest) = (chance + *score, cheapest.min(attempt.nodes));
        }
    }
    for (odds, (_, attempt)) in scores.iter_mut().zip(sample.moves()) {
        *odds *= attempt.nodes / cost - f32::from(attempt.works) / chance;
    }
    ((cost / chance / cheapest).ln(), scores)
}
