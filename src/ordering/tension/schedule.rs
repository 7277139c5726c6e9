//! How much of `tension` a node pays for. The larger its subtree, the more it can afford.

use super::batch::Batch;
use super::parts::Parts;
use crate::ordering::{Aim, Node};

// The plies left from which the policy ranks a node of an exact search. In play it ranks only the
// nodes that pay for the key: at the others it gains at few nodes, but nothing on the clock.
const MATERIAL_DEPTH: i32 = 3;
const ATTACK_DEPTH: i32 = 3;
const DEFENCE_DEPTH: i32 = 4;
/// A cutoff in an early pass of exact search is the hash move of the later ones. So the policy
/// chooses it too, if the last pass will have this many plies left
const FINAL_DEPTH: i32 = 4;
/// and it takes no more than this many pawns.
const CUTOFF_REACH: i32 = 9;

/// The plies left from which a principal-variation node pays for the C5 key. The root always does.
const KEY_DEPTH: i32 = 6;

#[inline]
fn affords_key(node: &Node) -> bool {
    node.ply == 0 || (node.is_pv && node.depth >= KEY_DEPTH)
}

#[inline]
pub fn uses_policy(node: &Node) -> bool {
    affords_key(node)
        || match node.aim {
            Aim::Value => false,
            Aim::Material { enough, .. } => {
                node.depth >= MATERIAL_DEPTH
                    || (enough <= CUTOFF_REACH && node.final_depth() >= FINAL_DEPTH)
            }
            Aim::Mate | Aim::MateNow => node.depth >= ATTACK_DEPTH,
            Aim::Survive => node.depth >= DEFENCE_DEPTH,
        }
}

/// The parts that the policy reads for a batch of the node's moves.
#[inline]
pub fn reading(node: &Node, batch: Batch) -> Parts {
    let is_play = node.aim == Aim::Value;
    Parts::SAFETY
        | Parts::THREATS
        | Parts::KING
        | Parts::HISTORY
        | Parts::WINDOW
        | Parts::SQUARES.when(is_play)
        | Parts::REPLIES.when(!is_play)
        | Parts::KEY.when(affords_key(node) && batch.is_last())
}
