//! Pieces that are simply won: loose, forked or trapped.

use super::{guards, reach, worth};
use crate::chess::{BitBoard, Move, Piece, Square, piece_name};
use crate::field::exchange::Exchange;
use crate::field::{Field, Rays};
use crate::review::reason::{Motif, Reason, the, times};
use crate::review::refutation::Refutation;

/// The refutation begins by taking something that the exchange on its square does not hold.
pub fn loose_piece(line: &Refutation, ply: usize) -> Option<Reason> {
    let Move { from, to, .. } = line.capture(ply).filter(|_| ply == 0)?;
    let position = line.position(ply);
    let won = Exchange::on(position, to)?.outcome();
    let is_pawn = position.kind_on(to) == Piece::Pawn;
    let material = position.material(line.attacker);
    // If most of it is taken back at once, this is a trade, and the loss lies elsewhere.
    let is_kept = material + won > line.par && 2 * (line.line.settled_material(1) - material) > won;
    let is_a_gain = won > 0 && (is_kept || line.mates());
    // A pawn that falls on the way to more is not the point.
    let is_the_point = !is_pawn || (!line.mates() && line.line.settled_material(3) <= line.par + 2);
    if !(is_a_gain && is_the_point && line.pays(ply, ply)) {
        return None;
    }
    let field = Field::new(position, Rays::Battery);
    let [attacks, defences] = [line.attacker, !line.attacker].map(|side| field.count(side, to));
    let victim = the(position, to);
    let reason = if defences == 0 {
        let motif = if is_pawn { Motif::Outnumbered } else { Motif::Hanging };
        Reason::new(motif, format!("Leaves {victim} attacked and undefended"))
    } else if worth(position, from) < worth(position, to) {
        let taker = piece_name(position.kind_on(from));
        Reason::new(Motif::EnPrise, format!("Leaves {victim} to be taken by a {taker}"))
    } else if attacks > defences {
        let (attacks, defences) = (times(attacks), times(defences));
        let sentence = format!("Leaves {victim} attacked {attacks} and defended {defences}");
        Reason::new(Motif::Outnumbered, sentence)
    } else {
        return None;
    };
    let takers = position.attackers(to, position.occupied()) & position.side(line.attacker);
    let arrows = |pieces: BitBoard| pieces.iter().map(move |from| (from, to));
    Some(reason.threats(arrows(takers)).duties(arrows(guards(position, to))).on([to]))
}

/// One piece attacks two that matter, and takes one of them.
pub fn fork(line: &Refutation, ply: usize) -> Option<Reason> {
    let (mv, position) = (line.mv(ply)?, line.position(ply + 1));
    let is_guarded = !guards(position, mv.to).is_empty();
    let matters = |&target: &Square| {
        worth(position, target) > worth(position, mv.to)
            || (guards(position, target).is_empty()
                && (is_guarded || !reach(position, target).has(mv.to)))
    };
    let enemies = position.side(!line.attacker) - position.pieces(Piece::Pawn);
    let mut targets: Vec<_> = (reach(position, mv.to) & enemies).iter().filter(matters).collect();
    targets.sort_by_key(|&target| -worth(position, target));
    let falls = |&target: &Square| {
        let end = line.fall_of(target, ply + 1, 3)?;
        let reply = line.mv(ply + 1)?;
        let is_by_the_fork =
            if reply.to == mv.to { reply.from == target } else { line.mv(end)?.from == mv.to };
        (is_by_the_fork && !line.mates() && line.pays(ply, end)).then_some(target)
    };
    let won = targets.iter().find_map(falls)?;
    let other = *targets.iter().find(|&&target| target != won)?;
    let [first, second] =
        if worth(position, won) > worth(position, other) { [won, other] } else { [other, won] };
    let (san, pieces) = (line.san(ply), [first, second].map(|it| the(position, it)).join(" and "));
    let reason = Reason::new(Motif::Fork, format!("{san} forks {pieces}"));
    Some(reason.threats([(mv.from, mv.to), (mv.to, first), (mv.to, second)]).on([first, second]))
}

/// An attacked piece has no move that saves it, and falls.
pub fn trapped(line: &Refutation, ply: usize) -> Option<Reason> {
    let (mv, position) = (line.mv(ply)?, line.position(ply + 1));
    let is_trapped = |&square: &Square| {
        let mut moves = position.legal_moves();
        moves.retain(|mv| mv.from == square);
        let is_free =
            moves.len() as u32 == (reach(position, square) - position.side(!line.attacker)).len();
        let loses = |&mv: &Move| Exchange::after(position, mv).outcome() > position.gain(mv);
        is_free
            && Exchange::on(position, square).is_some_and(|it| it.outcome() > 0)
            && moves.iter().all(loses)
            && line.fall_of(square, ply + 1, 5).is_some_and(|end| line.pays(ply + 1, end))
    };
    let square = position.non_pawns(!line.attacker).iter().find(is_trapped)?;
    let (san, piece) = (line.san(ply), the(position, square));
    let is_hunted = reach(position, mv.to).has(square);
    let sentence =
        if is_hunted { format!("{san} traps {piece}") } else { format!("{piece} is trapped") };
    let hunters = position.attackers(square, position.occupied()) & position.side(line.attacker);
    let reason = Reason::new(Motif::Trapped, sentence).threats([(mv.from, mv.to)]);
    (!position.in_check())
        .then(|| reason.threats(hunters.iter().map(|it| (it, square))).on([square]))
}
