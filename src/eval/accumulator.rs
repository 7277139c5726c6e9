//! Both sides' hidden units for one position, and the way from them to those of any other.
//!
//! An update compares the two positions' inputs and knows nothing of moves. So castling, promotion
//! and null moves need no cases, and any accumulator with the same views is a correct start.

use arrayvec::ArrayVec;
use bytemuck::{Zeroable, must_cast};
use wide::i16x16;

use super::Net;
use super::inputs::bucket;
use super::inputs::pieces::{Pieces, View};
use super::inputs::terms::Terms;
use super::layers::{self, CENTIPAWNS, HIDDEN, HIDDEN_ONE, OUTPUT_ONE};
use super::simd::Simd;
use crate::chess::{BitBoard, Color};

/// As many vectors of sums as stay in the registers.
const PART: usize = 8;

type InputList = ArrayVec<u16, 32>;

/// The sums leave the terms out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Accumulator {
    sums: [[i16x16; HIDDEN]; Color::NUM],
    pieces: Pieces,
    views: [View; Color::NUM],
}

impl Accumulator {
    /// Of the empty board.
    pub fn new(net: &Net) -> Self {
        let bias = layers::BIAS_ROW.of(&net.weights).map(i16x16::from);
        Self { sums: [bias; _], pieces: Pieces::default(), views: [View::default(); _] }
    }

    /// Roughly the work to reach a board from here. A king that has crossed the middle mirrors
    /// every piece, and then there is no way.
    #[inline(always)]
    pub fn distance(&self, occupied: BitBoard, views: [View; Color::NUM]) -> u32 {
        if self.views == views { (self.pieces.occupied ^ occupied).len() } else { u32::MAX }
    }

    /// The net's output, in centipawns for `turn`.
    #[inline(always)]
    pub fn output<S: Simd>(
        &self,
        simd: S,
        net: &Net,
        terms: Option<&[Terms; Color::NUM]>,
        turn: Color,
    ) -> i32 {
        let bucket = bucket(self.pieces.occupied.len() as usize);
        let mut totals = S::Totals::zeroed();
        for (color, is_waiting) in [(turn, false), (!turn, true)] {
            let mut units: [S::Units; HIDDEN] = must_cast(self.sums[color as usize]);
            if let Some(terms) = terms {
                add_terms(simd, net, &mut units, terms[color as usize].inputs(false));
                add_terms(simd, net, &mut units, terms[!color as usize].inputs(true));
            }
            let output = layers::output_row(bucket, is_waiting).of(&net.weights);
            for (units, &weights) in units.into_iter().zip(output) {
                totals = simd.weigh(totals, units, weights);
            }
        }
        let total: i64 = must_cast::<_, [i32; 8]>(totals).map(i64::from).iter().sum();
        let (one, output_one) = (HIDDEN_ONE as i64, OUTPUT_ONE as i64);
        let bias = net.weights.0[layers::OUTPUT_BIAS].as_array()[bucket] as i64 * one * output_one;
        ((total + bias) * CENTIPAWNS as i64 / (one * one * output_one)) as i32
    }
}

/// What turns one accumulator into that of `pieces`.
pub struct Update {
    pieces: Pieces,
    views: [View; Color::NUM],
    added: InputList,
    removed: InputList,
}

impl Update {
    #[inline(always)]
    pub fn new(
        simd: impl Simd,
        net: &Net,
        start: &Accumulator,
        pieces: Pieces,
        views: [View; Color::NUM],
    ) -> Self {
        let mut update = Self { pieces, views, added: InputList::new(), removed: InputList::new() };
        let changed = pieces.differences(&start.pieces);
        for (list, pieces) in [(&mut update.added, &pieces), (&mut update.removed, &start.pieces)] {
            for input in pieces.inputs(changed) {
                list.push(input);
                for view in views {
                    simd.prefetch(layers::piece_row(view.of(input)).of(&net.weights));
                }
            }
        }
        update
    }

    /// Makes `stack[to]` from `stack[from]`, which is the start.
    #[inline(always)]
    pub fn apply<S: Simd>(
        &self,
        simd: S,
        net: &Net,
        stack: &mut [Accumulator],
        [from, to]: [usize; 2],
    ) {
        for (color, view) in self.views.into_iter().enumerate() {
            for part in 0..HIDDEN / PART {
                let mut sums: [S::Units; PART] =
                    must_cast(stack[from].sums[color].as_chunks::<PART>().0[part]);
                for (inputs, is_added) in [(&self.added, true), (&self.removed, false)] {
                    for &input in inputs {
                        let row = layers::piece_row(view.of(input)).of(&net.weights);
                        for (sum, &row) in sums.iter_mut().zip(&row[part * PART..]) {
                            *sum = if is_added { simd.add(*sum, row) } else { simd.sub(*sum, row) };
                        }
                    }
                }
                stack[to].sums[color].as_chunks_mut::<PART>().0[part] = must_cast(sums);
            }
        }
        (stack[to].pieces, stack[to].views) = (self.pieces, self.views);
    }
}

#[inline(always)]
fn add_terms<S: Simd>(
    simd: S,
    net: &Net,
    units: &mut [S::Units; HIDDEN],
    inputs: impl Iterator<Item = usize>,
) {
    for input in inputs {
        let row = layers::term_row(input).of(&net.weights);
        for (sum, &weights) in units.iter_mut().zip(row) {
            *sum = simd.add(*sum, weights);
        }
    }
}
