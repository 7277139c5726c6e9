//! What was measured on one position. Every figure in a report is computed from these.

use serde::{Deserialize, Serialize};

use crate::lab::split::Split;
use crate::ordering::Ordering;
use crate::search::exact::Pruning;
use crate::work::Work;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub id: String,
    pub fen: String,
    pub category: String,
    pub split: Split,
    /// `mate N` or `depth D`.
    pub goal: Option<String>,
    /// None without a contested square or a known best move.
    pub hotspot: Option<Hotspot>,
    /// One for each ordering, in the plan's order.
    pub trials: Vec<Trial>,
}

/// How the squares of greatest tension relate to the answer.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hotspot {
    /// Whether no best move lands on one.
    pub is_false: bool,
    pub legal_moves: usize,
    /// The legal moves that land on none.
    pub moves_elsewhere: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    pub ordering: Ordering,
    pub ranking: Ranking,
    pub exact: Option<ExactRun>,
    pub play: Vec<PlayRun>,
}

/// An ordering's view of the root with cold tables.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ranking {
    pub first_move: String,
    /// Of the first best move, counted from 0.
    pub rank: Option<usize>,
    /// None where either exact value is unknown.
    pub loss: Option<Loss>,
    /// Whether the first move lands on a hottest square and is not best.
    pub lured: bool,
}

/// The exact value that the move ranked first gives up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Loss {
    Pawns(i32),
    /// A mate is at stake: whether the move misses it, delays it, allows it or hastens it.
    Mate(bool),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExactRun {
    /// As a certificate claims it; None if the budget ran out.
    pub value: Option<String>,
    #[serde(rename = "move")]
    pub best: Option<String>,
    pub solved: bool,
    #[serde(flatten)]
    pub work: Work,
    /// The median of `timings` runs.
    pub seconds: f64,
    pub timings: usize,
    pub certificate: Option<Certificate>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Certificate {
    #[serde(flatten)]
    pub pruning: Pruning,
    /// Why the verifier refused it, if it did.
    pub refusal: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlayRun {
    pub selective: bool,
    pub budget: u64,
    pub solution: Option<Solution>,
}

/// What it took to solve a position.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Solution {
    #[serde(flatten)]
    pub work: Work,
    pub seconds: f64,
}

impl Row {
    /// The exact runs of the orderings at two places in the plan.
    pub fn exact_pair(&self, indices: [usize; 2]) -> Option<[&ExactRun; 2]> {
        let [ours, theirs] = indices.map(|index| self.trials[index].exact.as_ref());
        Some([ours?, theirs?])
    }

    /// Whether every ordering that finished found the same value.
    pub fn values_agree(&self) -> bool {
        let mut values = self.trials.iter().filter_map(|it| it.exact.as_ref()?.value.as_ref());
        values.next().is_none_or(|first| values.all(|value| value == first))
    }
}

impl Trial {
    pub fn certificate(&self) -> Option<&Certificate> {
        self.exact.as_ref()?.certificate.as_ref()
    }
}

impl ExactRun {
    pub fn is_finished(&self) -> bool {
        self.value.is_some()
    }

    /// Nodes, nodes plus probes, and seconds, none of them zero, so that ratios exist.
    pub fn costs(&self) -> [f64; 3] {
        const CLOCK_TICK: f64 = 1e-9;
        let Work { nodes, probes } = self.work;
        [nodes.max(1) as f64, (nodes + probes).max(1) as f64, self.seconds.max(CLOCK_TICK)]
    }
}
