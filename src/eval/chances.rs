//! From a score to the chances of winning, drawing and losing.

use crate::chess::{Piece, Position};

/// The phase of the start position, at one for a minor piece, two for a rook and four for a queen.
const OPENING_PHASE: u32 = 24;

/// From 0 with only kings and pawns to 1 with all the pieces.
fn phase(position: &Position) -> f64 {
    let count = |piece| position.pieces(piece).len();
    let minors = count(Piece::Knight) + count(Piece::Bishop);
    let phase = minors + 2 * count(Piece::Rook) + 4 * count(Piece::Queen);
    f64::from(phase.min(OPENING_PHASE)) / f64::from(OPENING_PHASE)
}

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
    pub const FITTED: Self = Self { midpoint: [85.0, 212.0], spread: [64.0, 54.0] };

    /// The chances of a loss, a draw and a win for the side to move.
    pub fn chances(&self, centipawns: i32, position: &Position) -> [f64; 3] {
        let share = phase(position);
        let blend = |[middlegame, endgame]: [f64; 2]| middlegame * share + endgame * (1.0 - share);
        let (midpoint, spread) = (blend(self.midpoint), blend(self.spread));
        let win = |lead: i32| 1.0 / (1.0 + ((midpoint - f64::from(lead)) / spread).exp());
        [win(-centipawns), 1.0 - win(centipawns) - win(-centipawns), win(centipawns)]
    }
}
