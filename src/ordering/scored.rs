//! A list of moves that gives up its best first, and sorts no further than it is asked to.

use arrayvec::ArrayVec;

use crate::chess::{MAX_MOVES, Move, Piece, Position, piece_name};

const INDEX_BITS: u32 = MAX_MOVES.ilog2() + 1;
const INDEX_MASK: i32 = (1 << INDEX_BITS) - 1;
const TAKEN: i32 = i32::MIN;

/// Moves with scores of up to [`Self::SCORE_LIMIT`] either way. Ties keep the order of insertion.
#[derive(Default)]
pub struct ScoredMoves {
    moves: ArrayVec<(Piece, Move), MAX_MOVES>,
    /// Each score above its move's inverted index, so that one vectorised maximum finds the best.
    keys: ArrayVec<i32, MAX_MOVES>,
    taken: usize,
}

impl ScoredMoves {
    pub const SCORE_LIMIT: i32 = i32::MAX >> INDEX_BITS;

    #[inline]
    pub fn clear(&mut self) {
        self.moves.clear();
        self.keys.clear();
        self.taken = 0;
    }

    #[inline]
    pub fn push(&mut self, piece: Piece, mv: Move, score: i32) {
        debug_assert!(score.abs() <= Self::SCORE_LIMIT);
        self.keys.push(score << INDEX_BITS | (INDEX_MASK - self.moves.len() as i32));
        self.moves.push((piece, mv));
    }

    /// Adds a bonus to each score, before any move is taken.
    #[inline]
    pub fn adjust(&mut self, mut bonus: impl FnMut(Piece, Move) -> i32) {
        for (key, &(piece, mv)) in self.keys.iter_mut().zip(&self.moves) {
            *key += bonus(piece, mv) << INDEX_BITS;
        }
    }

    /// Drops the moves that are left and `is_unwanted`.
    #[inline]
    pub fn discard(&mut self, is_unwanted: impl Fn(Move) -> bool) {
        for (key, &(_, mv)) in self.keys.iter_mut().zip(&self.moves) {
            if *key != TAKEN && is_unwanted(mv) {
                (*key, self.taken) = (TAKEN, self.taken + 1);
            }
        }
    }

    #[inline(always)]
    pub fn take_best(&mut self) -> Option<Move> {
        if self.taken == self.moves.len() {
            return None;
        }
        let best = self.keys.iter().fold(TAKEN, |best, &key| best.max(key));
        let index = (INDEX_MASK - (best & INDEX_MASK)) as usize;
        self.keys[index] = TAKEN;
        self.taken += 1;
        Some(self.moves[index].1)
    }
}

/// A picker for an ordering that scores all of a node's moves at once.
#[derive(Default)]
pub struct ScoreOnce {
    moves: ScoredMoves,
    scored: bool,
}

impl ScoreOnce {
    pub fn reset(&mut self) {
        self.scored = false;
    }

    /// The best move left. The first call after a reset fills the list with `score_all`.
    #[inline]
    pub fn next(&mut self, score_all: impl FnOnce(&mut ScoredMoves)) -> Option<Move> {
        if !std::mem::replace(&mut self.scored, true) {
            self.moves.clear();
            score_all(&mut self.moves);
        }
        self.moves.take_best()
    }
}

/// The greatest gain first, and the least valuable taker among equals. Quiet moves score zero.
#[inline(always)]
pub fn capture_score(position: &Position, piece: Piece, mv: Move) -> i32 {
    (position.gain(mv) * Piece::NUM as i32 - piece as i32).max(0)
}

/// What [`capture_score`] sees in a move, in words.
pub fn describe_gain(position: &Position, mv: Move) -> String {
    match (position.captured(mv).map(piece_name), mv.promotion.map(piece_name)) {
        (Some(victim), Some(piece)) => format!("takes a {victim} and promotes to a {piece}"),
        (Some(victim), None) => format!("takes a {victim}"),
        (None, Some(piece)) => format!("promotes to a {piece}"),
        (None, None) => "quiet".into(),
    }
}
