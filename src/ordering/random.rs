//! `random`: a shuffle seeded by the position, as a control.

use super::scored::ScoreOnce;
use super::{History, Node, Picker, ScoredMoves};
use crate::chess::Move;
use crate::work::{Halt, Meter};

#[derive(Default)]
pub struct Random(ScoreOnce);

impl Picker for Random {
    fn reason(&self, _: &Node, _: Move) -> String {
        "as drawn".into()
    }

    fn reset(&mut self) {
        self.0.reset();
    }

    fn next(&mut self, node: &Node, _: &History, _: &mut Meter) -> Result<Option<Move>, Halt> {
        Ok(self.0.next(|moves| {
            let mut random = fastrand::Rng::with_seed(node.position.key());
            let mut draw = || random.i32(0..ScoredMoves::SCORE_LIMIT);
            node.for_each_move(|piece, mv| moves.push(piece, mv, draw()));
        }))
    }
}
