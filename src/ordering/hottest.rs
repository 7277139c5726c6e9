//! `hottest`: captures first, and among equals the move to the square with the most tension.

use super::scored::{ScoreOnce, describe_gain};
use super::{History, Node, Picker, capture_score};
use crate::chess::Move;
use crate::work::{Halt, Meter};

/// Above any square's tension.
const CAPTURE_STEP: i32 = 100;

#[derive(Default)]
pub struct Hottest(ScoreOnce);

impl Picker for Hottest {
    fn reset(&mut self) {
        self.0.reset();
    }

    fn next(&mut self, node: &Node, _: &History, _: &mut Meter) -> Result<Option<Move>, Halt> {
        Ok(self.0.next(|moves| {
            node.for_each_move(|piece, mv| {
                let capture = CAPTURE_STEP * capture_score(node.position, piece, mv);
                moves.push(piece, mv, capture + node.field.get().tension(mv.to));
            });
        }))
    }

    fn reason(&self, node: &Node, mv: Move) -> String {
        let tension = node.field.get().tension(mv.to);
        format!("{}, tension {tension}", describe_gain(node.position, mv))
    }
}
