//! The optional head: a few small dense layers with clipped ReLU between them, and one output.

use std::iter;

use bytemuck::{Pod, Zeroable};

use super::inputs::OUTPUT_BUCKETS;
use super::layers::{BLOCK, LANES, MAX_HEAD_UNITS};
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

impl Totals {
    #[inline(always)]
    fn activations(self) -> [u8; LANES] {
        let mut activations = [0; _];
        for (activation, total) in activations.iter_mut().zip(self.0) {
            *activation = (total >> WEIGHT_ONE.ilog2()).clamp(0, ACTIVATION_ONE - 1) as u8;
        }
        activations
    }
}

type Activations = [[u8; LANES]; MAX_HEAD_UNITS / LANES];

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
    /// Only the `quads` of the inputs that are listed count.
    #[inline(always)]
    fn run(&self, simd: impl Simd, inputs: &[u8], quads: impl Iterator<Item = usize>) -> Totals {
        let (mut totals, inputs) = (self.bias, inputs.as_chunks().0);
        for quad in quads {
            let weights = vectors(&self.weights[quad]);
            for (total, &weights) in vectors_mut(&mut totals).iter_mut().zip(weights) {
                *total = simd.dot(*total, inputs[quad], weights);
            }
        }
        totals
    }
}

/// A bit for each quad of `products` that is not zero. Only about a fifth of them are not.
#[inline(always)]
fn nonzero_quads<S: Simd>(simd: S, products: &[Products]) -> u128 {
    let mut mask = 0;
    for block in products.iter().rev() {
        let by_vector = vectors(block).iter().rev().map(|&bytes| simd.nonzero_quads(bytes));
        let bits = by_vector.fold(0, |bits, more| bits << (size_of::<S::Bytes>() / 4) | more);
        mask = mask << (size_of::<Products>() / 4) | u128::from(bits);
    }
    mask
}

#[inline(always)]
pub fn run(simd: impl Simd, layers: &[Layer], bucket: usize, products: &[Products]) -> i32 {
    let [first, hidden @ .., last] = layers else { return 0 };
    let (nonzero, mut activations) = (nonzero_quads(simd, products), Activations::default());
    for (outputs, group) in activations.iter_mut().zip(&first.0[bucket]) {
        let mut left = nonzero;
        let quads = iter::repeat_with(|| {
            let quad = left.trailing_zeros() as usize;
            left &= left - 1;
            quad
        });
        let quads = quads.take(nonzero.count_ones() as usize);
        *outputs = group.run(simd, bytemuck::cast_slice(products), quads).activations();
    }
    for layer in hidden {
        let inputs = activations;
        for (outputs, group) in activations.iter_mut().zip(&layer.0[bucket]) {
            *outputs = group.run(simd, inputs.as_flattened(), 0..group.weights.len()).activations();
        }
    }
    let group = &last.0[bucket][0];
    group.run(simd, activations.as_flattened(), 0..group.weights.len()).0[0]
}
