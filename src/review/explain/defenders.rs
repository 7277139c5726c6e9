//! Tactics against a guard: it is taken, overloaded or driven away.

use cozy_chess::get_between_rays;

use super::attack::Attack;
use super::board::{at_stake, reach, the};
use crate::chess::{Move, Square};
use crate::field::exchange::Exchange;
use crate::review::reason::{Motif, Reason};

/// The attacker's move after the one at `ply`, if it wins on a square that `guard` held until then.
fn blow(attack: &Attack, ply: usize, guard: Square) -> Option<Move> {
    let (first, blow) = (attack.mv(ply)?, attack.mv(ply + 2)?);
    let (before, now) = (attack.position(ply), attack.position(ply + 2));
    let net = now.gain(blow) - Exchange::after(now, blow).outcome();
    let stood_there = before.piece_on(blow.to) == now.piece_on(blow.to);
    let wins = net > at_stake(before, blow.to) && attack.wins(ply + 2);
    let was_held = blow.to != first.to && reach(before, guard).has(blow.to) && stood_there;
    (was_held && (wins || attack.position(ply + 3).is_checkmate())).then_some(blow)
}

/// What the guard was needed for.
fn post(attack: &Attack, ply: usize, blow: Move) -> String {
    let position = attack.position(ply);
    if position.occupied().has(blow.to) { the(position, blow.to) } else { blow.to.to_string() }
}

pub fn removed(attack: &Attack, ply: usize) -> Option<Reason> {
    let (mv, position) = (attack.mv(ply)?, attack.position(ply));
    let guard = attack.line.victim(ply)?;
    let blow = blow(attack, ply, guard).filter(|blow| blow.from != mv.to)?;
    if !attack.line.is_recaptured(ply) && attack.line.gain(ply) > attack.line.gain(ply + 2) {
        // The guard is itself the greater prize.
        return None;
    }
    let does = format!("takes {}, a guard of {}", the(position, guard), post(attack, ply, blow));
    let reason = attack.finding(Motif::RemovedDefender, ply, &does).guards([(guard, blow.to)]);
    Some(reason.attacks([(blow.from, blow.to)]).on([guard]))
}

/// A guard has to take or to get out of check, and leaves its post.
pub fn distracted(attack: &Attack, ply: usize) -> Option<Reason> {
    let (mv, reply) = (attack.mv(ply)?, attack.mv(ply + 1)?);
    let (position, guard) = (attack.position(ply + 1), reply.from);
    let blow = blow(attack, ply, guard)?;
    if blow.to == reply.to || reach(attack.position(ply + 2), reply.to).has(blow.to) {
        return None;
    }
    let (piece, post) = (the(position, guard), post(attack, ply, blow));
    let is_chased = reach(position, mv.to).has(guard) && attack.capture(ply + 2).is_some();
    let is_skewer = get_between_rays(mv.to, blow.to).has(guard);
    let reason = if reply.to == mv.to {
        let does = format!("overloads {piece}: it guards both {} and {post}", mv.to);
        attack.finding(Motif::Overloaded, ply, &does).guards([(guard, mv.to)])
    } else if is_chased && !is_skewer {
        attack.finding(Motif::Deflection, ply, &format!("drives {piece} from its guard of {post}"))
    } else {
        return None;
    };
    Some(reason.guards([(guard, blow.to)]).attacks([(blow.from, blow.to)]).on([guard]))
}
