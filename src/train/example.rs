//! A sample as the tuner sees it: how many times each weight counts, and in what blend.

use super::sample::Sample;
use crate::eval::endings::{FULL_SCALE, winning_chances};
use crate::eval::sides;
use crate::eval::tapered::{OPENING_PHASE, phase};
use crate::eval::terms::{Tally, Term};
use crate::field::{Field, Rays};

/// A middlegame and an endgame value.
pub type Pair = [f32; 2];

pub struct Example {
    /// Each weight that does not cancel out, with its count for the side to move.
    counts: Box<[(u16, i16)]>,
    /// The shares of the middlegame and the endgame.
    blend: Pair,
    /// How much of its lead the side to move keeps, then the other side.
    chances: [f32; 2],
    pub centipawns: f32,
    pub points: f32,
}

struct Counts(Vec<i16>);

impl Default for Counts {
    fn default() -> Self {
        Self(vec![0; Term::WEIGHTS])
    }
}

impl Tally for Counts {
    fn add(&mut self, weight: usize, times: i32) {
        self.0[weight] += times as i16;
    }
}

impl Example {
    pub fn new(Sample { position, centipawns, half_points }: Sample) -> Self {
        let field = Field::new(&position, Rays::Geometric);
        let colors = [position.turn(), !position.turn()];
        let counts = sides::<Counts>(&position, &field);
        let [ours, theirs] = colors.map(|color| &counts[color as usize].0);
        let net = (0..).zip(ours.iter().zip(theirs).map(|(ours, theirs)| ours - theirs));
        let middlegame = phase(&position) as f32 / OPENING_PHASE as f32;
        Self {
            counts: net.filter(|&(_, count)| count != 0).collect(),
            blend: [middlegame, 1.0 - middlegame],
            chances: colors
                .map(|color| winning_chances(&position, color) as f32 / FULL_SCALE as f32),
            centipawns: centipawns.into(),
            points: f32::from(half_points) / 2.0,
        }
    }

    /// The evaluation under `weights`, in centipawns.
    pub fn evaluate(&self, weights: &[Pair]) -> f32 {
        let mut sum = [0.0; 2];
        for &(weight, count) in &self.counts {
            add_scaled(&mut sum, weights[weight as usize], count.into());
        }
        let blended = sum[0] * self.blend[0] + sum[1] * self.blend[1];
        blended * self.chances_at(blended)
    }

    /// Adds the slope of the `evaluation` in each weight, times `factor`.
    pub fn add_slope(&self, slopes: &mut [Pair], evaluation: f32, factor: f32) {
        let slope = self.blend.map(|share| share * factor * self.chances_at(evaluation));
        for &(weight, count) in &self.counts {
            add_scaled(&mut slopes[weight as usize], slope, count.into());
        }
    }

    fn chances_at(&self, evaluation: f32) -> f32 {
        self.chances[(evaluation <= 0.0) as usize]
    }
}

pub fn add_scaled(sum: &mut Pair, term: Pair, times: f32) {
    *sum = [sum[0] + term[0] * times, sum[1] + term[1] * times];
}
