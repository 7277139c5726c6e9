//! Static evaluation, by an efficiently updatable neural network (NNUE) that reads the node's field.
//!
//! `inputs` is what the net is told, `layers` its shape and `net` its file. `accumulator` keeps the
//! first layer up to date, and `output` and `head` turn that into a score.
//! `bare_king` and `book_draws` are rules for the few endings that it does not learn.

mod accumulator;
pub mod bare_king;
pub mod book_draws;
pub mod chances;
mod head;
mod inputs;
pub mod layers;
mod net;
mod output;
mod simd;
mod table;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use accumulator::{Accumulator, Update, update_optional};
use inputs::pieces::{Pieces, View};
use inputs::terms::Terms;
pub use net::{Net, NetError};
use simd::{InstructionSet, Portable, Simd};

use crate::chess::{Color, Position};
use crate::field::LazyField;

/// The static evaluation. It is quickest on a position that is like the last one it saw, but no
/// score depends on that.
///
/// ```
/// use tension::{Evaluator, Position};
///
/// let rook_up: Position = "4k3/pppp4/8/8/8/8/PPPP4/4K2R w - -".parse()?;
/// assert!(Evaluator::new().evaluate(&rook_up) > 300);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Evaluator {
    net: Arc<Net>,
    instructions: InstructionSet,
    /// The last position evaluated at each ply, and then the empty board. Nothing is done for a
    /// position that is not evaluated.
    stack: Vec<Accumulator>,
    last_ply: usize,
}

impl Default for Evaluator {
    fn default() -> Self {
        Self::new()
    }
}

impl Evaluator {
    /// With the built-in net, and the widest vectors that this CPU has.
    pub fn new() -> Self {
        Self::with_net(Net::embedded(), 1)
    }

    /// The same evaluation, using only the instructions that the build may assume.
    #[must_use]
    pub fn portable(self) -> Self {
        Self { instructions: InstructionSet::Portable, ..self }
    }

    /// For a search of so many `plies`.
    pub(crate) fn with_net(net: Arc<Net>, plies: usize) -> Self {
        Self {
            stack: vec![Accumulator::new(&net); plies + 1],
            net,
            instructions: InstructionSet::available().next().unwrap_or(InstructionSet::Portable),
            last_ply: 0,
        }
    }

    /// The worth of `position` to the side to move, in centipawns.
    pub fn evaluate(&mut self, position: &Position) -> i32 {
        self.evaluate_at(0, position, &LazyField::new(position))
    }

    #[inline]
    pub(crate) fn sees_field(&self) -> bool {
        self.net.shape.field
    }

    #[inline]
    pub(crate) fn evaluate_at(
        &mut self,
        ply: usize,
        position: &Position,
        field: &LazyField,
    ) -> i32 {
        if let Some(score) = bare_king::score(position) {
            return score;
        }
        match self.instructions {
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512(avx512) => avx512.run(
                #[inline(always)]
                |avx512| self.run_net(avx512, ply, position, field),
            ),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2(avx2) => avx2.run(
                #[inline(always)]
                |avx2| self.run_net(avx2, ply, position, field),
            ),
            InstructionSet::Portable => self.run_portably(ply, position, field),
        }
    }

    /// Kept apart, so that it takes no room in the search.
    #[inline(never)]
    fn run_portably(&mut self, ply: usize, position: &Position, field: &LazyField) -> i32 {
        self.run_net(Portable, ply, position, field)
    }

    #[inline(always)]
    fn run_net(
        &mut self,
        simd: impl Simd,
        ply: usize,
        position: &Position,
        field: &LazyField,
    ) -> i32 {
        let field = self.net.shape.field.then(|| field.get());
        let (pieces, views) = (Pieces::new(position, field), View::both(position));
        let start = self.nearest(ply, position, views);
        let update = Update::new(&self.net, &self.stack[start], pieces, views);
        // The terms are read while the pieces' weights are on their way from memory.
        #[expect(clippy::manual_map, reason = "a closure might not be inlined")]
        let terms = match field {
            Some(field) => Some(Terms::both(position, field)),
            None => None,
        };
        update.apply(simd, &self.net, &mut self.stack, [start, ply]);
        if let Some(field) = field
            && !self.net.optional.is_empty()
        {
            update_optional(simd, &self.net, &mut self.stack, [start, ply], position, field);
        }
        // A sample is enough, because a wrong sum is passed on to later positions.
        debug_assert!(
            !position.key().is_multiple_of(64)
                || self.stack[ply] == Accumulator::from_scratch(&self.net, position, field)
        );
        self.last_ply = ply;
        let score = output::score(simd, &self.net, &self.stack[ply], terms.as_ref(), position);
        book_draws::scale(position, score)
    }

    /// The place on the stack to start from. The parent is usually nearest, unless its score came
    /// from the table.
    #[inline(always)]
    fn nearest(&self, ply: usize, position: &Position, views: [View; Color::NUM]) -> usize {
        let distance = |ply: usize| self.stack[ply].distance(position.occupied(), views);
        let (parent, last) = (ply.saturating_sub(1), self.last_ply);
        let nearer = if distance(parent) <= distance(last) { parent } else { last };
        if distance(nearer) < position.occupied().len() { nearer } else { self.stack.len() - 1 }
    }
}
