//! Mates, and the weak back rank.

use super::attack::Attack;
use super::board::{arrows_to, mate_in_one, mate_threat, the};
use crate::chess::{BitBoard, Move, Piece, Position, Rank, attacks};
use crate::review::reason::{Motif, Reason};

/// The mate that this line has and the other lacks, and whether the back rank is to blame for it.
pub fn mate(attack: &Attack) -> Vec<Reason> {
    let first = attack.first();
    let Some((moves, mv)) = attack.mate_moves().zip(attack.mv(first)) else { return Vec::new() };
    let sentence = format!("{} mate in {moves} with {}", attack.verb(), attack.san(first));
    let position = attack.position(first);
    let mate = attack
        .statement(attack.mate_motif(), first, sentence)
        .attacks([(mv.from, position.landing(mv))]);
    [mate.on([position.king(!attack.attacker)])].into_iter().chain(back_rank_mate(attack)).collect()
}

/// If `position` is mate along the back rank, the king's own pieces that shut it in.
fn shut_in(position: &Position) -> Option<BitBoard> {
    let (side, king) = (position.turn(), position.king(position.turn()));
    let rank = Rank::First.relative_to(side).bitboard();
    let around = attacks(Piece::King, side, king, position.occupied());
    let walls = (around - rank) & position.side(side);
    let is_along = rank.has(king) && !((position.checkers() & rank) - around).is_empty();
    (position.is_checkmate() && is_along && 2 * walls.len() >= (around - rank).len())
        .then_some(walls)
}

fn back_rank_mate(attack: &Attack) -> Option<Reason> {
    let (end, last) = (attack.line.end(), attack.line.moves.len() - 1);
    let walls = shut_in(end).filter(|_| attack.line.is_mate_by(attack.attacker))?;
    let (king, mv) = (end.king(end.turn()), attack.mv(last)?);
    let sentence =
        format!("At {}, {} is shut in on its back rank", attack.san(last), the(end, king));
    let reason = attack.statement(Motif::BackRank, last, sentence).attacks([(mv.from, mv.to)]);
    Some(reason.attacks(arrows_to(king, end.checkers())).on(walls))
}

/// The attacker wins material because of a mate on the back rank: it is threatened, or it would
/// follow if the piece that has just moved were taken.
pub fn back_rank_tactic(attack: &Attack, ply: usize) -> Option<Reason> {
    let (mv, position) = (attack.mv(ply)?, attack.position(ply + 1));
    if !attack.wins(ply) && !attack.wins(ply + 2) {
        return None;
    }
    let is_on_back_rank =
        |position: &Position, mate: Move| shut_in(&position.after(mate)).is_some();
    let punished = |capture: Move| {
        let after = position.after(capture);
        let mate = mate_in_one(&after).filter(|&mate| is_on_back_rank(&after, mate))?;
        let does = match attack.line.victim(ply) {
            Some(victim) => format!("wins {}", the(attack.position(ply), victim)),
            None => "uses the weak back rank".into(),
        };
        let mates =
            format!("{} allows {} on the back rank", position.san(capture), after.san(mate));
        Some((format!("{does}, as {mates}"), mate))
    };
    let threatened = || {
        let (san, mate) = mate_threat(position)?;
        is_on_back_rank(&position.after_pass()?, mate)
            .then(|| (format!("threatens {san} on the back rank, and wins material"), mate))
    };
    let mut captures = position.legal_moves();
    captures
        .retain(|&it| it.to == mv.to && attack.mv(ply + 1) != Some(it) && position.see_ge(it, 1));
    let (does, mate) = captures.into_iter().find_map(punished).or_else(threatened)?;
    let reason = attack.finding(Motif::BackRank, ply, &does).attacks([(mate.from, mate.to)]);
    Some(reason.on([position.king(position.turn())]))
}
