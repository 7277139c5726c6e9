//! The policy in play. The position's rows sum to a vector of gates and a move's to a vector of
//! units, and the move's logit is their dot product. All of it is in integers, so that every machine
//! plays the same moves.

use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};
use wide::{i8x16, i16x16, i32x8};

use super::inputs::{FieldDetail, Inputs};
use super::terms::Term;
use crate::chess::{Move, Piece};
use crate::ordering::tension::parts::Parts;
use crate::vector::widen;

/// Vectors of sixteen weights in a row.
pub const VECTORS: usize = 2;
/// The integer that stands for a weight of one.
pub const ONE: i32 = 64;
/// The logit that stands for odds of *e* to one.
pub const NAT: i32 = ONE * ONE;

const MAGIC: &[u8] = b"tension-play-policy 1\n";

/// By [`FieldDetail`]. A file that no longer fits the terms gives a blank policy, so that the engine can be
/// built to train another. A test fails until it has.
static BUILT_IN: [LazyLock<Policy>; FieldDetail::ALL.len()] = [
    LazyLock::new(|| Policy::read_or_blank(include_bytes!("../weights/play.bin"))),
    LazyLock::new(|| Policy::read_or_blank(include_bytes!("../weights/play-no-counts.bin"))),
    LazyLock::new(|| Policy::read_or_blank(include_bytes!("../weights/play-no-field.bin"))),
];

/// Aligned so that it lies within one cache line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Row(pub [i8x16; VECTORS]);

/// A row for each value of each term.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Policy(pub Box<[Row; Term::ROWS]>);

/// The sum of some rows.
#[derive(Clone, Copy)]
pub struct Sum([i16x16; VECTORS]);

impl Sum {
    pub const ZERO: Self = Self([i16x16::ZERO; _]);

    /// The logit of a move with these units.
    #[inline(always)]
    pub fn logit(self, gates: Self) -> i32 {
        let products = self
            .0
            .into_iter()
            .zip(gates.0)
            .map(|(units, gates)| units.max(i16x16::ZERO).dot(gates));
        products.fold(i32x8::ZERO, |sum, it| sum + it).reduce_add()
    }
}

impl Default for Policy {
    /// The policy that finds all moves equal.
    fn default() -> Self {
        Self(bytemuck::zeroed_box())
    }
}

impl Policy {
    pub fn built_in(detail: FieldDetail) -> &'static Self {
        &BUILT_IN[detail as usize]
    }

    /// The heading, then a byte for each weight.
    fn read_or_blank(bytes: &[u8]) -> Self {
        let mut policy = Self::default();
        let weights = bytemuck::bytes_of_mut(&mut *policy.0);
        if let Some(bytes) = bytes.strip_prefix(MAGIC).filter(|it| it.len() == weights.len()) {
            weights.copy_from_slice(bytes);
        }
        policy
    }

    /// The policy without the terms that need more than `parts`.
    pub fn only(&self, parts: Parts) -> Self {
        let mut policy = self.clone();
        for term in Term::ALL.iter().filter(|term| !parts.contains(term.parts())) {
            policy.0[term.rows()].fill(Row::zeroed());
        }
        policy
    }

    #[inline(always)]
    pub fn add(&self, mut sum: Sum, rows: impl IntoIterator<Item = usize>) -> Sum {
        for row in rows {
            for (units, weights) in sum.0.iter_mut().zip(self.0[row].0) {
                *units += widen(weights);
            }
        }
        sum
    }

    #[inline(always)]
    pub fn gates(&self, inputs: &Inputs) -> Sum {
        let mut sum = Sum::ZERO;
        inputs.of_position(
            #[inline(always)]
            |row| sum = self.add(sum, [row]),
        );
        let limit = i16x16::splat(ONE as i16);
        Sum(sum.0.map(|gates| gates.max(-limit).min(limit)))
    }

    /// Writes the logit of each move. Moves that are all quiet need not be looked at for `GAINS`.
    #[inline(always)]
    pub fn logits<const GAINS: bool>(
        &self,
        inputs: &Inputs,
        listed: &[(Piece, Move)],
        logits: &mut [i32],
    ) {
        let gates = self.gates(inputs);
        let mut left = listed.iter().zip(logits).peekable();
        while let Some(&(&(piece, Move { from, .. }), _)) = left.peek() {
            let mover = inputs.mover(piece, from);
            let shared = self.add(Sum::ZERO, mover.rows);
            while let Some((&(_, mv), logit)) = left.next_if(|((_, mv), _)| mv.from == from) {
                let mut units = self.add(shared, inputs.of_move(&mover, mv));
                if GAINS {
                    units = self.add(units, inputs.of_gain(piece, mv));
                }
                *logit = units.logit(gates);
            }
        }
    }
}

/// The logarithm of the sum of the exponentials of `logits`, to within a tenth of a nat. A logit less
/// this is a log probability.
#[inline]
pub fn log_sum_exp(logits: &[i32]) -> i32 {
    // Powers and logarithms are to base two, and linear between whole exponents.
    const BITS: u32 = NAT.ilog2();
    const LN_2: i32 = (NAT as f64 * std::f64::consts::LN_2) as i32;
    const LOG2_E: i32 = (256.0 * std::f64::consts::LOG2_E) as i32;
    const HEADROOM: u32 = 8;
    let Some(&top) = logits.iter().max() else { return 0 };
    let power = |&logit: &i32| {
        let drop = ((top - logit).min(16 * NAT) * LOG2_E) >> 8;
        ((2 * NAT - (drop & (NAT - 1))) << HEADROOM) >> (drop >> BITS)
    };
    let sum: i32 = logits.iter().map(power).sum();
    let whole = sum.ilog2() - BITS;
    let log2 = (whole - HEADROOM - 1) as i32 * NAT + (sum >> whole) - NAT;
    top + ((log2 * LN_2) >> BITS)
}
