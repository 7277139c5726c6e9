//! Holding a registered ordering to its contract, so that a slip in it cannot corrupt a search.

use std::sync::Once;

use super::node::Node;
use super::picker::{MovePicker, PerPly, Pick};
use crate::chess::{MAX_MOVES, Move, MoveList};
use crate::work::{Halt, Meter};

pub struct Checked {
    name: &'static str,
    picker: Box<dyn MovePicker>,
    nodes: PerPly<Progress>,
}

#[derive(Default)]
struct Progress {
    given: MoveList,
    skips_quiets: bool,
    is_exhausted: bool,
}

impl Checked {
    pub fn new(name: &'static str, picker: Box<dyn MovePicker>) -> Self {
        Self { name, picker, nodes: PerPly::default() }
    }

    fn warn(&self, node: &Node, slip: &str, mv: Move) {
        static WARNED: Once = Once::new();
        WARNED.call_once(|| {
            let (name, position) = (self.name, node.position);
            log::warn!("the ordering {name} {slip} {mv} in {position}; later slips are not shown");
        });
    }

    /// The picker's next move that is due. One that only ever repeats itself counts as exhausted.
    fn next_due(&mut self, node: &Node, meter: &mut Meter) -> Result<Option<Pick>, Halt> {
        for _ in 0..MAX_MOVES {
            let Some(pick) = self.picker.next(node, meter)? else { break };
            if node.has_move(pick.mv) && !self.nodes[node].given.contains(&pick.mv) {
                return Ok(Some(pick));
            }
            self.warn(node, "gave the illegal or repeated move", pick.mv);
        }
        self.nodes[node].is_exhausted = true;
        Ok(None)
    }

    fn first_left_out(&self, node: &Node) -> Option<Move> {
        let Progress { given, skips_quiets, .. } = &self.nodes[node];
        let mut left_out = None;
        node.for_each_move(|_, mv| {
            let is_skipped = *skips_quiets && node.position.is_quiet(mv);
            if left_out.is_none() && !is_skipped && !given.contains(&mv) {
                left_out = Some(mv);
            }
        });
        left_out.inspect(|&mv| self.warn(node, "left out the move", mv))
    }
}

impl MovePicker for Checked {
    fn start(&mut self, node: &Node) {
        self.nodes[node] = Progress::default();
        self.picker.start(node);
    }

    fn next(&mut self, node: &Node, meter: &mut Meter) -> Result<Option<Pick>, Halt> {
        let due = if self.nodes[node].is_exhausted { None } else { self.next_due(node, meter)? };
        let pick = due.or_else(|| self.first_left_out(node).map(Pick::new));
        self.nodes[node].given.extend(pick.map(|pick| pick.mv));
        Ok(pick)
    }

    fn skip_quiets(&mut self, node: &Node) {
        self.nodes[node].skips_quiets = true;
        self.picker.skip_quiets(node);
    }

    fn on_cutoff(&mut self, node: &Node, best: Move, failed: &[Move]) {
        self.picker.on_cutoff(node, best, failed);
    }

    fn on_fail_low(&mut self, node: &Node) {
        self.picker.on_fail_low(node);
    }

    fn on_re_search(&mut self, node: &Node, mv: Move, held: bool) {
        self.picker.on_re_search(node, mv, held);
    }

    fn on_evaluation(&mut self, node: &Node, gain: i32) {
        self.picker.on_evaluation(node, gain);
    }

    fn clear(&mut self) {
        self.picker.clear();
    }

    fn history_score(&self, node: &Node, mv: Move) -> i32 {
        self.picker.history_score(node, mv)
    }

    fn probability(&self, node: &Node, mv: Move) -> Option<f64> {
        self.picker.probability(node, mv)
    }

    fn reason(&self, node: &Node, mv: Move) -> String {
        self.picker.reason(node, mv)
    }
}
