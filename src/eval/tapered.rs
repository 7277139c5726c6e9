//! A score with one value for the middlegame and another for the endgame.

use std::ops::{Add, AddAssign, Mul, Sub};

use crate::chess::{BitBoard, Piece, Position};

/// The phase of the start position, at one for a minor piece, two for a rook and four for a queen.
const OPENING_PHASE: i32 = 24;

/// Both values share one integer, so that a sum or product takes one instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tapered(i64);

pub const fn tapered(middlegame: i32, endgame: i32) -> Tapered {
    Tapered(((endgame as i64) << 32) + middlegame as i64)
}

impl Tapered {
    pub const fn plus_times(self, term: Self, times: i32) -> Self {
        Self(self.0 + term.0 * times as i64)
    }

    /// This weight once for each of `squares`.
    #[inline]
    pub fn per(self, squares: BitBoard) -> Self {
        self * squares.len() as i32
    }

    /// The value at the phase of `position`.
    #[inline]
    pub fn blend(self, position: &Position) -> i32 {
        let count = |piece| position.pieces(piece).len() as i32;
        let minors = count(Piece::Knight) + count(Piece::Bishop);
        let phase = (minors + 2 * count(Piece::Rook) + 4 * count(Piece::Queen)).min(OPENING_PHASE);
        let middlegame = self.0 as i32;
        let endgame = ((self.0 - middlegame as i64) >> 32) as i32;
        (middlegame * phase + endgame * (OPENING_PHASE - phase)) / OPENING_PHASE
    }
}

impl Add for Tapered {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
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
