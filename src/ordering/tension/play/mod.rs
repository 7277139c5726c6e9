//! `tension` in play: the stages and histories of `threats`, with a trained policy in place of its masks.
//!
//! `inputs` reads a node into `terms`, and the `policy` turns those into each move's probability of
//! being the best. Its logarithm is added to the history score, both for the order and for the prior
//! that reductions and pruning read.
//!
//! The policy is this simple because none of these gives a measurable gain: more units, reading the net's
//! accumulator or the histories, scores from the exchange graph, scoring only the best few moves, and
//! training on longer searches, on its own searches or with weights by subtree size.

mod cache;
mod explain;
pub mod inputs;
pub mod policy;
pub mod terms;

use std::borrow::Cow;

use cozy_chess::PieceMoves;

use super::key::{self, FirstByKey};
use super::parts::Parts;
use crate::chess::{MAX_MOVES, Move, Piece};
use crate::ordering::parameters as p;
use crate::ordering::staged::Scorer;
use crate::ordering::threats::ThreatScorer;
use crate::ordering::{Node, ScoredMoves};
use crate::work::{Halt, Meter};
use cache::PolicyCache;
use explain::Explanation;
use inputs::{FieldDetail, Inputs};
use policy::{NAT, Policy, log_sum_exp};

const KEY_CACHE_ENTRIES: usize = 256;

pub struct PolicyScorer {
    policy: Cow<'static, Policy>,
    detail: FieldDetail,
    parts: Parts,
    first_by_key: FirstByKey<KEY_CACHE_ENTRIES>,
    cache: PolicyCache,
    /// For the nodes that cannot repay the policy.
    threats: ThreatScorer,
}

impl PolicyScorer {
    pub fn new(parts: Parts) -> Self {
        let detail = match parts {
            _ if parts.contains(Parts::COUNTS) => FieldDetail::Counts,
            _ if parts.contains(Parts::SAFETY) => FieldDetail::Masks,
            _ => FieldDetail::Neither,
        };
        // A policy that was trained without the field needs nothing else taken out.
        let whole = Policy::built_in(detail);
        let is_whole = parts == Parts::all() || detail != FieldDetail::Counts;
        let policy = if is_whole { Cow::Borrowed(whole) } else { Cow::Owned(whole.only(parts)) };
        let (has_masks, has_shortcut) =
            (parts.contains(Parts::HORIZON), parts.contains(Parts::SHORTCUT));
        let threats = ThreatScorer { has_masks, has_shortcut };
        Self {
            policy,
            detail,
            parts,
            first_by_key: FirstByKey::default(),
            cache: PolicyCache::default(),
            threats,
        }
    }

    /// A node in check has few moves, and no field at hand.
    #[inline]
    fn uses_policy(&self, node: &Node) -> bool {
        let is_worth_it = node.depth >= p::policy_min_depth()
            && node.margin > -p::policy_futility_margin() * node.depth
            && !node.position.in_check();
        node.is_play()
            && self.parts.contains(Parts::POLICY)
            && (is_worth_it || key::is_affordable(node))
    }

    fn explanation(&self, node: &Node, mv: Move) -> Option<Explanation> {
        let inputs = Inputs::new(node, self.detail);
        self.uses_policy(node).then(|| Explanation::new(&self.policy, &inputs, node, mv))
    }
}

/// Turns logits into log probabilities.
#[inline]
fn normalise(logits: &mut [i32]) {
    /// They stop here, which keeps the products within range.
    const FLOOR: i32 = -16 * NAT;
    let total = log_sum_exp(logits);
    for logit in logits {
        *logit = (*logit - total).max(FLOOR);
    }
}

#[inline]
fn to_bonuses(log_probabilities: &mut [i32]) {
    let neutral = p::policy_neutral() * NAT / 16;
    for value in log_probabilities {
        *value = ((*value + neutral) * p::policy_per_nat()) >> NAT.ilog2();
    }
}

impl Scorer for PolicyScorer {
    #[inline]
    fn start(&mut self, node: &Node) {
        self.first_by_key.enter(node);
        if node.depth >= p::policy_min_depth() {
            self.cache.prefetch(node.position.key());
        }
    }

    fn clear(&mut self) {
        self.cache.clear();
        self.first_by_key.clear();
    }

    #[inline]
    fn shortcut(
        &self,
        node: &Node,
        groups: &[PieceMoves],
        meter: &mut Meter,
    ) -> Result<Option<Move>, Halt> {
        self.threats.shortcut(node, groups, meter)
    }

    #[inline]
    fn adjust_captures(&self, node: &Node, captures: &mut ScoredMoves) {
        if key::is_affordable(node) && captures.moves().len() > 1 && self.uses_policy(node) {
            let logits = &mut [0; MAX_MOVES][..captures.moves().len()];
            self.policy.logits::<true>(&Inputs::new(node, self.detail), captures.moves(), logits);
            normalise(logits);
            to_bonuses(logits);
            captures.add(logits);
        }
    }

    #[inline]
    fn tries_killers(&self, node: &Node) -> bool {
        !self.uses_policy(node)
    }

    #[inline(never)]
    fn score_quiets(
        &mut self,
        node: &Node,
        moves: &[(Piece, Move)],
        bonuses: &mut [i32],
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        if !self.uses_policy(node) {
            return self.threats.score_quiets(node, moves, bonuses, meter);
        }
        let key = node.position.key();
        // The root is ranked afresh, so that the order shown for a position is not rounded.
        if node.ply == 0 || !self.cache.load(key, bonuses) {
            self.policy.logits::<false>(&Inputs::new(node, self.detail), moves, bonuses);
            normalise(bonuses);
            self.cache.store(key, bonuses);
        }
        to_bonuses(bonuses);
        if self.parts.contains(Parts::KEY) && key::is_affordable(node) {
            self.first_by_key.promote(node, moves, bonuses, p::policy_key_bonus(), meter)?;
        }
        Ok(())
    }

    #[inline]
    fn prior(&self, node: &Node, history: i32, bonus: i32) -> i32 {
        if !self.uses_policy(node) {
            return self.threats.prior(node, history, bonus);
        }
        let limit = p::POLICY_PRIOR_NATS * p::policy_per_nat();
        let bonus = bonus.clamp(-limit, limit);
        let weighed = p::policy_prior_history() * history + p::policy_prior_bonus() * bonus;
        (weighed >> p::WEIGHT_BITS) + p::policy_prior_offset()
    }

    fn probability(&self, node: &Node, mv: Move) -> Option<f64> {
        Some(self.explanation(node, mv)?.probability)
    }

    fn remarks(&self, node: &Node, mv: Move) -> Vec<String> {
        let Some(explanation) = self.explanation(node, mv) else {
            return self.threats.remarks(node, mv);
        };
        let is_promoted = self.first_by_key.choice(node) == Some(mv);
        explanation.remarks().chain(is_promoted.then(|| "promoted by the C5 key".into())).collect()
    }
}
