//! The sizes of a net's layers, which its file states, and the scales of its integers.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::inputs::optional::{INPUT_SETS, InputSet};

/// Weights come in vectors of this many.
pub const LANES: usize = 16;
/// Hidden units come in blocks of this many, which is as many as stay in the registers.
pub const BLOCK: usize = 128;
pub const MAX_WIDTH: usize = 4 * BLOCK;
/// The terms feed at most this many units, which makes it cheaper to sum them afresh than to keep
/// them up to date.
pub const TERM_UNITS: usize = 64;
pub const MAX_HEAD_UNITS: usize = 64;
const MAX_HEAD_LAYERS: usize = 3;

/// A net's output is the logarithm of the odds of scoring. Scores are made to fit a scale on which
/// 1 of that is this many centipawns.
pub const CENTIPAWNS: i32 = 200;
/// As integers, 1 is this much in the hidden units and the output's bias,
pub const HIDDEN_ONE: i16 = 255;
/// and this much in the output's weights. Every weight fits a byte, which spares the cache.
pub const OUTPUT_ONE: i16 = 128;

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shape {
    /// Without the field, the pieces have no states and the terms are not read.
    pub field: bool,
    /// The hidden units of each side.
    pub width: usize,
    /// How many of them the terms feed.
    pub terms: usize,
    /// The optional input sets, each with the number of hidden units that it feeds.
    pub inputs: BTreeMap<String, usize>,
    /// The units of each hidden layer of the head. If there are none, there is no head.
    pub head: Vec<usize>,
    /// The centipawns for an output of 1.
    pub scale: u16,
}

impl Shape {
    /// Files of versions 1 and 2 do not state their shape.
    pub fn implied(width: usize, field: bool) -> Self {
        let (inputs, head) = Default::default();
        Self { field, width, terms: width / 4, inputs, head, scale: CENTIPAWNS as u16 }
    }

    /// Says why the engine cannot run a net of this shape, if it cannot.
    pub fn check(&self) -> Result<(), String> {
        let check = |what: &str, units: usize, step: usize, most: usize| {
            let fits = units.is_multiple_of(step) && (1..=most).contains(&units);
            let cause = || format!("{what} is {units}, not a multiple of {step} up to {most}");
            fits.then_some(()).ok_or_else(cause)
        };
        check("the width", self.width, BLOCK, MAX_WIDTH)?;
        if self.field || self.terms > 0 {
            check("the width of the terms", self.terms, LANES, TERM_UNITS)?;
        }
        for (name, &units) in &self.inputs {
            if InputSet::named(name).is_none() {
                let known = INPUT_SETS.each_ref().map(|set| set.name).join(", ");
                return Err(format!("it uses the inputs {name:?}, and this build has {known}"));
            }
            if !self.field {
                return Err(format!("the inputs {name:?} need the field"));
            }
            check(&format!("the width of the inputs {name:?}"), units, BLOCK, self.width)?;
        }
        if self.head.len() > MAX_HEAD_LAYERS {
            return Err(format!("its head has more than {MAX_HEAD_LAYERS} hidden layers"));
        }
        let check_layer = |&units| check("a layer of the head", units, LANES, MAX_HEAD_UNITS);
        self.head.iter().try_for_each(check_layer)
    }

    /// The optional input sets with their widths, in the order of the file.
    pub fn input_sets(&self) -> impl Iterator<Item = (&'static InputSet, usize)> {
        self.inputs.iter().filter_map(|(name, &units)| Some((InputSet::named(name)?, units)))
    }

    /// The inputs and the outputs of each layer of the head.
    pub fn head_layers(&self) -> impl Iterator<Item = (usize, usize)> {
        let last = (!self.head.is_empty()).then_some(1);
        let outputs = self.head.iter().copied().chain(last);
        [self.width].into_iter().chain(outputs.clone()).zip(outputs)
    }
}
