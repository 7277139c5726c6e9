//! `unordered`: the move generator's order.

use super::{History, Node, Picker};
use crate::chess::{Move, MoveList};
use crate::work::{Halt, Meter};

#[derive(Default)]
pub struct Unordered {
    moves: MoveList,
    given: usize,
}

impl Picker for Unordered {
    fn reason(&self, _: &Node, _: Move) -> String {
        "as generated".into()
    }

    fn reset(&mut self) {
        self.moves.clear();
        self.given = 0;
    }

    fn next(&mut self, node: &Node, _: &History, _: &mut Meter) -> Result<Option<Move>, Halt> {
        if self.given == 0 {
            node.for_each_move(|_, mv| self.moves.push(mv));
        }
        self.given += 1;
        Ok(self.moves.get(self.given - 1).copied())
    }
}
