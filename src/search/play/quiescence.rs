//! Quiescence: beyond the horizon, play out captures until the static score can be trusted.
//!
//! Its order of moves is the same under every ordering.

use cozy_chess::PieceMoves;

use super::parameters as p;
use super::searcher::{Best, Searcher, table_cutoff};
use super::window::Window;
use crate::chess::{Move, Piece, Position};
use crate::field::LazyField;
use crate::ordering::{ScoredMoves, capture_score};
use crate::search::Score;
use crate::work::Halt;

impl Searcher<'_> {
    pub fn quiesce<const PV: bool>(
        &mut self,
        position: &Position,
        window: Window,
        ply: usize,
    ) -> Result<Score, Halt> {
        if let Some(score) = self.arrive::<PV>(position, ply)? {
            return Ok(score);
        }
        let field = LazyField::new(position);
        if !position.in_check() {
            self.memory.evaluator.prepare(&field);
        }
        let entry = self.look_up(position, ply);
        if !PV && let Some(score) = table_cutoff(entry, position, window, 0, ply) {
            return Ok(score);
        }
        let standing = self.standing(position, &field, entry, ply);
        let estimate = standing.map(|standing| standing.estimate);
        let mut best = Best::new(estimate.unwrap_or(Score::mated_at(ply)), window);
        if !best.is_cutoff() {
            list_moves(position, &mut self.memory.captures[ply]);
        }
        while !best.is_cutoff()
            && let Some(mv) = self.memory.captures[ply].take_best()
        {
            self.table.prefetch(position.likely_key_after(mv));
            if !is_idle(position, mv, estimate, &best) {
                let next = self.make(position, mv, ply);
                let score = -self.quiesce::<PV>(&next, -best.window, ply + 1)?;
                self.consider::<PV>(&mut best, mv, score, ply);
            }
        }
        let is_principal = entry.is_some_and(|entry| entry.is_principal);
        self.remember(position, ply, best.entry(window, 0, standing, is_principal));
        Ok(best.score)
    }
}

/// Captures and promotions, or in check every move.
#[inline]
fn list_moves(position: &Position, moves: &mut ScoredMoves) {
    moves.clear();
    position.generate(|group| {
        let wanted =
            if position.in_check() { group.to } else { position.noisy_targets(group.piece) };
        for mv in (PieceMoves { to: group.to & wanted, ..group }) {
            moves.push(group.piece, mv, capture_score(position, group.piece, mv));
        }
    });
}

/// Whether a move is not worth a node. In check, every move is until one escapes mate.
#[inline]
fn is_idle(position: &Position, mv: Move, standing: Option<Score>, best: &Best) -> bool {
    let falls_short = |standing| {
        standing + (p::delta_pawn() * position.gain(mv) + p::delta_margin()) <= best.window.alpha
    };
    !best.score.is_loss()
        && (position.is_quiet(mv)
            || mv.promotion.is_some_and(|piece| piece != Piece::Queen)
            || standing.is_some_and(falls_short)
            || !position.exchange_reaches(mv, 0))
}
