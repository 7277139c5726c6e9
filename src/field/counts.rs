//! Sixty-four small counters held as bit planes, so that one operation serves every square.

use crate::chess::{BitBoard, Square};

/// A count for each square. Plane `i` holds bit `i` of all of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts([u64; Self::PLANES]);

impl Counts {
    /// All sixteen pieces of a colour can bear on one square, which takes five bits.
    pub(super) const PLANES: usize = 5;

    #[inline(always)]
    pub(super) fn from_planes(planes: [u64; Self::PLANES]) -> Self {
        Self(planes)
    }

    /// Adds one on each of `squares`.
    #[inline]
    pub fn add(&mut self, squares: BitBoard) {
        let mut carry = squares.0;
        for plane in &mut self.0 {
            (*plane, carry) = (*plane ^ carry, *plane & carry);
        }
    }

    #[inline]
    pub fn at(&self, square: Square) -> i32 {
        self.0.iter().rfold(0, |count, plane| 2 * count + ((plane >> square as u32) & 1) as i32)
    }

    /// The sum of the counts on `squares`.
    #[inline]
    pub fn sum(&self, squares: BitBoard) -> i32 {
        self.0.iter().rfold(0, |sum, plane| 2 * sum + (plane & squares.0).count_ones() as i32)
    }

    /// The squares with a count of one or more.
    #[inline]
    pub fn any(&self) -> BitBoard {
        BitBoard(self.0[0]) | self.several()
    }

    /// The squares with a count of two or more.
    #[inline]
    pub fn several(&self) -> BitBoard {
        BitBoard(self.0[1..].iter().fold(0, |union, plane| union | plane))
    }

    #[inline]
    pub fn capped(&self) -> CappedCounts {
        let beyond = self.0[2..].iter().fold(0, |union, plane| union | plane);
        CappedCounts([self.0[0], self.0[1]].map(|plane| BitBoard(plane | beyond)))
    }

    /// The squares where this count is greater than the other: those on which `other - self` borrows.
    #[inline]
    pub fn exceeds(&self, other: &Self) -> BitBoard {
        let planes = self.0.iter().zip(other.0);
        BitBoard(
            planes.fold(0, |borrow, (ours, theirs)| (ours & !theirs) | (borrow & !(ours ^ theirs))),
        )
    }
}

/// Counts that stop at three, and are cheaper to read.
#[derive(Clone, Copy)]
pub struct CappedCounts([BitBoard; 2]);

impl CappedCounts {
    #[inline]
    pub fn one_on(squares: BitBoard) -> Self {
        Self([squares, BitBoard::EMPTY])
    }

    /// The squares where this count is greater than the other.
    #[inline]
    pub fn exceeds(self, other: Self) -> BitBoard {
        (self.0[1] - other.0[1]) | (self.0[0] - other.0[0] - (self.0[1] ^ other.0[1]))
    }

    #[inline]
    pub fn at(self, square: Square) -> usize {
        self.0[0].has(square) as usize + 2 * self.0[1].has(square) as usize
    }

    #[inline]
    pub fn any(self) -> BitBoard {
        self.0[0] | self.0[1]
    }

    /// The squares with two or more.
    #[inline]
    pub fn several(self) -> BitBoard {
        self.0[1]
    }

    /// The squares with three or more.
    #[inline]
    pub fn many(self) -> BitBoard {
        self.0[0] & self.0[1]
    }
}
