//! What is learned. Most inputs are too rare to be learned alone, so each weight of the net is a sum:
//! of a part that is its own and soon decays, and of factors that it shares with like inputs.
//! When training starts from a net, that net's weight is a further part, which never changes.

use std::collections::HashMap;

use arrayvec::ArrayVec;
use rayon::prelude::*;
use wide::f32x16;

use super::Plan;
use super::model::{Layers, dequantise, one_at};
use crate::chess::{Color, Piece, Rank, Square};
use crate::eval::inputs::pieces::Meaning;
use crate::eval::layers::{BIAS, HIDDEN, OUTPUT, OUTPUT_BIAS, TERM_UNITS, TERMS, VECTORS};
use crate::train::adam::Moments;

/// The learning rate rises over this share of the run, and falls in a straight line to nothing.
const WARM_UP: f32 = 0.02;
/// A weight's own part takes steps of this share.
const OWN_PACE: f32 = 0.5;
/// In epochs at the greatest step: how soon a parameter forgets, and how soon a piece's own part does.
const MEMORY: f32 = 1.5;
const OWN_MEMORY: f32 = 0.2;
/// Shorter epochs count as this many steps for that.
const LEAST_STEPS: usize = 200;
/// Every unit starts inside its range.
const FIRST_BIAS: f32 = 0.3;
const LEAST_SQUARED_GRADIENT: f32 = 1e-8;
/// Neighbouring values of a term that share a factor.
const BAND: usize = 4;
/// Vectors that a thread sums at a time.
const CHUNK: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Factor {
    Placement(Piece, Color, Square),
    Rank(Piece, bool, Color, Rank),
    State(Piece, bool, Color, usize),
    Band(usize),
    /// Of all the buckets.
    Output,
}

impl Factor {
    /// It starts within this of zero.
    fn first_spread(self) -> f32 {
        match self {
            Self::Output => 0.1,
            Self::Rank(..) => 0.05,
            _ => 0.01,
        }
    }
}

/// The factors of the vector at `place`, and its place among their vectors.
fn factors(place: usize) -> (ArrayVec<Factor, 3>, usize) {
    if place < TERMS {
        let Meaning { square, color, state, piece, is_passed } = Meaning::of(place / HIDDEN);
        let factors = [
            Factor::Placement(piece, color, square),
            Factor::Rank(piece, is_passed, color, square.rank()),
            Factor::State(piece, is_passed, color, state),
        ];
        (factors.into(), place % HIDDEN)
    } else if place < BIAS {
        let (input, column) = ((place - TERMS) / TERM_UNITS, (place - TERMS) % TERM_UNITS);
        (ArrayVec::from_iter([Factor::Band(input / BAND)]), column)
    } else if (OUTPUT..OUTPUT_BIAS).contains(&place) {
        (ArrayVec::from_iter([Factor::Output]), (place - OUTPUT) % (2 * HIDDEN))
    } else {
        (ArrayVec::new(), 0)
    }
}

/// Sixteen parameters, with Adam's moments of their gradients.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Weights {
    value: f32x16,
    moments: Moments,
}

impl Weights {
    #[inline]
    fn descend(&mut self, gradient: f32x16, step: f32, decay: f32) {
        self.moments.learn(gradient, LEAST_SQUARED_GRADIENT);
        self.value -= self.moments.mean / self.moments.variance.sqrt() * step + self.value * decay;
    }
}

pub struct Parameters {
    /// Of the vectors that the net's shape uses.
    places: Vec<usize>,
    /// Each such vector's own, then the factors'.
    learned: Vec<Weights>,
    /// For each vector, its factors' places among the factors.
    shares: Vec<ArrayVec<u32, 3>>,
    start: Box<Layers>,
    layers: Box<Layers>,
    learning_rate: f32,
}

impl Parameters {
    pub fn new(plan: &Plan) -> Self {
        let mut random = fastrand::Rng::with_seed(plan.seed.into());
        let places: Vec<_> = plan.shape.places().collect();
        let first = |&place: &usize| {
            let value = if (BIAS..OUTPUT).contains(&place) { FIRST_BIAS } else { 0.0 };
            Weights { value: value.into(), ..Weights::default() }
        };
        let (mut learned, mut known) =
            (places.iter().map(first).collect::<Vec<_>>(), HashMap::new());
        let mut share = |factor: Factor, column| {
            *known.entry((factor, column)).or_insert_with(|| {
                let spread = factor.first_spread();
                let value = [(); _].map(|()| spread * (2.0 * random.f32() - 1.0)).into();
                learned.push(Weights { value, ..Weights::default() });
                (learned.len() - 1 - places.len()) as u32
            })
        };
        let mut shares_of = |(factors, column): (ArrayVec<_, 3>, _)| {
            factors.into_iter().map(|factor| share(factor, column)).collect()
        };
        let shares = places.iter().map(|&place| shares_of(factors(place))).collect();
        if plan.start.is_some() {
            learned.fill(Weights::default());
        }
        let start = plan.start.as_deref().map_or_else(bytemuck::zeroed_box, dequantise);
        let (layers, learning_rate) = (bytemuck::zeroed_box(), plan.learning_rate);
        let mut parameters = Self { places, learned, shares, start, layers, learning_rate };
        parameters.merge();
        parameters
    }

    pub fn layers(&self) -> &Layers {
        &self.layers
    }

    pub fn state(&self) -> &[f32] {
        bytemuck::cast_slice(&self.learned)
    }

    pub fn set_state(&mut self, state: &[f32]) {
        bytemuck::cast_slice_mut(&mut self.learned).copy_from_slice(state);
        self.merge();
    }

    /// Takes one step down the sum of `gradients`, and leaves them zero. `progress` goes from 0 to 1, and
    /// an epoch has so many `steps`. What the batch lacks is left alone, so that a rare input moves
    /// less than a common one.
    pub fn descend(&mut self, gradients: &mut [Box<Layers>], progress: f32, steps: usize) {
        let pace = (1.0 - progress) * (progress / WARM_UP).clamp(0.01, 1.0);
        let step = self.learning_rate * pace;
        let [decay, own_decay] =
            [MEMORY, OWN_MEMORY].map(|epochs| pace / (epochs * steps.max(LEAST_STEPS) as f32));
        let (own, shared) = self.learned.split_at_mut(self.places.len());
        let mut by_factor = vec![f32x16::ZERO; shared.len()];
        for (&place, (part, shares)) in self.places.iter().zip(own.iter_mut().zip(&self.shares)) {
            let take = |sum, it: &mut Box<Layers>| sum + std::mem::take(&mut it.0[place]);
            let gradient = gradients.iter_mut().fold(f32x16::ZERO, take);
            if gradient != f32x16::ZERO {
                shares.iter().for_each(|&factor| by_factor[factor as usize] += gradient);
                let decay = if place < TERMS { own_decay } else { decay * OWN_PACE };
                part.descend(gradient, step * OWN_PACE, decay);
            }
        }
        for (part, gradient) in shared.iter_mut().zip(by_factor) {
            if gradient != f32x16::ZERO {
                part.descend(gradient, step, decay);
            }
        }
        self.merge();
    }

    fn merge(&mut self) {
        let (own, shared) = self.learned.split_at(self.places.len());
        let chunks =
            self.layers.0.par_chunks_mut(CHUNK).zip((0..VECTORS).into_par_iter().step_by(CHUNK));
        chunks.for_each(|(chunk, first)| {
            let [from, to] =
                [first, first + CHUNK].map(|end| self.places.partition_point(|&place| place < end));
            for (index, &place) in (from..to).zip(&self.places[from..to]) {
                let add = |sum, &factor: &u32| sum + shared[factor as usize].value;
                let limit = f32x16::splat(f32::from(i8::MAX) / one_at(place));
                let sum =
                    self.shares[index].iter().fold(self.start.0[place] + own[index].value, add);
                chunk[place - first] = sum.fast_min(limit).fast_max(-limit);
            }
        });
    }
}
