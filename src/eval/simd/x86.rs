//! AVX2 and AVX-512, which are chosen at run time. The two differ only in the width of their vectors.
#![expect(unsafe_code, reason = "instructions that are chosen at run time have no safe interface")]

use std::arch::x86_64::{self as arch, __m128i, __m256i, __m512i};

use bytemuck::must_cast;

use super::{HIDDEN_ONE, Simd};

macro_rules! instruction_set {
    (
        $name:ident needs $($feature:tt),+;
        vector: $vector:ty, half: $half:ty,
        widen: $widen:ident, add: $add:ident, sub: $sub:ident, min: $min:ident, max: $max:ident,
        multiply: $multiply:ident, left: $left:ident, right: $right:ident,
        multiply_add: $multiply_add:ident, multiply_bytes: $multiply_bytes:ident,
        add_totals: $add_totals:ident, splat: $splat:ident, splat_quad: $splat_quad:ident,
        nonzero: |$quads:ident| $nonzero:expr,
    ) => {
        /// Proof that this CPU has the instructions.
        #[derive(Clone, Copy)]
        pub struct $name(());

        impl $name {
            pub fn detect() -> Option<Self> {
                ($(is_x86_feature_detected!($feature))&&+).then_some(Self(()))
            }

            /// Runs `work`, which may use the instructions as far as it is inlined.
            #[inline]
            pub fn run<T>(self, work: impl FnOnce(Self) -> T) -> T {
                $(#[target_feature(enable = $feature)])+
                #[inline(never)]
                fn enabled<T>(proof: $name, work: impl FnOnce($name) -> T) -> T {
                    work(proof)
                }
                // SAFETY: `self` exists only if the CPU has the instructions.
                unsafe { enabled(self, work) }
            }

            #[inline(always)]
            fn clip(self, units: $vector) -> $vector {
                // SAFETY: as in `run`.
                unsafe { arch::$min(arch::$max(units, arch::$splat(0)), arch::$splat(HIDDEN_ONE)) }
            }
        }

        impl Simd for $name {
            type Units = $vector;
            type Weights = $half;
            type Totals = $vector;
            type Bytes = $vector;

            #[inline(always)]
            fn add(self, units: $vector, weights: $half) -> $vector {
                // SAFETY: as in `run`.
                unsafe { arch::$add(units, arch::$widen(weights)) }
            }

            #[inline(always)]
            fn sub(self, units: $vector, weights: $half) -> $vector {
                // SAFETY: as in `run`.
                unsafe { arch::$sub(units, arch::$widen(weights)) }
            }

            #[inline(always)]
            fn weigh(self, totals: $vector, units: $vector, weights: $half) -> $vector {
                let clipped = self.clip(units);
                // SAFETY: as in `run`.
                unsafe {
                    let weighted = arch::$multiply(clipped, arch::$widen(weights));
                    arch::$add_totals(totals, arch::$multiply_add(weighted, clipped))
                }
            }

            #[inline(always)]
            fn multiply(self, [a, b]: [$vector; 2], [c, d]: [$vector; 2]) -> $vector {
                // SAFETY: as in `run`.
                unsafe {
                    let even = arch::$right::<9>(arch::$multiply(self.clip(a), self.clip(b)));
                    let odd = arch::$right::<9>(arch::$multiply(self.clip(c), self.clip(d)));
                    arch::$add(even, arch::$left::<8>(odd))
                }
            }

            #[inline(always)]
            fn nonzero_quads(self, $quads: $vector) -> u32 {
                // SAFETY: as in `run`.
                unsafe { $nonzero }
            }

            #[inline(always)]
            fn dot(self, totals: $vector, quad: [u8; 4], weights: $vector) -> $vector {
                // SAFETY: as in `run`.
                unsafe {
                    let pairs = arch::$multiply_bytes(arch::$splat_quad(must_cast(quad)), weights);
                    arch::$add_totals(totals, arch::$multiply_add(pairs, arch::$splat(1)))
                }
            }
        }
    };
}

instruction_set! {
    Avx2 needs "avx2", "bmi1", "bmi2", "lzcnt", "popcnt";
    vector: __m256i, half: __m128i,
    widen: _mm256_cvtepi8_epi16, add: _mm256_add_epi16, sub: _mm256_sub_epi16,
    min: _mm256_min_epi16, max: _mm256_max_epi16,
    multiply: _mm256_mullo_epi16, left: _mm256_slli_epi16, right: _mm256_srli_epi16,
    multiply_add: _mm256_madd_epi16, multiply_bytes: _mm256_maddubs_epi16,
    add_totals: _mm256_add_epi32, splat: _mm256_set1_epi16, splat_quad: _mm256_set1_epi32,
    nonzero: |quads| {
        let is_positive = arch::_mm256_cmpgt_epi32(quads, arch::_mm256_setzero_si256());
        arch::_mm256_movemask_ps(must_cast(is_positive)).cast_unsigned()
    },
}

// VBMI2 is not used. It rules out the first CPUs with AVX-512, which lower their clock to run it.
instruction_set! {
    Avx512 needs "avx512bw", "avx512vl", "avx512vbmi2", "bmi1", "bmi2", "lzcnt", "popcnt";
    vector: __m512i, half: __m256i,
    widen: _mm512_cvtepi8_epi16, add: _mm512_add_epi16, sub: _mm512_sub_epi16,
    min: _mm512_min_epi16, max: _mm512_max_epi16,
    multiply: _mm512_mullo_epi16, left: _mm512_slli_epi16, right: _mm512_srli_epi16,
    multiply_add: _mm512_madd_epi16, multiply_bytes: _mm512_maddubs_epi16,
    add_totals: _mm512_add_epi32, splat: _mm512_set1_epi16, splat_quad: _mm512_set1_epi32,
    nonzero: |quads| arch::_mm512_test_epi32_mask(quads, quads).into(),
}
