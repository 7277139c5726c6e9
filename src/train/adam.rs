//! What the optimiser Adam remembers of the gradients, for sixteen parameters at a time.

use wide::f32x16;

const MOMENTUM: f32 = 0.9;
const VARIANCE_MEMORY: f32 = 0.999;
const LEAST_GRADIENT: f32 = 1e-12;

#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Moments {
    pub mean: f32x16,
    pub variance: f32x16,
}

impl Moments {
    /// The least values keep an idle parameter's moments from becoming subnormal, which is slow.
    #[inline]
    pub fn learn(&mut self, gradient: f32x16, least_square: f32) {
        self.mean = self.mean * MOMENTUM + (gradient + LEAST_GRADIENT) * (1.0 - MOMENTUM);
        self.variance = self.variance * VARIANCE_MEMORY
            + (gradient * gradient + least_square) * (1.0 - VARIANCE_MEMORY);
    }

    /// The share of its true size that the variance has reached after so many `steps`.
    pub fn bias_correction(steps: i32) -> f32 {
        1.0 - VARIANCE_MEMORY.powi(steps)
    }
}
