//! What the referee asks of an engine, and the ways in which an engine can fail.

use std::fmt;
use std::time::Duration;

use super::clock::Clocks;
use crate::chess::{Game, Move, MoveError, Variant};

pub trait Player: Send {
    /// Forgets the last game.
    fn new_game(&mut self, variant: Variant) -> Result<(), Fault>;

    /// Finds a legal move in a game that is not over.
    fn think(&mut self, game: &Game, move_limit: &MoveLimit) -> Result<Reply, Fault>;
}

/// What one move may cost.
pub enum MoveLimit {
    Nodes(u64),
    /// The move is lost once the mover's time and the margin have passed.
    Time {
        clocks: Clocks,
        margin: Duration,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct Reply {
    pub mv: Move,
    pub elapsed: Duration,
    pub info: SearchInfo,
}

/// What an engine says of its search. Another program may leave out any of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SearchInfo {
    pub score: Option<Evaluation>,
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    pub probes: Option<u64>,
    /// What counts against a node budget: the nodes, and the probes if they are charged.
    pub charged: Option<u64>,
}

/// A score for the side that moves. Other engines' scores need not fit the range of ours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evaluation {
    Centipawns(i32),
    /// In moves, and above zero for the side that mates.
    Mate(i32),
}

impl Evaluation {
    pub fn centipawns(self) -> i32 {
        match self {
            Self::Centipawns(centipawns) => centipawns.max(-i32::MAX),
            Self::Mate(1..) => i32::MAX,
            Self::Mate(_) => -i32::MAX,
        }
    }
}

impl fmt::Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Centipawns(centipawns) => write!(f, "{:+.2}", centipawns as f64 / 100.0),
            // In plies, as other match runners write it.
            Self::Mate(moves @ 1..) => write!(f, "+M{}", 2 * i64::from(moves) - 1),
            Self::Mate(moves) => write!(f, "-M{}", -2 * i64::from(moves)),
        }
    }
}

/// Why an engine forfeits. It reads on from the engine's name or colour.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Fault {
    #[error("cannot be started: {0}")]
    Start(String),
    #[error("crashes ({0})")]
    Crash(String),
    #[error("hangs: no {awaited} within {patience:?}")]
    Hang { awaited: &'static str, patience: Duration },
    #[error("runs out of time")]
    Time,
    #[error("plays an illegal move: {0}")]
    IllegalMove(MoveError),
    #[error("overspends: {charged} nodes on a budget of {budget}")]
    Overspent { charged: u64, budget: u64 },
    /// Of a game that was read back, in which only the kind is on record.
    #[error("forfeits: {0}")]
    Recorded(&'static str),
}

impl Fault {
    pub fn of_kind(kind: &str) -> Option<Self> {
        ["crash", "hang", "time", "illegal", "nodes"]
            .into_iter()
            .find(|&it| it == kind)
            .map(Self::Recorded)
    }

    /// The name under which the summary counts it.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Start(_) | Self::Crash(_) => "crash",
            Self::Hang { .. } => "hang",
            Self::Time => "time",
            Self::IllegalMove(_) => "illegal",
            Self::Overspent { .. } => "nodes",
            Self::Recorded(kind) => kind,
        }
    }

    /// The value of PGN's `Termination` tag.
    pub fn termination(&self) -> &'static str {
        match self.kind() {
            "crash" | "hang" => "abandoned",
            "time" => "time forfeit",
            _ => "rules infraction",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mate_is_written_in_plies() {
        assert_eq!(
            [1, 2, -2].map(|moves| Evaluation::Mate(moves).to_string()),
            ["+M1", "+M3", "-M4"]
        );
    }
}
