//! From the hidden units to a score. The output layer weighs the squares of the clipped units, those
//! of the side to move first. A net with a head adds the head's output.

use bytemuck::Zeroable;

use super::accumulator::Accumulator;
use super::head::Products;
use super::inputs::output_bucket;
use super::inputs::terms::Terms;
use super::layers::{BLOCK, HIDDEN_ONE, MAX_WIDTH, OUTPUT_ONE};
use super::simd::{Simd, vectors, vectors_mut};
use super::table::Sums;
use super::{Net, head};
use crate::chess::{Color, Position};

/// The net's output, in centipawns for the side to move.
#[inline(always)]
pub fn score<S: Simd>(
    simd: S,
    net: &Net,
    accumulator: &Accumulator,
    terms: Option<&[Terms; Color::NUM]>,
    position: &Position,
) -> i32 {
    if net.head.is_empty() {
        run::<S, false>(simd, net, accumulator, terms, position)
    } else {
        run::<S, true>(simd, net, accumulator, terms, position)
    }
}

#[inline(always)]
fn run<S: Simd, const HEAD: bool>(
    simd: S,
    net: &Net,
    accumulator: &Accumulator,
    terms: Option<&[Terms; Color::NUM]>,
    position: &Position,
) -> i32 {
    let (bucket, blocks) = (output_bucket(position.occupied().len() as usize), net.output.blocks);
    let mut totals = S::Totals::zeroed();
    let mut products = [Products::zeroed(); 2 * MAX_WIDTH / BLOCK];
    for (side, color) in [position.turn(), !position.turn()].into_iter().enumerate() {
        let sums = &accumulator.sums[color as usize];
        for (block, weights) in net.output.row(2 * bucket + side).iter().enumerate() {
            let mut units = sums[block];
            if let Some(terms) = terms.filter(|_| block == 0) {
                add_terms(simd, net, &mut units, terms[color as usize].inputs(false));
                add_terms(simd, net, &mut units, terms[!color as usize].inputs(true));
            }
            let units = vectors(&units);
            for (&units, &weights) in units.iter().zip(vectors(weights)) {
                totals = simd.weigh(totals, units, weights);
            }
            if HEAD {
                products[side * blocks + block] = Products::new(simd, units);
            }
        }
    }
    let (one, output_one) = (HIDDEN_ONE as i64, OUTPUT_ONE as i64);
    let total: i64 = vectors::<i32>(&totals).iter().copied().map(i64::from).sum();
    let mut output = total + net.output_bias[bucket] as i64 * one * output_one;
    if HEAD {
        let head = head::run(simd, &net.head, bucket, &products[..2 * blocks]) as i64;
        output += head * one * one * output_one / head::OUTPUT_ONE as i64;
    }
    (output * net.shape.scale as i64 / (one * one * output_one)) as i32
}

#[inline(always)]
fn add_terms<S: Simd>(simd: S, net: &Net, units: &mut Sums, inputs: impl Iterator<Item = usize>) {
    for input in inputs {
        for (sum, &weights) in vectors_mut(units).iter_mut().zip(vectors(&net.terms[input])) {
            *sum = simd.add(*sum, weights);
        }
    }
}
