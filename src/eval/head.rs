//! The optional head: a few small dense layers with clipped ReLU between them, and one output.

use bytemuck::{Pod, Zeroable};

use super::inputs::OUTPUT_BUCKETS;
use super::layers::{BLOCK, LANES, MAX_HEAD_LAYERS, MAX_HEAD_UNITS};
use super::simd::{Simd, vectors, vectors_mut};

/// As integers, 1 is this much in an activation. Activations stay below it, so that two of them
/// times their weights fit sixteen bits.
const ACTIVATION_ONE: i32 = 128;
/// 1 is this much in a weight or a bias,
const WEIGHT_ONE: i32 = 64;
/// and this much in a layer's output.
pub const OUTPUT_ONE: i32 = ACTIVATION_ONE * WEIGHT_ONE;

/// Inputs of the head: each unit in the first half of a block times its partner in the second.
/// The first half of the products lie in the even bytes, and the second half in the odd ones.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Products([u8; BLOCK / 2]);

impl Products {
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, units: &[S::Units]) -> Self {
        let (mut products, quarter) = (Self::zeroed(), units.len() / 4);
        for (place, bytes) in vectors_mut(&mut products).iter_mut().enumerate() {
            let [a, b, c, d] = [0, 1, 2, 3].map(|part| units[part * quarter + place]);
            *bytes = simd.multiply([a, c], [b, d]);
        }
        products
    }

    /// Where the product with this number lies, in a row of blocks.
    fn place(number: usize) -> usize {
        let (block, within) = (number / (BLOCK / 2), number % (BLOCK / 2));
        block * (BLOCK / 2) + 2 * (within % (BLOCK / 4)) + within / (BLOCK / 4)
    }
}

/// The weights from four neighbouring inputs to each of sixteen outputs.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct QuadWeights([[i8; 4]; LANES]);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Totals([i32; LANES]);

/// Sixteen outputs of a layer.
#[derive(Clone)]
struct Group {
    bias: Totals,
    weights: Vec<QuadWeights>,
}

/// For each output bucket, the layer's groups.
pub struct Layer([Vec<Group>; OUTPUT_BUCKETS]);

impl Layer {
    /// `weights` are by bucket, output and input, and `bias` is by bucket and output. The first
    /// layer reads [`Products`].
    pub fn new(weights: &[u8], bias: &[u8], is_first: bool) -> Self {
        let (inputs, outputs) = (weights.len() / bias.len(), bias.len() / OUTPUT_BUCKETS);
        let blank =
            Group { bias: Totals::zeroed(), weights: vec![QuadWeights::zeroed(); inputs / 4] };
        let mut layer = Self([(); _].map(|()| vec![blank.clone(); outputs.div_ceil(LANES)]));
        for (number, (row, bias)) in weights.chunks(inputs).zip(bias).enumerate() {
            let (bucket, output) = (number / outputs, number % outputs);
            let (group, lane) = (&mut layer.0[bucket][output / LANES], output % LANES);
            group.bias.0[lane] = i32::from(bias.cast_signed()) * ACTIVATION_ONE;
            for (input, weight) in row.iter().enumerate() {
                let place = if is_first { Products::place(input) } else { input };
                group.weights[place / 4].0[lane][place % 4] = weight.cast_signed();
            }
        }
        layer
    }
}

impl Group {
    #[inline(always)]
    fn run(&self, simd: impl Simd, inputs: &[u8]) -> [i32; LANES] {
        let mut totals = self.bias;
        for (&quad, weights) in inputs.as_chunks().0.iter().zip(&self.weights) {
            for (total, &weights) in vectors_mut(&mut totals).iter_mut().zip(vectors(weights)) {
                *total = simd.dot(*total, quad, weights);
            }
        }
        totals.0
    }
}

#[inline(always)]
pub fn run(simd: impl Simd, layers: &[Layer], bucket: usize, products: &[Products]) -> i32 {
    let Some((last, hidden)) = layers.split_last() else { return 0 };
    let mut buffers = [[[0; LANES]; MAX_HEAD_UNITS / LANES]; MAX_HEAD_LAYERS];
    let mut inputs: &[u8] = bytemuck::cast_slice(products);
    for (layer, buffer) in hidden.iter().zip(&mut buffers) {
        for (activations, group) in buffer.iter_mut().zip(&layer.0[bucket]) {
            for (activation, total) in activations.iter_mut().zip(group.run(simd, inputs)) {
                *activation = (total >> WEIGHT_ONE.ilog2()).clamp(0, ACTIVATION_ONE - 1) as u8;
            }
        }
        inputs = buffer.as_flattened();
    }
    last.0[bucket][0].run(simd, inputs)[0]
}
