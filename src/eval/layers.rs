//! The shape of the net, which is the same in the search's integers and the trainer's floats.
//!
//! Each side sums a row of weights for every piece into its hidden units. The terms feed only the
//! first few units, which makes it cheaper to sum them afresh than to keep them up to date. The
//! output weighs the squares of the clipped units, those of the side to move first.

use bytemuck::Zeroable;

use super::inputs::{BUCKETS, pieces, terms};

/// Weights come in vectors of this many.
pub const LANES: usize = 16;
/// In vectors: the hidden units of a side, and those of them that the terms feed.
pub const HIDDEN: usize = Shape::WIDE.hidden;
pub const TERM_UNITS: usize = Shape::WIDE.term_units;

/// Where each layer starts, in vectors.
pub const TERMS: usize = pieces::INPUTS * HIDDEN;
pub const BIAS: usize = TERMS + terms::INPUTS * TERM_UNITS;
pub const OUTPUT: usize = BIAS + HIDDEN;
/// One vector, with a lane for each bucket.
pub const OUTPUT_BIAS: usize = OUTPUT + BUCKETS * 2 * HIDDEN;
pub const VECTORS: usize = OUTPUT_BIAS + 1;

/// The net's output is the logarithm of the odds of scoring, and 1 of it is this many centipawns.
pub const CENTIPAWNS: i32 = 200;
/// As integers, 1 is this much in the hidden units and the output's bias,
pub const HIDDEN_ONE: i16 = 255;
/// and this much in the output's weights. Every weight fits a byte, which spares the cache, and
/// leaves no sum that can overflow.
pub const OUTPUT_ONE: i16 = 128;

/// The part of the layers that a net uses, in vectors. The weights of the other units are zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Of the file.
    pub version: u32,
    pub hidden: usize,
    term_units: usize,
}

impl Shape {
    pub const NARROW: Self = Self { version: 1, hidden: 128 / LANES, term_units: 32 / LANES };
    pub const WIDE: Self = Self { version: 2, hidden: 256 / LANES, term_units: 64 / LANES };
    pub const ALL: [Self; 2] = [Self::NARROW, Self::WIDE];

    /// The places of the vectors in use, in order.
    pub fn places(self) -> impl Iterator<Item = usize> {
        (0..VECTORS).filter(move |&place| match place {
            TERMS..BIAS => place % TERM_UNITS < self.term_units,
            _ => place % HIDDEN < self.hidden,
        })
    }

    /// How many of them there are.
    pub const fn vectors(self) -> usize {
        (pieces::INPUTS + 1 + 2 * BUCKETS) * self.hidden + terms::INPUTS * self.term_units + 1
    }
}

/// The place of `N` vectors of weights.
#[derive(Clone, Copy)]
pub struct Row<const N: usize>(usize);

impl<const N: usize> Row<N> {
    #[inline(always)]
    pub fn of<V>(self, layers: &Layers<V>) -> &[V; N] {
        layers.0[self.0..][..N].try_into().expect("the length is N")
    }

    #[cfg(feature = "train")]
    #[inline(always)]
    pub fn of_mut<V>(self, layers: &mut Layers<V>) -> &mut [V] {
        &mut layers.0[self.0..][..N]
    }
}

pub const BIAS_ROW: Row<HIDDEN> = Row(BIAS);

#[inline(always)]
pub fn piece_row(input: usize) -> Row<HIDDEN> {
    Row(input * HIDDEN)
}

#[inline(always)]
pub fn term_row(input: usize) -> Row<TERM_UNITS> {
    Row(TERMS + input * TERM_UNITS)
}

#[inline(always)]
pub fn output_row(bucket: usize, is_waiting_side: bool) -> Row<HIDDEN> {
    Row(OUTPUT + (2 * bucket + is_waiting_side as usize) * HIDDEN)
}

/// A net's worth of vectors, with each row at the start of a cache line.
#[derive(Zeroable)]
#[repr(C, align(64))]
pub struct Layers<V>(pub [V; VECTORS]);
