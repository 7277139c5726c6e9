//! What the net and the policy need of vectors and the `wide` crate lacks.

use bytemuck::must_cast;
use wide::{i8x16, i16x8, i16x16, u8x16};

/// Sign extension. On ARM, the crate's own works on one lane at a time.
#[inline(always)]
pub fn widen(weights: i8x16) -> i16x16 {
    if cfg!(target_arch = "aarch64") { widen_by_interleaving(weights) } else { weights.into() }
}

#[inline(always)]
fn widen_by_interleaving(weights: i8x16) -> i16x16 {
    let bytes: u8x16 = must_cast(weights);
    let [low, high]: [i16x8; 2] =
        must_cast([bytes.interleave_low(bytes), bytes.interleave_high(bytes)]);
    must_cast([low >> 8, high >> 8])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn interleaving_keeps_each_lane_and_its_sign() {
        let bytes = [0, 1, -1, 127, -128, 5, -6, 7, -8, 9, -10, 64, -64, 100, -100, 2];
        let widened = widen_by_interleaving(i8x16::from_array(bytes));
        assert_eq!(widened.to_array(), bytes.map(i16::from));
    }
}
