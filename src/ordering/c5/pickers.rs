//! `c5`, which is the key and nothing else, and `c5-hash`, which puts the hash move before it.

use super::groups::Group;
use super::lazy::LazyC5;
use super::plain::C5Key;
use crate::chess::Move;
use crate::ordering::picker::PerPly;
use crate::ordering::{MovePicker, Node, Pick};
use crate::work::{Halt, Meter};

#[derive(Default)]
pub struct C5(PerPly<LazyC5>);

impl C5 {
    pub fn without(group: Group) -> Self {
        Self(PerPly::new(|| LazyC5::without(group)))
    }
}

impl MovePicker for C5 {
    fn start(&mut self, node: &Node) {
        self.0[node].reset_without(None);
    }

    fn next(&mut self, node: &Node, meter: &mut Meter) -> Result<Option<Pick>, Halt> {
        Ok(self.0[node].next_best(node, meter)?.map(Pick::new))
    }

    fn reason(&self, node: &Node, mv: Move) -> String {
        format!("key {:?}", C5Key::of_legal(node.position, mv).coordinates())
    }
}

#[derive(Default)]
pub struct C5Hash {
    /// Until it has been given.
    hash_moves: PerPly<Option<Move>>,
    rest: C5,
}

impl MovePicker for C5Hash {
    fn start(&mut self, node: &Node) {
        self.hash_moves[node] = node.hash_move();
        self.rest.0[node].reset_without(self.hash_moves[node]);
    }

    fn next(&mut self, node: &Node, meter: &mut Meter) -> Result<Option<Pick>, Halt> {
        match self.hash_moves[node].take() {
            Some(mv) => Ok(Some(Pick::new(mv))),
            None => self.rest.next(node, meter),
        }
    }

    fn reason(&self, node: &Node, mv: Move) -> String {
        self.rest.reason(node, mv)
    }
}
