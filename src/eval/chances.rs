//! From a score to the chances of winning, drawing and losing.

use super::tapered::{OPENING_PHASE, phase};
use crate::chess::Position;

/// The chance of a win is a logistic curve in the score, and that of a loss is its mirror image.
/// Each number has a value for the middlegame and one for the endgame, in centipawns.
#[derive(Clone, Copy, Debug)]
pub struct Model {
    /// The score at which half the games are won.
    pub midpoint: [f64; 2],
    /// The further lead that multiplies the odds by e.
    pub spread: [f64; 2],
}

impl Model {
    /// From `tension train wdl`.
    pub const FITTED: Self = Self { midpoint: [54.0, 243.0], spread: [100.0, 108.0] };

    /// The chances of a loss, a draw and a win for the side to move.
    pub fn chances(&self, centipawns: i32, position: &Position) -> [f64; 3] {
        let share = f64::from(phase(position)) / f64::from(OPENING_PHASE);
        let blend = |[middlegame, endgame]: [f64; 2]| middlegame * share + endgame * (1.0 - share);
        let (midpoint, spread) = (blend(self.midpoint), blend(self.spread));
        let win = |lead: i32| 1.0 / (1.0 + ((midpoint - f64::from(lead)) / spread).exp());
        [win(-centipawns), 1.0 - win(centipawns) - win(-centipawns), win(centipawns)]
    }
}
