//! A score with one value for the middlegame and another for the endgame.

use std::ops::{AddAssign, Mul, Sub};

use crate::chess::{Piece, Position};

/// The phase of the start position, at one for a minor piece, two for a rook and four for a queen.
pub const OPENING_PHASE: i32 = 24;

/// Both values share one integer, so that a sum or product takes one instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tapered(i64);

pub const fn tapered(middlegame: i32, endgame: i32) -> Tapered {
    Tapered(((endgame as i64) << 32) + middlegame as i64)
}

/// From 0 with no officers to [`OPENING_PHASE`].
#[inline]
pub fn phase(position: &Position) -> i32 {
    let count = |piece| position.pieces(piece).len() as i32;
    let minors = count(Piece::Knight) + count(Piece::Bishop);
    (minors + 2 * count(Piece::Rook) + 4 * count(Piece::Queen)).min(OPENING_PHASE)
}

impl Tapered {
    /// The value at the phase of `position`.
    #[inline]
    pub fn blend(self, position: &Position) -> i32 {
        let phase = phase(position);
        let middlegame = self.0 as i32;
        let endgame = ((self.0 - middlegame as i64) >> 32) as i32;
        (middlegame * phase + endgame * (OPENING_PHASE - phase)) / OPENING_PHASE
    }
}

impl AddAssign for Tapered {
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl Sub for Tapered {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Mul<i32> for Tapered {
    type Output = Self;

    fn mul(self, times: i32) -> Self {
        Self(self.0 * times as i64)
    }
}
