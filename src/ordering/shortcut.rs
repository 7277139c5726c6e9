//! In exact search a check comes first if the node can afford it, since it leaves few replies.

use cozy_chess::PieceMoves;

use super::node::{Aim, Node};
use crate::chess::{Checks, Move, MoveList};
use crate::work::{Halt, Meter};

/// In pawns. No exchange loses more.
const ANY_LOSS: i32 = -99;

/// The check among `groups` to try straight after the hash move.
#[inline]
pub fn find(node: &Node, groups: &[PieceMoves], meter: &mut Meter) -> Result<Option<Move>, Halt> {
    match node.aim {
        Aim::Material { enough: enough @ ..=0, .. } => best_check(node, groups, enough, meter),
        // It may cost anything, since the attacker must now meet it with a mate.
        Aim::Survive => best_check(node, groups, ANY_LOSS, meter),
        _ => Ok(None),
    }
}

/// A check that wins `enough` pawns by static exchange. If a pass will search the replies to it in
/// full, it is the one that leaves fewest.
#[inline(never)]
fn best_check(
    node: &Node,
    groups: &[PieceMoves],
    enough: i32,
    meter: &mut Meter,
) -> Result<Option<Move>, Halt> {
    let (position, checks) = (node.position, Checks::new(node.position));
    let any_will_do = node.aim == Aim::Survive || node.final_depth() == 1;
    let mut found = MoveList::new();
    for &group in groups {
        for mv in checks.among(group).filter(|&mv| position.see_ge(mv, enough)) {
            if any_will_do {
                return Ok(Some(mv));
            }
            found.push(mv);
        }
    }
    if found.len() <= 1 {
        return Ok(found.pop());
    }
    found.iter().try_for_each(|_| meter.probe())?;
    Ok(found.iter().copied().min_by_key(|&mv| position.after(mv).count_moves()))
}
