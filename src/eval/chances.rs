//! What a score means: the chances of winning, drawing and losing, and its worth in normalised pawns.

use crate::chess::{Piece, Position};

/// The phase of the start position, at one for a minor piece, two for a rook and four for a queen.
const OPENING_PHASE: u32 = 24;

/// From the `endgame` value with only kings and pawns to the `middlegame` one with all the pieces.
fn taper([middlegame, endgame]: [f64; 2], position: &Position) -> f64 {
    let count = |piece| position.pieces(piece).len();
    let minors = count(Piece::Knight) + count(Piece::Bishop);
    let phase = minors + 2 * count(Piece::Rook) + 4 * count(Piece::Queen);
    let share = f64::from(phase.min(OPENING_PHASE)) / f64::from(OPENING_PHASE);
    middlegame * share + endgame * (1.0 - share)
}

/// The chance of a win is a logistic curve in the score, and that of a loss is its mirror image.
/// Each number has a value for the middlegame and one for the endgame, in the search's own centipawns.
#[derive(Clone, Copy, Debug)]
pub struct Model {
    /// The score at which half the games are won.
    pub midpoint: [f64; 2],
    /// The further lead that multiplies the odds by e.
    pub spread: [f64; 2],
}

impl Model {
    /// From `tension train wdl`, for the built-in net.
    pub const FITTED: Self = Self { midpoint: [74.0, 168.0], spread: [41.0, 25.0] };

    /// The chances of a loss, a draw and a win for the side to move.
    pub fn chances(&self, centipawns: i32, position: &Position) -> [f64; 3] {
        let (midpoint, spread) = (taper(self.midpoint, position), taper(self.spread, position));
        let win = |lead: i32| 1.0 / (1.0 + ((midpoint - f64::from(lead)) / spread).exp());
        [win(-centipawns), 1.0 - win(centipawns) - win(-centipawns), win(centipawns)]
    }

    /// The score on the scale where 100 wins half of the games.
    pub fn normalise(&self, centipawns: i32, position: &Position) -> i32 {
        (100.0 * f64::from(centipawns) / taper(self.midpoint, position)).round() as i32
    }

    /// The search's own centipawns for so many normalised `pawns`.
    #[cfg(feature = "train")]
    pub fn denormalise(&self, pawns: f64, position: &Position) -> f64 {
        pawns * taper(self.midpoint, position)
    }
}

#[cfg(test)]
mod tests {
    use crate::eval::Net;

    #[test]
    fn the_model_was_fitted_to_the_present_net() {
        let net = Net::from_bytes(include_bytes!("net.bin")).unwrap();
        assert_eq!(net.to_string(), "c6d8754df07c", "refit the model as docs/net.md says");
    }
}
