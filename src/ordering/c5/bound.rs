//! A bound on a move's key, as one integer that is cheap to compare.

use super::plain::StaticVector;
use crate::chess::MAX_MOVES;

/// No coordinate reaches 512 either way: fifteen queens and a king bear on 413 squares at most.
const COORDINATE_BITS: u32 = 10;
const BIAS: i32 = 1 << (COORDINATE_BITS - 1);
const INDEX_BITS: u32 = MAX_MOVES.ilog2() + 1;
/// Below the bound come a bit that is set while the bound may fall, and the move's index.
const BOUND_SHIFT: u32 = INDEX_BITS + 1;
const MATERIAL_SHIFT: u32 = BOUND_SHIFT + 3 * COORDINATE_BITS;

/// An upper bound on the vector of a move's worst reply.
///
/// Among equal bounds the open ones sort highest, so that a settled move comes out on top only when
/// nothing could still pass it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct KeyBound(u64);

impl KeyBound {
    #[inline]
    pub fn settled(index: usize, vector: StaticVector) -> Self {
        let StaticVector { terminal, material, pressure, control, mobility } = vector;
        let append = |bound: u64, coordinate| bound << COORDINATE_BITS | (coordinate + BIAS) as u64;
        let bound = [terminal, material, pressure, control, mobility].into_iter().fold(0, append);
        Self(bound << BOUND_SHIFT | index as u64)
    }

    #[inline]
    pub fn open(index: usize, bound: StaticVector) -> Self {
        Self(Self::settled(index, bound).0 | 1 << INDEX_BITS)
    }

    /// An open bound above every vector with these first two coordinates.
    #[inline]
    pub fn at_most(index: usize, terminal: i32, material: i32) -> Self {
        Self::open(index, StaticVector { terminal, material, pressure: BIAS - 1, ..<_>::default() })
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize % (1 << INDEX_BITS)
    }

    #[inline]
    pub fn is_settled(self) -> bool {
        self.0 & 1 << INDEX_BITS == 0
    }

    #[inline]
    pub fn has_greater_bound_than(self, rival: Self) -> bool {
        self.0 >> BOUND_SHIFT > rival.0 >> BOUND_SHIFT
    }

    /// Whether the first two coordinates alone make the bound greater.
    #[inline]
    pub fn has_more_material_than(self, rival: Self) -> bool {
        self.0 >> MATERIAL_SHIFT > rival.0 >> MATERIAL_SHIFT
    }
}
