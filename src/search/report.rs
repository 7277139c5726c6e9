//! What a play search has found so far.

use std::time::Duration;

use super::Score;
use crate::chess::Move;
use crate::work::Work;

/// A root move with its score and the play that is expected to follow.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub score: Score,
    /// Empty only if the root has no legal move.
    pub moves: Vec<Move>,
}

/// The state of a search after an iteration, or at its end.
#[derive(Clone, Debug)]
pub struct Report {
    /// Zero if no iteration has finished.
    pub(crate) depth: u32,
    /// The furthest ply reached.
    pub(crate) selective_depth: usize,
    pub(crate) work: Work,
    pub(crate) elapsed: Duration,
    pub(crate) table_permille: usize,
    pub(crate) tablebase_hits: u64,
    pub(crate) is_root_in_tables: bool,
    /// Best first, and never empty.
    pub(crate) lines: Vec<Line>,
}

impl Report {
    /// The move to play, unless the position is checkmate or stalemate.
    pub fn best_move(&self) -> Option<Move> {
        self.lines[0].moves.first().copied()
    }

    /// The positions that the search entered by a move.
    pub fn nodes(&self) -> u64 {
        self.work.nodes
    }

    /// The positions that it examined only to rank moves.
    pub fn probes(&self) -> u64 {
        self.work.probes
    }
}

/// News from within an iteration.
#[derive(Clone, Copy, Debug)]
pub enum Progress {
    /// The search of a root move begins. They are numbered from 1.
    Move { depth: i32, mv: Move, number: usize },
    /// The score lies outside the aspiration window. `mv` is the best move so far.
    Bound { depth: i32, mv: Move, score: Score, is_lower: bool, work: Work },
}

pub type Listener = Box<dyn Fn(Progress) + Send + Sync>;
