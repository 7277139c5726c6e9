//! Pieces that are simply won: loose, forked or trapped.

use super::attack::Attack;
use super::board::{arrows_to, at_stake, attackers, guards, mate_threat, reach, the, times, worth};
use super::material::HORIZON_PLIES;
use crate::chess::{Move, Piece, Square, pawn_value};
use crate::field::exchange::Exchange;
use crate::field::{Field, Rays};
use crate::review::reason::{Branch, Motif, Reason};

/// How many plies a loose or a trapped piece may take to fall.
const LOOSE_PLIES: usize = 4;
const TRAPPED_PLIES: usize = 9;

/// A piece can be won by the exchange on its square from the start, and the line wins it there.
pub fn loose_piece(attack: &Attack) -> Option<Reason> {
    let ply = attack.first();
    let position = attack.position(ply);
    let is_won = |&square: &Square| {
        let end = attack.fall_of(square, ply, LOOSE_PLIES);
        // A piece that is simply taken is the cause, even if the defender then gives up more.
        let is_taken = attack.line.victim(ply) == Some(square)
            && at_stake(position, square) >= pawn_value(Piece::Knight)
            && attack.other.survives(attack.line.square_at(square, ply, 0), 0, HORIZON_PLIES);
        is_taken
            || end.is_some_and(|end| attack.line.moves[end].to == square)
                && at_stake(position, square) > 0
    };
    let pieces = position.side(!attack.attacker).iter();
    let square = pieces.filter(is_won).max_by_key(|&square| at_stake(position, square))?;
    if ply == 1 && attack.line.moves[0].to == square && attack.line.gain(0) > 1 {
        // It has just taken a piece, so this is an exchange, and both sides of it should be told.
        return None;
    }
    let takes_now = attack.mv(ply)?.to == square;
    let exchange = Exchange::on(position, square)?.captures();
    let taker = if takes_now { attack.mv(ply)?.from } else { exchange.first()?.mv.from };

    let field = Field::new(position, Rays::Battery);
    let [attacks, defences] = [attack.attacker, !attack.attacker].map(|it| field.count(it, square));
    let victim = the(position, square);
    let counts = format!("attacked {} and defended {}", times(attacks), times(defences));
    let (motif, left, won) = if defences == 0 {
        let left = format!("undefended, attacked by {}", the(position, taker));
        (Motif::Hanging, left, format!("wins {victim}"))
    } else if worth(position, taker) < worth(position, square) {
        let left = format!("to be taken by {}", the(position, taker));
        (Motif::EnPrise, left, format!("takes {victim} with {}", the(position, taker)))
    } else if attacks > defences {
        (Motif::Outnumbered, counts.clone(), format!("takes {victim}: it is {counts}"))
    } else {
        return None;
    };
    let reason = match attack.branch {
        Branch::Refutation => attack.statement(motif, ply, format!("Leaves {victim} {left}")),
        Branch::Better if takes_now => attack.finding(motif, ply, &won),
        Branch::Better => return None,
    };
    let reason = reason.attacks(arrows_to(square, attackers(position, square)));
    Some(reason.guards(arrows_to(square, guards(position, square))).on([square]))
}

/// One piece attacks two that matter, or one while it threatens mate, and wins something by it.
pub fn fork(attack: &Attack, ply: usize) -> Option<Reason> {
    let (mv, reply, position) = (attack.mv(ply)?, attack.mv(ply + 1)?, attack.position(ply + 1));
    let matters = |&target: &Square| {
        let is_safe = !guards(position, mv.to).is_empty() || !reach(position, target).has(mv.to);
        worth(position, target) > worth(position, mv.to)
            || is_safe && at_stake(position, target) > 0
    };
    let enemies = reach(position, mv.to) & position.side(!attack.attacker);
    let mut targets: Vec<_> = enemies.iter().filter(matters).collect();
    targets.sort_by_key(|&target| -worth(position, target));
    let falls = |&target: &Square| {
        let is_by_the_fork = |end: usize| {
            if reply.to == mv.to {
                reply.from == target && worth(position, target) > worth(position, mv.to)
            } else {
                attack.line.moves[end].from == mv.to
            }
        };
        attack.fall_of(target, ply + 1, 3).is_some_and(is_by_the_fork)
    };
    let won = targets.iter().copied().find(falls)?;
    let is_pawn = |square| position.kind_on(square) == Piece::Pawn;
    let other = targets.iter().copied().find(|&it| it != won && (is_pawn(won) || !is_pawn(it)));
    let (does, squares) = if let Some(other) = other {
        let both =
            if worth(position, won) > worth(position, other) { [won, other] } else { [other, won] };
        (format!("forks {} and {}", the(position, both[0]), the(position, both[1])), both)
    } else {
        let (san, mate) = mate_threat(position).filter(|(_, mate)| mate.from == mv.to)?;
        (format!("attacks {} and threatens {san}", the(position, won)), [won, mate.to])
    };
    let arrows = squares.map(|square| (mv.to, square));
    Some(attack.finding(Motif::Fork, ply, &does).attacks(arrows).on(squares))
}

/// An attacked piece has no move that saves it, and falls.
pub fn trapped(attack: &Attack, ply: usize) -> Option<Reason> {
    let (mv, position) = (attack.mv(ply)?, attack.position(ply + 1));
    let is_trapped = |&square: &Square| {
        let mut moves = position.legal_moves();
        moves.retain(|mv| mv.from == square);
        let squares = reach(position, square) - position.side(!attack.attacker);
        let loses = |&mv: &Move| Exchange::after(position, mv).outcome() > position.gain(mv);
        !position.in_check()
            && moves.len() as u32 == squares.len()
            && at_stake(position, square) > 0
            && moves.iter().all(loses)
            && (reach(position, mv.to).has(square)
                || attack.fall_of(square, ply + 1, LOOSE_PLIES).is_some())
            && !attack.line.survives(square, ply + 1, ply + 1 + TRAPPED_PLIES)
            && attack.mv(ply + 1).is_some_and(|reply| reply.to != mv.to)
    };
    let square = position.non_pawns(!attack.attacker).iter().find(is_trapped)?;
    let piece = the(position, square);
    let is_hunter = reach(position, mv.to).has(square);
    let does = if is_hunter { format!("traps {piece}") } else { format!("leaves {piece} trapped") };
    let hunters = arrows_to(square, attackers(position, square));
    Some(attack.finding(Motif::Trapped, ply, &does).attacks(hunters).on([square]))
}
