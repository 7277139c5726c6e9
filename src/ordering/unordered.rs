//! `unordered`: the move generator's order.

use super::picker::PerPly;
use super::{MovePicker, Node, Pick};
use crate::chess::{Move, MoveList};
use crate::work::{Halt, Meter};

/// Each node's moves, and how many have been given.
#[derive(Default)]
pub struct Unordered(PerPly<(MoveList, usize)>);

impl MovePicker for Unordered {
    fn start(&mut self, node: &Node) {
        let (moves, given) = &mut self.0[node];
        moves.clear();
        *given = 0;
        node.for_each_move(|_, mv| moves.push(mv));
    }

    fn next(&mut self, node: &Node, _: &mut Meter) -> Result<Option<Pick>, Halt> {
        let (moves, given) = &mut self.0[node];
        *given += 1;
        Ok(moves.get(*given - 1).copied().map(Pick::new))
    }

    fn reason(&self, _: &Node, _: Move) -> String {
        "as generated".into()
    }
}
