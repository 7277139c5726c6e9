//! The rules for searching a node or a move less deeply, more deeply, or not at all.

use super::parameters as p;
use super::searcher::Best;
use super::window::Window;
use crate::chess::{Checks, Move};
use crate::ordering::Node;
use crate::search::Score;

/// Reverse futility: near the horizon, a lead this large will not be lost in the plies left.
#[inline]
pub fn is_far_ahead(standing: Score, window: Window, depth: i32) -> bool {
    depth <= p::REVERSE_FUTILITY_MAX_DEPTH
        && !window.beta.is_mate()
        && standing - p::REVERSE_FUTILITY_MARGIN_PER_PLY * depth >= window.beta
}

/// The depth to search after a null move, if one is worth trying. With only pawns left zugzwang is
/// too common.
#[inline]
pub fn null_move_depth(node: &Node, standing: Score, window: Window) -> Option<i32> {
    let worth_trying = node.depth >= p::NULL_MOVE_MIN_DEPTH
        && standing >= window.beta
        && !window.beta.is_mate()
        && node.recent[0].is_some()
        && !node.position.officers(node.position.turn()).is_empty();
    let reduction = p::NULL_MOVE_REDUCTION + node.depth / p::NULL_MOVE_DEPTH_DIVISOR;
    worth_trying.then_some(node.depth - 1 - reduction)
}

#[inline]
pub fn null_move_needs_proof(node: &Node) -> bool {
    node.depth >= p::NULL_MOVE_VERIFY_DEPTH
}

/// A move that the ordering has offered.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub mv: Move,
    /// Its place in the order, from zero.
    pub rank: usize,
    pub is_quiet: bool,
    gives_check: bool,
    /// The depth to search below it, before any reduction.
    pub depth: i32,
}

impl Candidate {
    #[inline]
    pub fn new(node: &Node, checks: &Checks, mv: Move, rank: usize) -> Self {
        let position = node.position;
        let gives_check = checks.gives_check(position.mover(mv), mv);
        // A check costs no depth, unless it gives material away far from the horizon.
        let extended = gives_check && (node.depth == 1 || position.exchange_reaches(mv, 0));
        let depth = node.depth - 1 + extended as i32;
        Self { mv, rank, is_quiet: position.is_quiet(mv), gives_check, depth }
    }

    /// Whether to skip a quiet move near the horizon, because it is late or alpha is out of reach.
    /// Nothing is skipped until some move escapes mate.
    #[inline]
    pub fn is_hopeless(&self, node: &Node, standing: Option<Score>, best: &Best) -> bool {
        let Some(standing) = standing else { return false };
        let depth = node.depth;
        let late = depth <= p::LATE_PRUNING_MAX_DEPTH
            && self.rank as i32 >= p::LATE_PRUNING_BASE_RANK + depth * depth;
        let futile = depth <= p::FUTILITY_MAX_DEPTH
            && standing + p::FUTILITY_MARGIN + p::FUTILITY_MARGIN_PER_PLY * depth
                <= best.window.alpha
            && !best.window.alpha.is_mate();
        (late || futile) && self.is_quiet && !self.gives_check && !best.score.is_loss()
    }

    /// Late move reduction: the plies to take off the first look at a late quiet move.
    #[inline]
    pub fn reduction(&self, node: &Node) -> i32 {
        if node.depth < p::REDUCTION_MIN_DEPTH
            || self.rank < p::REDUCTION_MIN_RANK
            || !self.is_quiet
        {
            return 0;
        }
        let growth = log2_sixteenths(node.depth as u32) * log2_sixteenths(self.rank as u32);
        let plies = (p::REDUCTION_BASE + p::REDUCTION_SCALE * growth / (16 * 16)) / 256;
        let is_sharp = self.gives_check || node.position.in_check();
        (plies - node.is_pv as i32 - is_sharp as i32).clamp(0, self.depth - 1)
    }
}

/// Sixteen times the logarithm, linear between powers of two. Integers give the same search on every
/// machine, which floating-point logarithms need not.
#[inline]
fn log2_sixteenths(value: u32) -> i32 {
    let whole = value.ilog2();
    (16 * whole + ((value << 4) >> whole) - 16) as i32
}
