//! Searching each of a node's moves by itself, to learn which an ordering should put first.

use super::alpha_beta::{Frame, Searcher};
use super::goal::{Goal, SUCCESS, Score};
use super::{MoveTable, Prover};
use crate::chess::{Move, Position};
use crate::ordering::{Aim, MovePicker};
use crate::work::{Budget, Control, Meter};

impl Prover {
    /// A prover on one thread, for an ordering that has no name.
    pub fn with_pickers(new_picker: impl Fn() -> Box<dyn MovePicker>) -> Self {
        Self { move_table: MoveTable::new(), pickers: vec![new_picker()], pool: None }
    }

    /// For each of the moves of a node with this aim, ply and depth: its score if that matters to
    /// the node, and the nodes that it costs, up to `limit`. All cutoffs have the same score.
    pub fn try_moves(
        &mut self,
        position: &Position,
        (aim, ply, depth): (Aim, usize, i32),
        moves: &[Move],
        limit: u64,
    ) -> Vec<(Option<Score>, u64)> {
        let (plies, material) = (ply as u32 + depth as u32, position.material(position.turn()));
        let (goal, alpha, beta) = match aim {
            Aim::Material { needed, enough, .. } => {
                (Goal::Depth(plies), material + needed - 1, material + enough)
            }
            _ => (Goal::Mate(plies.div_ceil(2)), -SUCCESS, SUCCESS),
        };
        let passes_left = if let Aim::Material { passes_left, .. } = aim { passes_left } else { 0 };
        let frame =
            Frame { alpha, beta, is_pv: false, ply, passes_left, ..Frame::root(position, goal) };
        self.move_table.clear();
        let attempt = |&mv: &Move| {
            let meter = Meter::new(Budget::new(Some(limit), Control::default()).into());
            let mut searcher = Searcher::new(&mut *self.pickers[0], &self.move_table, meter);
            let score = searcher.play(position, mv, &frame, &mut ()).ok();
            (
                score.filter(|&score| score > alpha).map(|score| score.min(beta)),
                searcher.work().nodes,
            )
        };
        moves.iter().map(attempt).collect()
    }
}
