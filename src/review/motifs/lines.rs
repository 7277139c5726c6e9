//! Tactics along a rank, file or diagonal.

use cozy_chess::get_between_rays;

use super::{guards, reach, worth};
use crate::chess::{Piece, Position, Square};
use crate::field::exchange::{Exchange, ExchangeGraph};
use crate::review::reason::{Motif, Reason, the};
use crate::review::refutation::Refutation;

/// A move opens a line to the king, or to a piece that is then taken.
pub fn discovered_attack(line: &Refutation, ply: usize) -> Option<Reason> {
    let (mv, before, after) = (line.mv(ply)?, line.position(ply), line.position(ply + 1));
    let sliders = (after.diagonal_sliders() | after.straight_sliders()) & after.side(line.attacker);
    let opened = (sliders - mv.to.bitboard()).iter().flat_map(|slider| {
        let targets = (reach(after, slider) - reach(before, slider)) & after.side(!line.attacker);
        targets.iter().map(move |target| (slider, target))
    });
    let is_used = |&(slider, target): &(Square, Square)| {
        let next = line.capture(ply + 2).filter(|_| line.pays(ply, ply + 2));
        let takes_it = next.is_some_and(|next| (next.from, next.to) == (slider, target));
        let is_traded = line.mv(ply + 1).is_some_and(|it| (it.from, it.to) == (target, slider))
            && next.is_some_and(|next| next.to == slider);
        let mover_wins = next.is_some_and(|next| next.from == mv.to)
            || (line.capture(ply).is_some() && line.pays(ply, ply));
        match after.kind_on(target) {
            Piece::King => line.mates() || mover_wins || next.is_some(),
            Piece::Pawn => false,
            _ => takes_it || (is_traded && line.capture(ply).is_some()),
        }
    };
    let (slider, target) = opened.filter(|_| !before.is_castling(mv)).find(is_used)?;
    let (san, attacker) = (line.san(ply), the(after, slider));
    let sentence = match after.kind_on(target) {
        Piece::King => format!("{san} uncovers a check from {attacker}"),
        _ => format!("{san} uncovers an attack by {attacker} on {}", the(after, target)),
    };
    let reason = Reason::new(Motif::DiscoveredAttack, sentence);
    Some(reason.threats([(mv.from, mv.to), (slider, target)]).on([target]))
}

/// An attacked piece steps aside, and a lesser one behind it is taken.
pub fn skewer(line: &Refutation, ply: usize) -> Option<Reason> {
    let (mv, flight, capture) = (line.mv(ply)?, line.mv(ply + 1)?, line.capture(ply + 2)?);
    let (position, front, back) = (line.position(ply + 1), flight.from, capture.to);
    let is_skewer = capture.from == mv.to
        && get_between_rays(mv.to, back).has(front)
        && position.non_pawns(!line.attacker).has(back)
        && worth(position, front) > worth(position, back)
        && line.pays(ply, ply + 2);
    is_skewer.then(|| {
        let pieces = [front, back].map(|square| the(position, square)).join(" and ");
        let reason = Reason::new(Motif::Skewer, format!("{} skewers {pieces}", line.san(ply)));
        reason.threats([(mv.from, mv.to), (mv.to, back)]).on([front, back])
    })
}

struct Pin {
    by: Square,
    piece: Square,
    to: Square,
}

/// The pins on the side to move, each to a piece that is worth more than the pinned one.
fn pins(position: &Position) -> Vec<Pin> {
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
pub fn pin(line: &Refutation, ply: usize) -> Option<Reason> {
    let (mv, position) = (line.mv(ply)?, line.position(ply + 1));
    let san = line.san(ply);
    pins(position).into_iter().find_map(|Pin { by, piece, to }| {
        let (pinned, shielded) = (the(position, piece), the(position, to));
        let is_along_the_pin = mv.to == by || get_between_rays(by, to).has(mv.to);
        let would_win_it = reach(position, piece).has(mv.to)
            && (worth(position, mv.to) > worth(position, piece)
                || guards(position, mv.to).is_empty());
        let is_spared = line.mv(ply + 1).is_none_or(|reply| reply.to != mv.to);
        let profits = line.line.is_forcing(ply) && line.pays(ply, ply)
            || line.capture(ply + 2).is_some_and(|it| it.from == mv.to) && line.pays(ply, ply + 2);
        let is_attacked = mv.to == by || reach(position, mv.to).has(piece);
        // Only a pin to the king is sure to hold for a move more.
        let patience = if position.kind_on(to) == Piece::King { 3 } else { 1 };
        let stays = line.mv(ply + 1).is_some_and(|it| it.from != piece || it.to == by);
        let is_lost = stays
            && Exchange::on(position, piece).is_some_and(|it| it.outcome() > 0)
            && line.fall_of(piece, ply + 1, patience).is_some_and(|end| line.pays(ply + 1, end));

        let reason = if would_win_it && !is_along_the_pin && is_spared && profits {
            let sentence = format!("{pinned} is pinned to {shielded}, and cannot answer {san}");
            Reason::new(Motif::Pin, sentence).duties([(piece, mv.to)])
        } else if is_attacked && is_lost && !position.in_check() && worth(position, piece) > 1 {
            Reason::new(Motif::Pin, format!("{san} wins {pinned}, which is pinned to {shielded}"))
        } else {
            return None;
        };
        Some(reason.threats([(mv.from, mv.to), (by, to)]).on([piece]))
    })
}
