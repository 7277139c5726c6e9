//! `forcing`: checks, then captures by victim, then the rest.

use super::scored::{ScoreOnce, describe_gain};
use super::{History, Node, Picker, capture_score};
use crate::chess::{Checks, Move};
use crate::work::{Halt, Meter};

/// Above any capture's score.
const CHECK: i32 = 1_000;

#[derive(Default)]
pub struct Forcing(ScoreOnce);

impl Picker for Forcing {
    fn reason(&self, node: &Node, mv: Move) -> String {
        let check = if node.position.after(mv).in_check() { "check, " } else { "" };
        format!("{check}{}", describe_gain(node.position, mv))
    }

    fn reset(&mut self) {
        self.0.reset();
    }

    fn next(&mut self, node: &Node, _: &History, _: &mut Meter) -> Result<Option<Move>, Halt> {
        Ok(self.0.next(|moves| {
            let checks = Checks::new(node.position);
            node.for_each_move(|piece, mv| {
                let check = if checks.gives_check(piece, mv) { CHECK } else { 0 };
                moves.push(piece, mv, check + capture_score(node.position, piece, mv));
            });
        }))
    }
}
