//! Forward pruning: the rules for not searching a node, or a move.

use super::candidate::Candidate;
use super::node_state::{Best, NodeState, Request};
use super::parameters as p;
use super::reductions::base_reduction;
use super::searcher::Searcher;
use super::window::Window;
use crate::ordering::Node;
use crate::search::Score;
use crate::work::Halt;

/// Near the horizon, a lead this large will not be lost in the plies left.
#[inline(always)]
pub fn reverse_futility(state: &NodeState, window: Window, depth: i32) -> Option<Score> {
    let estimate = state.eval?.estimate;
    let margin = p::reverse_futility_margin_per_ply() * (depth - state.improving as i32);
    let is_far_ahead =
        depth <= p::RFP_MAX_DEPTH && !window.beta.is_decisive() && estimate - margin >= window.beta;
    is_far_ahead.then(|| estimate.midway(window.beta))
}

/// The depth to search after a null move, if one is worth trying. With only pawns left zugzwang is
/// too common.
#[inline]
fn null_move_depth(node: &Node, state: &NodeState, window: Window) -> Option<i32> {
    let lead = state.eval?.estimate.centipawns() - window.beta.centipawns();
    let worth_trying = node.depth >= p::NULL_MOVE_MIN_DEPTH
        && lead >= 0
        && !window.beta.is_decisive()
        && node.recent[0].is_some()
        && !node.position.officers(node.position.turn()).is_empty();
    let reduction = p::NULL_MOVE_REDUCTION
        + node.depth / p::NULL_MOVE_DEPTH_DIVISOR
        + (lead / p::null_move_lead_divisor()).min(p::NULL_MOVE_LEAD_LIMIT);
    worth_trying.then_some(node.depth - reduction)
}

impl Searcher<'_> {
    /// If the side to move can pass and still fail high, a real move will very likely do so too.
    #[inline]
    pub fn null_move_pruning(
        &mut self,
        node: &Node,
        state: &NodeState,
        window: Window,
    ) -> Result<Option<Score>, Halt> {
        let ply = node.ply;
        let depth = null_move_depth(node, state, window);
        let allowed = depth.filter(|_| ply >= self.null_move_min_ply);
        let Some((depth, passed)) =
            allowed.and_then(|depth| Some((depth, node.position.after_pass()?)))
        else {
            return Ok(None);
        };
        self.tt.prefetch(passed.key());
        self.data.stack.enter(ply + 1, None, &passed);
        let request = Request { window, depth, ply, cut_node: false };
        let after_pass = Request { window: -window, ply: ply + 1, ..request };
        let score = -self.search::<false>(&passed, after_pass)?;
        if score < window.beta {
            return Ok(None);
        }
        if node.depth >= p::NULL_MOVE_VERIFY_DEPTH {
            let outer = std::mem::replace(&mut self.null_move_min_ply, ply + depth as usize);
            let proof = self.search::<false>(node.position, request);
            self.null_move_min_ply = outer;
            if proof? < window.beta {
                return Ok(None);
            }
        }
        // A win that follows a pass proves nothing.
        Ok(Some(if score.is_decisive() { window.beta } else { score }))
    }
}

pub enum Verdict {
    Search,
    Skip,
    /// Skip this move, which is taken to score at most this.
    Futile(Score),
    /// Skip this move and every quiet one after it.
    SkipQuiets,
}

impl Searcher<'_> {
    /// Nothing is skipped until some move has escaped a loss.
    #[inline(always)]
    pub fn prune_move(
        &self,
        candidate: &Candidate,
        node: &Node,
        state: &NodeState,
        best: &Best,
    ) -> Verdict {
        if !self.selective || best.score.is_loss() {
            Verdict::Search
        } else if late_move_pruning(candidate, node, state) {
            Verdict::SkipQuiets
        } else if let Some(bound) = futility_pruning(candidate, node, state, best) {
            Verdict::Futile(bound)
        } else if history_pruning(candidate, node) || see_pruning(candidate, node) {
            Verdict::Skip
        } else {
            Verdict::Search
        }
    }
}

/// Late move pruning (LMP).
#[inline]
fn late_move_pruning(candidate: &Candidate, node: &Node, state: &NodeState) -> bool {
    let limit = p::LMP_BASE_RANK + node.depth * node.depth;
    let by_prior = candidate.prior * p::lmp_by_prior() / p::PRIOR_SCALE;
    candidate.is_calm() && candidate.rank as i32 >= (limit >> !state.improving as i32) + by_prior
}

/// The most that a calm move can be hoped to score, if that is no more than alpha.
#[inline]
fn futility_pruning(
    candidate: &Candidate,
    node: &Node,
    state: &NodeState,
    best: &Best,
) -> Option<Score> {
    let depth = (node.depth - base_reduction(candidate, node) / p::PLY).max(0);
    let by_prior = candidate.prior * p::futility_by_prior() / p::PRIOR_SCALE;
    let margin = p::futility_margin() + p::futility_margin_per_ply() * depth + by_prior;
    let hope = state.eval?.corrected + margin.max(0);
    let is_futile =
        candidate.is_calm() && depth <= p::FUTILITY_MAX_DEPTH && hope <= best.window.alpha;
    is_futile.then_some(hope)
}

#[inline]
fn history_pruning(candidate: &Candidate, node: &Node) -> bool {
    candidate.is_calm()
        && node.depth <= p::HISTORY_PRUNING_MAX_DEPTH
        && candidate.prior < p::history_pruning_per_ply() * node.depth
}

#[inline]
fn see_pruning(candidate: &Candidate, node: &Node) -> bool {
    let per_ply = if candidate.is_calm() { p::QUIET_LOSS_PER_PLY } else { p::SHARP_LOSS_PER_PLY };
    node.depth <= p::SEE_PRUNING_MAX_DEPTH
        && !node.field.see_ge(candidate.mv, -per_ply * node.depth / 4)
}
