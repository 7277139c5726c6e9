//! The tactics that one move can start, in the order in which they are looked for.

use super::attack::Attack;
use super::{defenders, king, lines, targets};
use crate::review::reason::Reason;

/// A tactic must be one of the attacker's first so many moves.
pub const TACTIC_MOVES: usize = 3;

/// Each looks at the attacker's move at one ply.
const TACTICS: [fn(&Attack, usize) -> Option<Reason>; 9] = [
    king::back_rank_tactic,
    targets::fork,
    lines::discovered_attack,
    lines::skewer,
    lines::pin,
    lines::pinned_guard,
    defenders::removed,
    defenders::distracted,
    targets::trapped,
];

/// The nearest tactic among the attacker's first so many `moves`.
pub fn find(attack: &Attack, moves: usize) -> Option<Reason> {
    attack.plies(moves).find_map(|ply| TACTICS.iter().find_map(|find| find(attack, ply)))
}
