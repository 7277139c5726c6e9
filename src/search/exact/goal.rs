//! The questions that exact search answers, and their answers.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A value for the side to move, as the search handles it: pawns, or [`MATE`] less the ply of a mate.
pub type Score = i32;

pub const MATE: Score = 10_000;
pub const INFINITE: Score = MATE + 1;
/// With a mate goal there are two scores: the side to move gets its way, or it does not.
pub const SUCCESS: Score = 1;

/// No line is longer: the greatest depth, then thirty captures and sixteen promotions.
pub const MAX_PLY: usize = Goal::MAX_DEPTH as usize + 30 + 16;

/// What to prove about a position. The number is at least 1 and at most the limit for its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Goal {
    /// Whether the side to move can force checkmate within this many of its moves.
    Mate(u32),
    /// The minimax value after this many plies and then captures and promotions.
    Depth(u32),
}

impl Goal {
    pub const MAX_MATE: u32 = 32;
    pub const MAX_DEPTH: u32 = 64;

    /// Whether the number is within its limits. No other goal is ever proved.
    pub fn is_valid(self) -> bool {
        match self {
            Self::Mate(moves) => (1..=Self::MAX_MATE).contains(&moves),
            Self::Depth(plies) => (1..=Self::MAX_DEPTH).contains(&plies),
        }
    }

    /// The ply of the horizon.
    #[inline]
    pub fn plies(self) -> usize {
        match self {
            Self::Mate(moves) => (2 * moves as usize).saturating_sub(1),
            Self::Depth(plies) => plies as usize,
        }
    }

    /// The greatest score. Its negation is the least.
    #[inline]
    pub(super) fn ceiling(self) -> Score {
        if matches!(self, Self::Mate(_)) { SUCCESS } else { INFINITE }
    }

    /// Whether the attacker has its last move at `ply`, and so tries checks only.
    #[inline]
    pub(super) fn checks_only(self, ply: usize) -> bool {
        matches!(self, Self::Mate(_)) && ply + 1 == self.plies()
    }

    /// The score of a side that has no move to try at `ply`.
    #[inline]
    pub(super) fn score_without_moves(self, ply: usize, in_check: bool) -> Score {
        match self {
            Self::Mate(_) if ply.is_multiple_of(2) || in_check => -SUCCESS,
            Self::Mate(_) => SUCCESS,
            Self::Depth(_) if in_check => ply as Score - MATE,
            Self::Depth(_) => 0,
        }
    }

    /// What a score at the root says.
    pub(super) fn answer(self, score: Score) -> Answer {
        let plies_to_mate = MATE - score.abs();
        match self {
            Self::Mate(_) if score == SUCCESS => Answer::Mate,
            Self::Mate(_) => Answer::NoMate,
            Self::Depth(_) if plies_to_mate > MAX_PLY as Score => {
                Answer::Exact(Value::Pawns(score))
            }
            Self::Depth(_) => Answer::Exact(Value::Mate(score.signum() * (plies_to_mate + 1) / 2)),
        }
    }
}

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Mate(moves) => write!(f, "mate {moves}"),
            Self::Depth(plies) => write!(f, "depth {plies}"),
        }
    }
}

/// A minimax value for the side to move. In JSON it is `{"pawns":2}` or `{"mate":-3}`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Value {
    Pawns(i32),
    /// In moves: negative when mated, and 0 when mated already.
    Mate(i32),
}

/// A proved answer to a [`Goal`]. It displays as a certificate claims it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "result", content = "value", rename_all = "kebab-case")]
pub enum Answer {
    Mate,
    NoMate,
    Exact(Value),
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Mate => f.write_str("mate"),
            Self::NoMate => f.write_str("no-mate"),
            Self::Exact(Value::Pawns(pawns)) => write!(f, "{pawns}"),
            Self::Exact(Value::Mate(moves)) => write!(f, "#{moves}"),
        }
    }
}
