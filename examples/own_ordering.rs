//! An ordering of your own, in a program that is otherwise the whole of Tension:
//!
//! ```sh
//! cargo run --release --example own_ordering -- match hottest standard --nodes 500 --games 10
//! ```

use std::process::ExitCode;

use tension::{Halt, Meter, Move, MovePicker, Node, Ordering, Pick, RegisterError, ScoredLists};

const HASH_MOVE: i32 = 1_000_000;
const PAWN_WON: i32 = 10_000;
const TENSION: i32 = 100;

/// The hash move, then captures, then the moves to the hottest squares and to those that have
/// lately caused cutoffs.
struct Hottest {
    lists: ScoredLists,
    cutoffs: [u8; 64],
}

impl MovePicker for Hottest {
    fn start(&mut self, node: &Node) {
        let hash_move = node.hash_move();
        self.lists.fill(node, |_, mv| {
            HASH_MOVE * i32::from(Some(mv) == hash_move)
                + PAWN_WON * node.gain(mv)
                + TENSION * node.field().tension(mv.to)
                + i32::from(self.cutoffs[mv.to as usize])
        });
    }

    fn next(&mut self, node: &Node, _: &mut Meter) -> Result<Option<Pick>, Halt> {
        Ok(self.lists.take_best(node).map(Pick::new))
    }

    fn on_cutoff(&mut self, _: &Node, best: Move, failed: &[Move]) {
        for mv in failed {
            self.cutoffs[mv.to as usize] /= 2;
        }
        self.cutoffs[best.to as usize] = self.cutoffs[best.to as usize].saturating_add(16);
    }

    fn clear(&mut self) {
        self.cutoffs = [0; 64];
    }

    fn reason(&self, node: &Node, mv: Move) -> String {
        format!("wins {}, tension {}", node.gain(mv), node.field().tension(mv.to))
    }
}

fn main() -> Result<ExitCode, RegisterError> {
    Ordering::register("hottest", "captures, then the hottest squares", || {
        Box::new(Hottest { lists: ScoredLists::default(), cutoffs: [0; 64] })
    })?;
    Ok(tension::run(std::env::args_os()))
}
