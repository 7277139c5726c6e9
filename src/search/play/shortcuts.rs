//! The rules for settling a whole node cheaply, or for changing its depth.

use super::alpha_beta::{Question, Situation};
use super::parameters as p;
use super::searcher::Searcher;
use super::window::Window;
use crate::ordering::Node;
use crate::search::Score;
use crate::search::table::{Bound, Entry};
use crate::work::Halt;

/// What a search without the hash move has shown.
pub enum Singularity {
    /// Another move reaches beta too, so one of them will very likely hold at full depth.
    ManyCutoffs(Score),
    /// The plies that the hash move gains for standing out, or loses for not doing so.
    Extension(i32),
}

/// Near the horizon, a lead this large will not be lost in the plies left.
#[inline(always)]
pub fn reverse_futility(situation: &Situation, window: Window, depth: i32) -> Option<Score> {
    let estimate = situation.standing?.estimate;
    let margin = p::reverse_futility_margin_per_ply() * (depth - situation.is_improving as i32);
    let is_far_ahead = depth <= p::REVERSE_FUTILITY_MAX_DEPTH
        && !window.beta.is_decisive()
        && estimate - margin >= window.beta;
    is_far_ahead.then(|| estimate.midway(window.beta))
}

/// A node that should have a hash move and has none will be badly ordered, so it is searched less
/// deeply now and finds one for next time.
#[inline]
pub fn iterative_reduction(node: &Node, situation: &Situation) -> i32 {
    let matters = node.is_pv || situation.expects_cutoff;
    (matters && node.tt_move.is_none() && node.depth >= p::ITERATIVE_REDUCTION_MIN_DEPTH) as i32
}

/// The depth to search after a null move, if one is worth trying. With only pawns left zugzwang is
/// too common.
#[inline]
fn null_move_depth(node: &Node, situation: &Situation, window: Window) -> Option<i32> {
    let lead = situation.standing?.estimate.centipawns() - window.beta.centipawns();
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
    pub fn null_move_cutoff(
        &mut self,
        node: &Node,
        situation: &Situation,
        window: Window,
    ) -> Result<Option<Score>, Halt> {
        let ply = node.ply;
        let depth = null_move_depth(node, situation, window);
        let allowed = depth.filter(|_| ply >= self.null_move_min_ply);
        let Some((depth, passed)) =
            allowed.and_then(|depth| Some((depth, node.position.after_pass()?)))
        else {
            return Ok(None);
        };
        self.table.prefetch(passed.key());
        self.memory.path.enter(ply + 1, None, &passed);
        let question = Question { window, depth, ply, expects_cutoff: false };
        let after_pass = Question { window: -window, ply: ply + 1, ..question };
        let score = -self.search::<false>(&passed, after_pass)?;
        if score < window.beta {
            return Ok(None);
        }
        if node.depth >= p::NULL_MOVE_VERIFY_DEPTH {
            let outer = std::mem::replace(&mut self.null_move_min_ply, ply + depth as usize);
            let proof = self.search::<false>(node.position, question);
            self.null_move_min_ply = outer;
            if proof? < window.beta {
                return Ok(None);
            }
        }
        // A win that follows a pass proves nothing.
        Ok(Some(if score.is_decisive() { window.beta } else { score }))
    }

    #[inline]
    pub fn may_extend(&self, node: &Node) -> bool {
        node.ply < p::EXTENSION_REACH * self.root_depth as usize
    }

    /// Searches the other moves at half depth, against a bar a little below the hash move's score.
    #[inline]
    pub fn singularity(
        &mut self,
        node: &mut Node,
        situation: &Situation,
        entry: Option<Entry>,
        window: Window,
    ) -> Result<Singularity, Halt> {
        let (depth, is_pv) = (node.depth, node.is_pv);
        let is_trusted = |entry: &Entry| {
            depth >= p::SINGULAR_MIN_DEPTH
                && entry.depth >= depth - p::SINGULAR_DEPTH_SLACK
                && entry.bound != Bound::Upper
                && !entry.score.is_decisive()
                && self.may_extend(node)
                && node.hash_move().is_some()
        };
        let Some(entry) = entry.filter(is_trusted) else { return Ok(Singularity::Extension(0)) };
        let bar = entry.score - p::SINGULAR_MARGIN_PER_PLY * depth;
        let without = Situation { excluded: node.tt_move, ..*situation };
        // The node is borrowed rather than copied, so that its field is still built only once.
        (node.depth, node.is_pv) = ((depth - 1) / 2, false);
        let others = self.search_moves::<false>(node, &without, Window::just_above(bar - 1))?.score;
        (node.depth, node.is_pv) = (depth, is_pv);
        Ok(if others < bar {
            Singularity::Extension(
                1 + (!is_pv && others < bar - p::double_extension_margin()) as i32,
            )
        } else if !is_pv && bar >= window.beta {
            Singularity::ManyCutoffs(bar)
        } else {
            Singularity::Extension(
                -((entry.score >= window.beta || situation.expects_cutoff) as i32),
            )
        })
    }
}
