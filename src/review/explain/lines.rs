//! Tactics along a rank, file or diagonal.

use cozy_chess::get_between_rays;

use super::attack::Attack;
use super::board::{at_stake, guards, reach, the, worth};
use crate::chess::{Piece, Position, Square};
use crate::field::exchange::ExchangeGraph;
use crate::review::reason::{Motif, Reason};

/// How many plies a pinned piece may take to fall.
const PIN_PLIES: usize = 5;

/// A move opens a line to the king or to another piece, and wins that piece or something else.
pub fn discovered_attack(attack: &Attack, ply: usize) -> Option<Reason> {
    let (mv, before, after) = (attack.mv(ply)?, attack.position(ply), attack.position(ply + 1));
    let sliders =
        (after.diagonal_sliders() | after.straight_sliders()) & after.side(attack.attacker);
    let opened = (sliders - mv.to.bitboard()).iter().flat_map(|slider| {
        let targets = (reach(after, slider) - reach(before, slider)) & after.side(!attack.attacker);
        targets.iter().map(move |target| (slider, target))
    });
    let is_used = |&(slider, target): &(Square, Square)| {
        let next = attack.capture(ply + 2).filter(|_| attack.wins(ply + 2));
        let takes_it = next.is_some_and(|next| (next.from, next.to) == (slider, target));
        let mover_wins = next.is_some_and(|next| next.from == mv.to)
            || attack.wins(ply) && !before.see_ge(mv, 1);
        let is_traded = attack.mv(ply + 1).is_some_and(|it| (it.from, it.to) == (target, slider));
        match after.kind_on(target) {
            Piece::King => mover_wins || next.is_some() || attack.pawns > 0 && before.gain(mv) > 0,
            Piece::Pawn => takes_it,
            _ => takes_it || mover_wins && (is_traded || at_stake(after, target) > 0),
        }
    };
    let (slider, target) = opened.filter(|_| !before.is_castling(mv)).find(is_used)?;
    let does = match after.kind_on(target) {
        Piece::King => format!("uncovers a check from {}", the(after, slider)),
        _ => format!("uncovers an attack by {} on {}", the(after, slider), the(after, target)),
    };
    Some(
        attack
            .finding(Motif::DiscoveredAttack, ply, &does)
            .attacks([(slider, target)])
            .on([target]),
    )
}

/// An attacked piece steps aside, and a lesser one behind it is taken.
pub fn skewer(attack: &Attack, ply: usize) -> Option<Reason> {
    let (mv, flight, capture) = (attack.mv(ply)?, attack.mv(ply + 1)?, attack.capture(ply + 2)?);
    let (position, front, back) = (attack.position(ply + 1), flight.from, capture.to);
    let is_skewer = capture.from == mv.to
        && get_between_rays(mv.to, back).has(front)
        && position.non_pawns(!attack.attacker).has(back)
        && flight.to != back
        && worth(position, front) >= worth(position, back)
        && attack.wins(ply + 2);
    is_skewer.then(|| {
        let does = format!("skewers {} and {}", the(position, front), the(position, back));
        attack.finding(Motif::Skewer, ply, &does).attacks([(mv.to, back)]).on([front, back])
    })
}

pub struct Pin {
    pub by: Square,
    pub piece: Square,
    pub to: Square,
}

/// The pins on the side to move, each to a piece that is worth more than the pinned one.
pub fn pins(position: &Position) -> Vec<Pin> {
    let (graph, occupied) = (ExchangeGraph::of(position), position.occupied());
    let mut pins = Vec::new();
    for piece in position.side(position.turn()) {
        for to in graph.pinned_to(piece) {
            let aimed = position.sliding_attackers(to, occupied - piece.bitboard());
            let mut pinners = (aimed & position.side(!position.turn())).iter();
            let by = pinners.find(|&by| get_between_rays(by, to).has(piece));
            let is_real = worth(position, to) > worth(position, piece);
            pins.extend(by.filter(|_| is_real).map(|by| Pin { by, piece, to }));
        }
    }
    pins
}

/// A pinned piece cannot take the piece that has just moved, or cannot get away.
pub fn pin(attack: &Attack, ply: usize) -> Option<Reason> {
    let (mv, position) = (attack.mv(ply)?, attack.position(ply + 1));
    pins(position).into_iter().find_map(|Pin { by, piece, to }| {
        let (pinned, shielded) = (the(position, piece), the(position, to));
        let is_along_the_pin = mv.to == by || get_between_rays(by, to).has(mv.to);
        let would_win_it = reach(position, piece).has(mv.to)
            && (worth(position, mv.to) > worth(position, piece)
                || guards(position, mv.to).is_empty());
        let is_spared = attack.mv(ply + 1).is_none_or(|reply| reply.to != mv.to);
        let profits = attack.wins(ply)
            || attack.capture(ply + 2).is_some_and(|it| it.from == mv.to) && attack.wins(ply + 2);
        // The piece falls where it stands, or it moves and what it shields falls.
        let falls_in_place = |square| {
            let end = attack.fall_of(square, ply + 1, PIN_PLIES);
            let is_cheaper = worth(position, by) < worth(position, square);
            end.map(|end| attack.line.moves[end].to)
                .is_some_and(|at| at == square || at == by && is_cheaper)
        };
        let is_lost = !position.in_check() && (falls_in_place(piece) || falls_in_place(to));

        let reason = if would_win_it && !is_along_the_pin && is_spared && profits {
            let does = match attack.line.victim(ply) {
                Some(victim) => format!("wins {}", the(attack.position(ply), victim)),
                None => "cannot be taken".into(),
            };
            let does = format!("{does}, as {pinned} is pinned to {shielded}");
            attack.finding(Motif::Pin, ply, &does).guards([(piece, mv.to)])
        } else if is_lost && mv.to == by && !reach(attack.position(ply), mv.from).has(piece) {
            attack.finding(Motif::Pin, ply, &format!("pins {pinned} to {shielded}"))
        } else {
            return piling_on(attack, ply, &Pin { by, piece, to }).filter(|_| is_lost);
        };
        Some(reason.attacks([(by, to)]).on([piece]))
    })
}

/// The move at `ply` attacks a pinned piece, perhaps from behind the pinner, and so threatens to win it.
pub fn piling_on(attack: &Attack, ply: usize, &Pin { by, piece, to }: &Pin) -> Option<Reason> {
    let (mv, position) = (attack.mv(ply)?, attack.position(ply + 1));
    let attacks = position.attackers(piece, position.occupied() - by.bitboard()).has(mv.to);
    (attacks && at_stake(position, piece) > 0).then(|| {
        let [pinned, shielded] = [piece, to].map(|it| the(position, it));
        let does = format!("attacks {pinned} while it is pinned to {shielded}");
        attack.finding(Motif::Pin, ply, &does).attacks([(mv.to, piece), (by, to)]).on([piece])
    })
}

/// A pinned piece takes back all the same, and what it shielded falls.
pub fn pinned_guard(attack: &Attack, ply: usize) -> Option<Reason> {
    let (mv, reply, blow) = (attack.mv(ply)?, attack.mv(ply + 1)?, attack.capture(ply + 2)?);
    let (position, guard) = (attack.position(ply + 1), reply.from);
    let is_pinned = reply.to == mv.to
        && get_between_rays(blow.from, blow.to).has(guard)
        && worth(position, blow.to) > worth(position, guard);
    (is_pinned && attack.wins(ply + 2)).then(|| {
        let [pinned, shielded] = [guard, blow.to].map(|it| the(position, it));
        let does = format!("wins material, as {pinned} is pinned to {shielded}");
        let reason = attack.finding(Motif::Pin, ply, &does).guards([(guard, mv.to)]);
        reason.attacks([(blow.from, blow.to)]).on([guard])
    })
}
