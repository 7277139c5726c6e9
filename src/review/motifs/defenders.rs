//! Tactics against a guard: it is taken, overloaded or driven away.

use cozy_chess::get_between_rays;

use super::reach;
use crate::chess::{Move, Square};
use crate::field::exchange::Exchange;
use crate::review::reason::{Motif, Reason, the};
use crate::review::refutation::Refutation;

/// The attacker's move after the one at `ply`, if it wins on a square that `guard` held until then.
fn blow(line: &Refutation, ply: usize, guard: Square) -> Option<Move> {
    let (first, blow) = (line.mv(ply)?, line.mv(ply + 2)?);
    let (before, now) = (line.position(ply), line.position(ply + 2));
    let net = now.gain(blow) - Exchange::after(now, blow).outcome();
    let was_on_offer = Exchange::on(before, blow.to).map_or(0, |it| it.outcome());
    let stood_there = before.piece_on(blow.to) == now.piece_on(blow.to);
    let wins = net > was_on_offer && line.pays(ply, ply + 2);
    let was_held = blow.to != first.to && reach(before, guard).has(blow.to) && stood_there;
    (was_held && (wins || line.position(ply + 3).is_checkmate())).then_some(blow)
}

pub fn removed(line: &Refutation, ply: usize) -> Option<Reason> {
    let (mv, position) = (line.capture(ply)?, line.position(ply));
    let wins_a_piece = |blow: &Move| position.non_pawns(!line.attacker).has(blow.to);
    let blow = blow(line, ply, mv.to).filter(|it| it.from != mv.to && wins_a_piece(it))?;
    let sentence =
        format!("{} takes {}, which guards {}", line.san(ply), the(position, mv.to), blow.to);
    let reason = Reason::new(Motif::RemovedDefender, sentence).duties([(mv.to, blow.to)]);
    Some(reason.threats([(mv.from, mv.to), (blow.from, blow.to)]).on([mv.to]))
}

/// A guard has to take or to get out of check, and leaves its post.
pub fn distracted(line: &Refutation, ply: usize) -> Option<Reason> {
    let (mv, reply) = (line.mv(ply)?, line.mv(ply + 1)?);
    let (position, guard) = (line.position(ply + 1), reply.from);
    let blow = blow(line, ply, guard)?;
    if blow.to == reply.to || reach(line.position(ply + 2), reply.to).has(blow.to) {
        return None;
    }
    let is_chased = position.in_check() && guard == position.king(position.turn());
    let is_skewer = get_between_rays(mv.to, blow.to).has(guard);
    let (piece, post) = (the(position, guard), blow.to);
    let reason = if reply.to == mv.to {
        let sentence = format!("{piece} is overloaded: it guards both {} and {post}", mv.to);
        Reason::new(Motif::Overloaded, sentence).duties([(guard, mv.to)])
    } else if is_chased && line.capture(ply + 2).is_some() && !is_skewer {
        let sentence = format!("{} drives {piece} from its guard of {post}", line.san(ply));
        Reason::new(Motif::Deflection, sentence)
    } else {
        return None;
    };
    Some(reason.duties([(guard, post)]).threats([(mv.from, mv.to), (blow.from, post)]).on([guard]))
}
