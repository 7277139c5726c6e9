//! Which nodes `tension decisions` samples, and what it keeps of each.

use super::statistics::NodeKind;
use crate::chess::{Move, Position};
use crate::ordering::{Node, Pick, Recent};
use crate::search::Score;

#[derive(Clone, Copy)]
pub struct Sampling {
    /// Close to the horizon almost any safe move cuts off, which teaches nothing.
    pub min_depth: i32,
    /// At `min_depth` one node in this many is sampled. Each further ply doubles the chance.
    pub one_in: u32,
    /// Whether to search every move at full depth, whatever the search itself did with it.
    pub every_move: bool,
}

/// A node whose moves have been searched.
pub struct Decision {
    pub position: Position,
    pub ply: usize,
    pub depth: i32,
    pub kind: NodeKind,
    pub alpha: Score,
    pub beta: Score,
    pub static_score: Option<Score>,
    pub score: Score,
    pub hash_move: Option<Move>,
    pub best_move: Option<Move>,
    /// One over the chance that this node had of being kept.
    pub weight: f64,
    /// Every legal move, in the ordering's order.
    pub moves: Vec<Attempt>,
    pub(super) recent: Recent,
    pub(super) margin: i32,
}

impl Decision {
    /// The node as its ordering saw it.
    pub fn node(&self) -> Node<'_> {
        let Self { ply, depth, recent, margin, .. } = *self;
        let is_pv = self.kind == NodeKind::Pv;
        Node { ply, depth, is_pv, recent, margin, ..Node::root(&self.position) }
    }
}

pub struct Attempt {
    pub pick: Pick,
    /// Its history score before the node was searched.
    pub history: i32,
    /// The size of its subtree, which is zero if it was not searched.
    pub nodes: u64,
    /// Whether it cuts off, or else is the best move. It is unknown if the move was not searched.
    pub works: Option<bool>,
}

pub struct Sampler {
    pub(super) sampling: Sampling,
    pub(super) random: fastrand::Rng,
    /// The sampled nodes on the current line: the ply, and each move so far with the node count at
    /// which it was picked.
    pub(super) open: Vec<(usize, Vec<(Pick, u64)>)>,
    pub decisions: Vec<Decision>,
}

impl Sampler {
    pub fn new(sampling: Sampling, random: fastrand::Rng) -> Self {
        Self { sampling, random, open: Vec::new(), decisions: Vec::new() }
    }

    /// One over the chance that a node of this `depth` is sampled.
    pub(super) fn weight(&self, depth: i32) -> f64 {
        let Sampling { min_depth, one_in, .. } = self.sampling;
        (f64::from(one_in) / 2f64.powi(depth - min_depth)).max(1.0)
    }

    #[cold]
    pub(super) fn selects(&mut self, node: &Node) -> bool {
        node.depth >= self.sampling.min_depth && self.random.f64() * self.weight(node.depth) < 1.0
    }

    #[cold]
    pub(super) fn record_pick(&mut self, node: &Node, pick: Option<Pick>, nodes: u64) {
        if let Some((_, picks)) = self.open.last_mut().filter(|(ply, _)| *ply == node.ply) {
            picks.extend(pick.map(|pick| (pick, nodes)));
        }
    }
}
