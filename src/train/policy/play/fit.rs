//! Fitting the policy in play by Adam. The loss is the cross-entropy of the softmax over a node's moves.

use std::array::from_fn;

use arrayvec::ArrayVec;
use wide::{f32x16, i8x16};

use super::samples::{GAINS_ONE_IN, Sample};
use crate::ordering::tension::play::inputs::{FieldDetail, Inputs};
use crate::ordering::tension::play::policy::{ONE, Policy, Row, VECTORS};
use crate::ordering::tension::play::terms::Term;
use crate::train::adam::Moments;
use crate::train::policy::{Losses, split};

const EPOCHS: usize = 2;
const BATCH: usize = 1024;
/// It falls in a straight line to nothing.
const FIRST_STEP: f32 = 0.008;
const WEIGHT_DECAY: f32 = 0.02;
const LEAST_SQUARED_GRADIENT: f32 = 1e-3;
const FIRST_SPREAD: f32 = 0.05;
/// Each gate starts half open, one way or the other, and each unit starts active.
const FIRST_BIAS: f32 = 0.4;
const WEIGHT_LIMIT: f32 = i8::MAX as f32 / ONE as f32;

type Units = [f32x16; VECTORS];

/// The weights, laid out as in [`Policy`], and the working space for one sample.
struct Model {
    detail: FieldDetail,
    weights: Vec<Units>,
    gradients: Vec<Units>,
    position_rows: Vec<usize>,
    moves: Vec<MoveState>,
}

struct MoveState {
    rows: ArrayVec<u16, { Term::ALL.len() }>,
    units: Units,
    logit: f32,
    is_quiet: bool,
    is_best: bool,
}

/// The policy, its losses, and how often it names the best quiet move of a sample that was kept back.
pub fn fit(samples: &[Sample], detail: FieldDetail) -> (Policy, Losses, f32) {
    let (training, kept_back) = split(samples);
    let mut random = fastrand::Rng::with_seed(0);
    let mut model = Model::new(detail);
    let (blank, _) = model.measure(kept_back);
    model.randomise(&mut random);

    let mut moments = vec![[Moments::default(); VECTORS]; Term::ROWS];
    let mut shuffled: Vec<&Sample> = training.iter().collect();
    let (steps, mut taken) = (EPOCHS * training.len().div_ceil(BATCH), 0);
    for _ in 0..EPOCHS {
        random.shuffle(&mut shuffled);
        for batch in shuffled.chunks(BATCH) {
            for sample in batch {
                let gates = model.forward(sample);
                model.backward(gates);
            }
            let step = FIRST_STEP * (1.0 - taken as f32 / steps as f32);
            taken += 1;
            model.descend(&mut moments, step, Moments::bias_correction(taken));
        }
    }
    let (training, _) = model.measure(&training[..kept_back.len()]);
    let (kept_back, accuracy) = model.measure(kept_back);
    (model.quantised(), Losses { blank, training, kept_back }, accuracy)
}

fn add(sum: Units, units: Units) -> Units {
    from_fn(|at| sum[at] + units[at])
}

fn clip(gates: Units) -> Units {
    gates.map(|gates| gates.max(f32x16::splat(-1.0)).min(f32x16::splat(1.0)))
}

impl Model {
    fn new(detail: FieldDetail) -> Self {
        let zeros = vec![Units::default(); Term::ROWS];
        Self {
            detail,
            weights: zeros.clone(),
            gradients: zeros,
            position_rows: Vec::new(),
            moves: Vec::new(),
        }
    }

    fn randomise(&mut self, random: &mut fastrand::Rng) {
        for &term in Term::ALL {
            let mut weight = |lane: usize| match term {
                Term::Board | Term::LastMove => 0.0,
                Term::Margin => [FIRST_BIAS, -FIRST_BIAS][lane % 2],
                Term::Origin => FIRST_BIAS,
                _ => FIRST_SPREAD * (2.0 * random.f32() - 1.0),
            };
            self.weights[term.rows()]
                .fill_with(|| from_fn(|_| f32x16::from(from_fn::<_, 16, _>(&mut weight))));
        }
    }

    fn quantised(&self) -> Policy {
        let mut policy = Policy::default();
        let bytes = |weights: f32x16| {
            i8x16::from(weights.to_array().map(|it| (it * ONE as f32).round() as i8))
        };
        policy
            .0
            .iter_mut()
            .zip(&self.weights)
            .for_each(|(row, units)| *row = Row(units.map(bytes)));
        policy
    }

    /// Scores the sample's moves, and returns the gates before they are clipped.
    fn forward(&mut self, sample: &Sample) -> Units {
        let Self { detail, weights, position_rows, moves, .. } = self;
        let node = sample.node();
        let inputs = Inputs::new(&node, *detail);
        position_rows.clear();
        inputs.of_position(|row| position_rows.push(row));
        let sums = position_rows.iter().fold(Units::default(), |sum, &row| add(sum, weights[row]));
        let gates = clip(sums);
        moves.clear();
        node.position.generate(|group| {
            let mover = inputs.mover(group.piece, group.from);
            for mv in group {
                let gain = inputs.of_gain(group.piece, mv);
                let rows = mover.rows.into_iter().chain(inputs.of_move(&mover, mv)).chain(gain);
                let rows: ArrayVec<_, _> = rows.map(|row| row as u16).collect();
                let units =
                    rows.iter().fold(Units::default(), |sum, &row| add(sum, weights[row as usize]));
                let units = units.map(|units| units.max(f32x16::ZERO));
                let products = units
                    .iter()
                    .zip(gates)
                    .fold(f32x16::ZERO, |sum, (&it, gates)| sum + it * gates);
                // The samples are short of gains, which must not make the policy think less of them.
                let thinning = if gain.is_some() { (GAINS_ONE_IN as f32).ln() } else { 0.0 };
                let logit = products.reduce_add() - thinning;
                moves.push(MoveState {
                    rows,
                    units,
                    logit,
                    is_quiet: gain.is_none(),
                    is_best: mv == sample.best,
                });
            }
        });
        sums
    }

    fn log_sum_exp(&self) -> f32 {
        let top = self.moves.iter().map(|it| it.logit).fold(f32::MIN, f32::max);
        top + self.moves.iter().map(|it| (it.logit - top).exp()).sum::<f32>().ln()
    }

    /// Adds the gradient of the last sample's loss to `gradients`.
    fn backward(&mut self, sums: Units) {
        let (total, gates) = (self.log_sum_exp(), clip(sums));
        let mut by_gate = Units::default();
        for MoveState { rows, units, logit, is_best, .. } in &self.moves {
            let by_logit = (logit - total).max(-20.0).exp() - f32::from(*is_best);
            by_gate = add(by_gate, units.map(|units| units * by_logit));
            let by_unit = from_fn(|at| units[at].simd_gt(f32x16::ZERO) & (gates[at] * by_logit));
            for &row in rows {
                self.gradients[row as usize] = add(self.gradients[row as usize], by_unit);
            }
        }
        let by_sum = from_fn(|at| sums[at].simd_eq(gates[at]) & by_gate[at]);
        for &row in &self.position_rows {
            self.gradients[row] = add(self.gradients[row], by_sum);
        }
    }

    fn descend(&mut self, moments: &mut [[Moments; VECTORS]], step: f32, bias_correction: f32) {
        let limit = f32x16::splat(WEIGHT_LIMIT);
        let parameters =
            self.weights.as_flattened_mut().iter_mut().zip(self.gradients.as_flattened_mut());
        for ((weights, gradient), moments) in parameters.zip(moments.as_flattened_mut()) {
            moments.learn(std::mem::take(gradient), LEAST_SQUARED_GRADIENT);
            let pull = moments.mean / (moments.variance / bias_correction).sqrt()
                + *weights * WEIGHT_DECAY;
            *weights = (*weights - pull * step).max(-limit).min(limit);
        }
    }

    /// The mean loss, and the share of the best quiet moves that come first among the quiet ones.
    fn measure(&mut self, samples: &[Sample]) -> (f32, f32) {
        let (mut loss, mut quiet, mut named) = (0.0, 0, 0);
        for sample in samples {
            self.forward(sample);
            let Some(best) = self.moves.iter().find(|it| it.is_best) else { continue };
            loss += f64::from(self.log_sum_exp() - best.logit);
            let is_rival = |it: &MoveState| it.is_quiet && !it.is_best && it.logit >= best.logit;
            quiet += u32::from(best.is_quiet);
            named += u32::from(best.is_quiet && !self.moves.iter().any(is_rival));
        }
        ((loss / samples.len().max(1) as f64) as f32, named as f32 / quiet.max(1) as f32)
    }
}
