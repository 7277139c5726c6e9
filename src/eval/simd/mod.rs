//! The net's arithmetic on vectors, for any CPU and for those with AVX2 or AVX-512. It is exact, so
//! they all agree to the bit.

#[cfg(target_arch = "x86_64")]
mod x86;

use std::slice;

use bytemuck::{Pod, must_cast, must_cast_slice, must_cast_slice_mut};
use wide::{i8x16, i16x16, i32x8, u16x16};

use super::layers::HIDDEN_ONE;
use crate::vector::widen;

#[derive(Clone, Copy)]
pub enum InstructionSet {
    #[cfg(target_arch = "x86_64")]
    Avx512(x86::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(x86::Avx2),
    Portable,
}

impl InstructionSet {
    /// Those that this CPU has, the fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let detected = [
            #[cfg(target_arch = "x86_64")]
            x86::Avx512::detect().map(Self::Avx512),
            #[cfg(target_arch = "x86_64")]
            x86::Avx2::detect().map(Self::Avx2),
            Some(Self::Portable),
        ];
        detected.into_iter().flatten()
    }
}

pub trait Simd: Copy {
    /// 16-bit lanes.
    type Units: Pod;
    /// As many 8-bit lanes.
    type Weights: Pod;
    /// Half as many 32-bit lanes.
    type Totals: Pod;
    /// Twice as many 8-bit lanes.
    type Bytes: Pod;

    fn add(self, units: Self::Units, weights: Self::Weights) -> Self::Units;

    fn sub(self, units: Self::Units, weights: Self::Weights) -> Self::Units;

    /// Adds to `totals` the square of each clipped unit times its weight. The weight is multiplied
    /// in first, since a unit times a weight fits sixteen bits and a square does not.
    fn weigh(
        self,
        totals: Self::Totals,
        units: Self::Units,
        weights: Self::Weights,
    ) -> Self::Totals;

    /// The products of two pairs of clipped units, divided by 512, in the even and the odd bytes.
    fn multiply(self, even: [Self::Units; 2], odd: [Self::Units; 2]) -> Self::Bytes;

    /// A bit for each four activations that are not all zero.
    fn nonzero_quads(self, activations: Self::Bytes) -> u32;

    /// Adds to each total the `quad` of activations, each below 128, times four neighbouring weights.
    fn dot(self, totals: Self::Totals, quad: [u8; 4], weights: Self::Bytes) -> Self::Totals;
}

/// `block` as vectors. The compiler checks its size and alignment.
#[inline(always)]
pub fn vectors<V: Pod>(block: &impl Pod) -> &[V] {
    must_cast_slice(slice::from_ref(block))
}

#[inline(always)]
pub fn vectors_mut<V: Pod>(block: &mut impl Pod) -> &mut [V] {
    must_cast_slice_mut(slice::from_mut(block))
}

/// Whatever vectors the build may assume.
#[derive(Clone, Copy)]
pub struct Portable;

impl Simd for Portable {
    type Units = i16x16;
    type Weights = i8x16;
    type Totals = i32x8;
    type Bytes = i16x16;

    #[inline(always)]
    fn add(self, units: i16x16, weights: i8x16) -> i16x16 {
        units + widen(weights)
    }

    #[inline(always)]
    fn sub(self, units: i16x16, weights: i8x16) -> i16x16 {
        units - widen(weights)
    }

    #[inline(always)]
    fn weigh(self, totals: i32x8, units: i16x16, weights: i8x16) -> i32x8 {
        let clipped = clip(units);
        totals + (clipped * widen(weights)).dot(clipped)
    }

    #[inline(always)]
    fn multiply(self, even: [i16x16; 2], odd: [i16x16; 2]) -> i16x16 {
        let product = |[left, right]: [_; 2]| must_cast::<_, u16x16>(clip(left) * clip(right)) >> 9;
        must_cast::<u16x16, _>(product(even) | product(odd) << 8)
    }

    #[inline(always)]
    fn nonzero_quads(self, activations: i16x16) -> u32 {
        (-must_cast::<_, i32x8>(activations)).to_bitmask()
    }

    #[inline(always)]
    fn dot(self, totals: i32x8, quad: [u8; 4], weights: i16x16) -> i32x8 {
        let inputs: i16x16 = must_cast(i32x8::splat(must_cast(quad)));
        let even = |bytes: i16x16| -> i16x16 { bytes << 8 >> 8 };
        let odd = |bytes: i16x16| -> i16x16 { bytes >> 8 };
        totals + even(inputs).dot(even(weights)) + odd(inputs).dot(odd(weights))
    }
}

#[inline(always)]
fn clip(units: i16x16) -> i16x16 {
    units.max(i16x16::splat(0)).min(i16x16::splat(HIDDEN_ONE))
}
