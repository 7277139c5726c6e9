//! The net in floats: its output, and the gradient of an example's error in each weight.

use std::array::from_fn;

use wide::f32x16;

use super::example::{Example, logistic};
use crate::eval::Net;
use crate::eval::inputs::bucket;
use crate::eval::layers::{
    self, BIAS_ROW, HIDDEN, HIDDEN_ONE, OUTPUT, OUTPUT_BIAS, OUTPUT_ONE, Shape, output_row,
    piece_row, term_row,
};

pub type Layers = layers::Layers<f32x16>;
/// `N` is the net's hidden units, in vectors.
type Units<const N: usize> = [f32x16; N];

#[inline]
fn add(sums: &mut [f32x16], row: &[f32x16]) {
    sums.iter_mut().zip(row).for_each(|(sum, &vector)| *sum += vector);
}

/// One side's hidden units, clipped.
#[inline]
fn hidden<const N: usize>(layers: &Layers, example: &Example, side: usize) -> Units<N> {
    let mut sums: Units<N> = from_fn(|place| BIAS_ROW.of(layers)[place]);
    example.piece_inputs(side).for_each(|input| add(&mut sums, piece_row(input).of(layers)));
    example.for_term_inputs(side, |input| add(&mut sums, term_row(input).of(layers)));
    sums.map(|sum| sum.fast_max(f32x16::ZERO).fast_min(f32x16::ONE))
}

#[inline]
fn output<const N: usize>(layers: &Layers, bucket: usize, hidden: &[Units<N>; 2]) -> f32 {
    let mut totals = f32x16::ZERO;
    for (side, units) in hidden.iter().enumerate() {
        for (&units, &weights) in units.iter().zip(output_row(bucket, side == 1).of(layers)) {
            totals += units * units * weights;
        }
    }
    totals.reduce_add() + layers.0[OUTPUT_BIAS].as_array()[bucket]
}

pub fn expected_points(layers: &Layers, example: &Example) -> f32 {
    let hidden = from_fn(|side| hidden::<HIDDEN>(layers, example, side));
    logistic(output(layers, bucket(example.men.into()), &hidden))
}

/// The example's squared error. Half its gradient in each weight is added to `gradients`.
pub fn learn<const N: usize>(layers: &Layers, example: &Example, gradients: &mut Layers) -> f32 {
    let hidden = from_fn(|side| hidden::<N>(layers, example, side));
    let bucket = bucket(example.men.into());
    let points = logistic(output(layers, bucket, &hidden));
    let error = points - example.label;
    let by_output = error * points * (1.0 - points);
    gradients.0[OUTPUT_BIAS].as_mut_array()[bucket] += by_output;
    for (side, units) in hidden.iter().enumerate() {
        let row = output_row(bucket, side == 1);
        add(row.of_mut(gradients), &units.map(|unit| unit * unit * by_output));
        let by_sum: Units<N> = from_fn(|place| {
            let unit = units[place];
            unit.simd_lt(f32x16::ONE) & (unit * row.of(layers)[place] * (2.0 * by_output))
        });
        add(BIAS_ROW.of_mut(gradients), &by_sum);
        example
            .piece_inputs(side)
            .for_each(|input| add(piece_row(input).of_mut(gradients), &by_sum));
        example.for_term_inputs(side, |input| add(term_row(input).of_mut(gradients), &by_sum));
    }
    error * error
}

/// What 1 is as an integer, in the vector at `place`.
pub fn one_at(place: usize) -> f32 {
    f32::from(if (OUTPUT..OUTPUT_BIAS).contains(&place) { OUTPUT_ONE } else { HIDDEN_ONE })
}

/// The file of the net in integers.
pub fn quantise(layers: &Layers, shape: Shape, sees_field: bool) -> Vec<u8> {
    let vectors = shape.places().map(|place| layers.0[place] * one_at(place));
    Net::file(
        shape,
        sees_field,
        vectors.flat_map(f32x16::to_array).map(|weight| weight.round() as i8),
    )
}

pub fn dequantise(net: &Net) -> Box<Layers> {
    let mut layers: Box<Layers> = bytemuck::zeroed_box();
    for (place, (vector, weights)) in layers.0.iter_mut().zip(&net.weights.0).enumerate() {
        *vector = f32x16::from(weights.to_array().map(f32::from)) / one_at(place);
    }
    layers
}
