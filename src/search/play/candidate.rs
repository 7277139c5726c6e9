//! The rules for searching one move more deeply, less deeply, or not at all.

use super::alpha_beta::Situation;
use super::parameters as p;
use super::searcher::{Best, Searcher};
use crate::chess::{Checks, Move};
use crate::ordering::{Node, Pick};

/// A move that the ordering has offered.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub mv: Move,
    /// Its place in the order, from zero.
    pub rank: usize,
    is_quiet: bool,
    gives_check: bool,
    history: i32,
}

pub enum Verdict {
    Search,
    Skip,
    /// Skip this move and every quiet one after it.
    SkipQuiets,
}

impl Searcher<'_> {
    /// Nothing is skipped until some move has escaped a loss.
    #[inline(always)]
    pub fn judge(
        &self,
        candidate: &Candidate,
        node: &Node,
        situation: &Situation,
        best: &Best,
    ) -> Verdict {
        if !self.selective || best.score.is_loss() {
            Verdict::Search
        } else if candidate.is_too_late(node, situation) {
            Verdict::SkipQuiets
        } else if candidate.is_futile(node, situation, best)
            || candidate.has_failed_too_often(node)
            || candidate.loses_too_much(node)
        {
            Verdict::Skip
        } else {
            Verdict::Search
        }
    }
}

impl Candidate {
    #[inline(always)]
    pub fn new(node: &Node, checks: &Checks, pick: Pick, rank: usize) -> Self {
        let Pick { mv, prior: history } = pick;
        let (piece, is_quiet) = (node.position.mover(mv), node.position.is_quiet(mv));
        Self { mv, rank, is_quiet, gives_check: checks.gives_check(piece, mv), history }
    }

    #[inline]
    fn is_calm(&self) -> bool {
        self.is_quiet && !self.gives_check
    }

    #[inline]
    fn is_too_late(&self, node: &Node, situation: &Situation) -> bool {
        let limit = p::LATE_PRUNING_BASE_RANK + node.depth * node.depth;
        self.is_calm() && self.rank as i32 >= limit >> !situation.is_improving as i32
    }

    /// Whether alpha is out of reach for a calm move.
    #[inline]
    fn is_futile(&self, node: &Node, situation: &Situation, best: &Best) -> bool {
        let Some(standing) = situation.standing else { return false };
        let depth = (node.depth - self.lateness(node) / p::PLY).max(0);
        let margin = p::futility_margin() + p::futility_margin_per_ply() * depth;
        self.is_calm()
            && depth <= p::FUTILITY_MAX_DEPTH
            && standing.corrected + margin <= best.window.alpha
    }

    #[inline]
    fn has_failed_too_often(&self, node: &Node) -> bool {
        self.is_calm()
            && node.depth <= p::HISTORY_PRUNING_MAX_DEPTH
            && self.history < p::history_pruning_per_ply() * node.depth
    }

    #[inline]
    fn loses_too_much(&self, node: &Node) -> bool {
        let per_ply = if self.is_calm() { p::QUIET_LOSS_PER_PLY } else { p::SHARP_LOSS_PER_PLY };
        node.depth <= p::EXCHANGE_PRUNING_MAX_DEPTH
            && !node.field.see_ge(self.mv, -per_ply * node.depth / 4)
    }

    /// A singular hash move gains depth, and a check that gives nothing away costs none.
    #[inline]
    pub fn extension(&self, node: &Node, situation: &Situation) -> i32 {
        if situation.hash_extension != 0 && node.tt_move == Some(self.mv) {
            return situation.hash_extension;
        }
        (self.gives_check && (node.depth == 1 || node.field.see_ge(self.mv, 0))) as i32
    }

    /// Late move reduction: the plies to take off the first look at this move.
    #[inline]
    pub fn reduction(&self, node: &Node, situation: &Situation) -> i32 {
        if node.depth < p::REDUCTION_MIN_DEPTH || self.rank < p::REDUCTION_MIN_RANK {
            return 0;
        }
        let parts = self.lateness(node) - self.history / p::reduction_history_divisor()
            + p::reduction_if_noisy() * !self.is_quiet as i32
            + p::reduction_if_check() * self.gives_check as i32
            + p::reduction_if_principal() * situation.is_principal as i32
            + p::reduction_if_worsening() * !situation.is_improving as i32
            + p::reduction_if_cutoff_expected() * situation.expects_cutoff as i32;
        parts.max(0) / p::PLY
    }

    /// The reduction that depth and rank alone would give, in parts of a ply.
    #[inline]
    fn lateness(&self, node: &Node) -> i32 {
        let growth = log2_sixteenths(node.depth as u32) * log2_sixteenths(self.rank as u32 + 1);
        p::reduction_base() + p::reduction_scale() * growth / (16 * 16)
    }
}

/// Sixteen times the logarithm, linear between powers of two. Integers give the same search on every
/// machine, which floating-point logarithms need not.
#[inline]
fn log2_sixteenths(value: u32) -> i32 {
    let whole = value.ilog2();
    (16 * whole + ((value << 4) >> whole) - 16) as i32
}
