//! `tension`: the hash move, then what a small policy makes of the field.
//!
//! The `reader` turns each move into `terms`, and the `policy` turns those into a score. It was
//! fitted to put first the move that settles a node soonest, which need not be the best. The
//! `schedule` says which nodes repay that. The others go through the standard stages, with the fixed
//! rules of `horizon`.

mod batch;
mod favourite;
mod horizon;
mod judge;
mod lookahead;
mod parts;
pub mod policy;
pub mod reader;
mod schedule;
mod subject;
mod survey;
pub mod terms;
#[cfg(test)]
mod tests;

use batch::Batch;
pub use favourite::Favourite;
use horizon::Horizon;
use judge::Judge;
pub use judge::Witness;
pub use parts::Parts;
use policy::{BUILT_IN, Policies};

use super::picker::PerPly;
use super::standard::Staged;
use super::{History, MovePicker, Node, Pick};
use crate::chess::Move;
use crate::work::{Halt, Meter};

#[derive(Clone, Copy)]
enum Stage {
    Start,
    /// The standard stages have the node.
    Horizon,
    /// The moves that the judge has ranked are handed out, and `then` it ranks another batch.
    Judged {
        then: Option<Batch>,
    },
}

pub struct Tension<'a, W = ()> {
    history: History,
    nodes: PerPly<Stages<'a, W>>,
}

struct Stages<'a, W> {
    stage: Stage,
    wants_quiets: bool,
    horizon: Staged<Horizon>,
    judge: Judge<'a, W>,
}

impl Default for Tension<'_> {
    fn default() -> Self {
        Self::without(Parts::NONE)
    }
}

impl Tension<'_> {
    pub fn without(left_out: Parts) -> Self {
        Self::new(&BUILT_IN, &(), Parts::ALL - left_out)
    }
}

impl<'a, W: Witness + Clone> Tension<'a, W> {
    pub fn new(policies: &'a Policies, witness: &W, parts: Parts) -> Self {
        let nodes = PerPly::new(|| Stages::new(policies, witness.clone(), parts));
        Self { history: History::default(), nodes }
    }
}

impl<W: Witness> MovePicker for Tension<'_, W> {
    fn start(&mut self, node: &Node) {
        self.history.start(node);
        self.nodes[node].reset();
    }

    fn next(&mut self, node: &Node, meter: &mut Meter) -> Result<Option<Pick>, Halt> {
        let mv = self.nodes[node].next(node, &self.history, meter)?;
        Ok(mv.map(|mv| self.history.pick(node, mv)))
    }

    fn skip_quiets(&mut self, node: &Node) {
        self.nodes[node].skip_quiets();
    }

    fn on_cutoff(&mut self, node: &Node, best: Move, failed: &[Move]) {
        self.history.record_cutoff(node, best, failed);
    }

    fn clear(&mut self) {
        self.history.clear();
    }

    fn reason(&self, node: &Node, mv: Move) -> String {
        self.nodes[node].reason(node, mv)
    }
}

impl<W: Witness> Stages<'_, W> {
    fn reset(&mut self) {
        self.stage = Stage::Start;
    }

    fn skip_quiets(&mut self) {
        self.wants_quiets = false;
        self.horizon.skip_quiets();
    }

    fn next(
        &mut self,
        node: &Node,
        history: &History,
        meter: &mut Meter,
    ) -> Result<Option<Move>, Halt> {
        match self.stage {
            Stage::Horizon => self.horizon.next(node, history, meter),
            Stage::Start => self.start(node, history, meter),
            Stage::Judged { then } => self.next_judged(node, then, history, meter),
        }
    }

    fn reason(&self, node: &Node, mv: Move) -> String {
        let opinion = self.judge.opinion(node, mv).unwrap_or_default();
        [vec![self.horizon.reason(node, mv)], opinion].concat().join(", ")
    }
}

impl<'a, W: Witness> Stages<'a, W> {
    fn new(policies: &'a Policies, witness: W, parts: Parts) -> Self {
        let (horizon, judge) = (Staged::new(Horizon(parts)), Judge::new(policies, witness, parts));
        Self { stage: Stage::Start, wants_quiets: true, horizon, judge }
    }

    // This and `next_judged` stay out of `next`, which would pay for their frames on every move.
    #[inline(never)]
    fn start(
        &mut self,
        node: &Node,
        history: &History,
        meter: &mut Meter,
    ) -> Result<Option<Move>, Halt> {
        if !self.judge.accepts(node) {
            self.stage = Stage::Horizon;
            self.horizon.reset();
            return self.horizon.next(node, history, meter);
        }
        let then = Some(Batch::first(node.aim));
        (self.stage, self.wants_quiets) = (Stage::Judged { then }, true);
        match node.hash_move() {
            None => self.next_judged(node, then, history, meter),
            hash_move => Ok(hash_move),
        }
    }

    #[inline(never)]
    fn next_judged(
        &mut self,
        node: &Node,
        mut then: Option<Batch>,
        history: &History,
        meter: &mut Meter,
    ) -> Result<Option<Move>, Halt> {
        loop {
            if !self.wants_quiets {
                self.judge.ranked.discard(|mv| node.position.is_quiet(mv));
            }
            let best = self.judge.ranked.take_best();
            let (None, Some(batch)) = (best, then) else { return Ok(best) };
            let wanted = if self.wants_quiets { batch } else { batch.without_quiets() };
            self.judge.rank(node, wanted, history, meter)?;
            then = batch.next(node.aim);
            self.stage = Stage::Judged { then };
        }
    }
}
