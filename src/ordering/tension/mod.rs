//! `tension`: the hash move, then what a small trained policy makes of the field.
//!
//! The two searches want different moves, so each has its own policies. `play` seeks the best move,
//! and `exact` the one that settles a node soonest. Both leave their cheapest nodes to `threats`.

pub mod exact;
pub mod key;
mod parts;
pub mod play;
mod terms;
#[cfg(test)]
mod tests;

use exact::policy::{BUILT_IN, Policies};
use exact::{BatchObserver, Batches};
pub use parts::Parts;
use play::PolicyScorer;

use super::picker::PerPly;
use super::staged::Staged;
use super::{MovePicker, Node, Pick};
use crate::chess::Move;
use crate::work::{Halt, Meter};

pub struct Tension<'a, O = ()> {
    parts: Parts,
    staged: Staged<PolicyScorer, true>,
    exact: PerPly<Batches<'a, O>>,
}

impl Default for Tension<'_> {
    fn default() -> Self {
        Self::without(Parts::empty())
    }
}

impl Tension<'_> {
    pub fn without(left_out: Parts) -> Self {
        Self::new(&BUILT_IN, &(), Parts::all() - left_out)
    }
}

impl<'a, O: BatchObserver + Clone> Tension<'a, O> {
    pub fn new(policies: &'a Policies, observer: &O, parts: Parts) -> Self {
        let exact = PerPly::new(|| Batches::new(policies, observer.clone(), parts));
        Self { parts, staged: Staged::new(PolicyScorer::new(parts)), exact }
    }
}

impl<O: BatchObserver> MovePicker for Tension<'_, O> {
    fn start(&mut self, node: &Node) {
        self.staged.start(node);
        if !node.is_play() {
            self.exact[node].reset();
        }
    }

    fn next(&mut self, node: &Node, meter: &mut Meter) -> Result<Option<Pick>, Halt> {
        if node.is_play() || !self.exact[node].accepts(node) {
            return self.staged.next(node, meter);
        }
        Ok(self.exact[node].next(node, self.staged.history(), meter)?.map(Pick::new))
    }

    fn skip_quiets(&mut self, node: &Node) {
        self.staged.skip_quiets(node);
    }

    fn on_cutoff(&mut self, node: &Node, best: Move, failed: &[Move]) {
        if self.parts.contains(Parts::HISTORY) || !node.is_play() {
            self.staged.on_cutoff(node, best, failed);
        }
    }

    fn on_fail_low(&mut self, node: &Node) {
        if self.parts.contains(Parts::HISTORY) {
            self.staged.on_fail_low(node);
        }
    }

    fn on_re_search(&mut self, node: &Node, mv: Move, held: bool) {
        if self.parts.contains(Parts::HISTORY) {
            self.staged.on_re_search(node, mv, held);
        }
    }

    fn on_evaluation(&mut self, node: &Node, gain: i32) {
        if self.parts.contains(Parts::HISTORY) {
            self.staged.on_evaluation(node, gain);
        }
    }

    fn clear(&mut self) {
        self.staged.clear();
        self.exact.iter_mut().for_each(Batches::clear);
    }

    fn history_score(&self, node: &Node, mv: Move) -> i32 {
        self.staged.history_score(node, mv)
    }

    fn reason(&self, node: &Node, mv: Move) -> String {
        self.staged.reason(node, mv)
    }

    fn probability(&self, node: &Node, mv: Move) -> Option<f64> {
        self.staged.probability(node, mv)
    }
}
