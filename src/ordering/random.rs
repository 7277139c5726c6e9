//! `random`: a shuffle seeded by the position, as a control.

use super::{MovePicker, Node, Pick, ScoredLists};
use crate::chess::Move;
use crate::work::{Halt, Meter};

#[derive(Default)]
pub struct Random(ScoredLists);

impl MovePicker for Random {
    fn start(&mut self, node: &Node) {
        let mut random = fastrand::Rng::with_seed(node.position.key());
        self.0.fill(node, |_, _| random.i32(0..ScoredLists::SCORE_LIMIT));
    }

    fn next(&mut self, node: &Node, _: &mut Meter) -> Result<Option<Pick>, Halt> {
        Ok(self.0.take_best(node).map(Pick::new))
    }

    fn reason(&self, _: &Node, _: Move) -> String {
        "as drawn".into()
    }
}
