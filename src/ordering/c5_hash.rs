//! `c5-hash`: the hash move, then the C5 key.

use super::c5::LazyC5;
use super::{History, Node, Picker};
use crate::chess::Move;
use crate::work::{Halt, Meter};

#[derive(Default)]
pub struct C5Hash {
    started: bool,
    rest: LazyC5,
}

impl Picker for C5Hash {
    fn reason(&self, node: &Node, mv: Move) -> String {
        self.rest.reason(node, mv)
    }

    fn reset(&mut self) {
        self.started = false;
    }

    fn next(
        &mut self,
        node: &Node,
        history: &History,
        meter: &mut Meter,
    ) -> Result<Option<Move>, Halt> {
        if !std::mem::replace(&mut self.started, true) {
            let hash_move = node.playable_hash_move();
            self.rest.reset_without(hash_move);
            if hash_move.is_some() {
                return Ok(hash_move);
            }
        }
        self.rest.next(node, history, meter)
    }
}
