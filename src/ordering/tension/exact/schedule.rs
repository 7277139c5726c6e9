//! How much of `tension` a node pays for. The larger its subtree, the more it can afford.

use crate::ordering::tension::key;
use crate::ordering::{Aim, Node};

// The plies left from which the policy ranks a node, besides those that pay for the key.
const MATERIAL_DEPTH: i32 = 4;
const ATTACK_DEPTH: i32 = 3;
const DEFENCE_DEPTH: i32 = 4;
/// A cutoff in an early pass of exact search is the hash move of the later ones. So the policy
/// chooses it too, if the last pass will have this many plies left
const FINAL_DEPTH: i32 = 5;
/// and it takes no more than this many pawns.
const CUTOFF_REACH: i32 = 9;

#[inline]
pub fn uses_policy(node: &Node) -> bool {
    key::is_affordable(node)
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
