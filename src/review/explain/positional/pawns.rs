//! Changes in the pawns that last.

use super::{Cause, HORIZON_PLIES};
use crate::chess::{BitBoard, Color, Piece, Position, Square, color_name, passed_pawns};
use crate::review::explain::attack::Attack;
use crate::review::explain::board::{reach, the};
use crate::review::explain::material::{self, own_trades};
use crate::review::explain::variation::Variation;
use crate::review::reason::Motif;

/// The weight of a passed pawn, by its rank.
const PASSED: [i32; 8] = [0, 10, 15, 30, 50, 90, 140, 140];

/// The furthest passed pawn of `color` at the horizon that lives to the end of the line.
fn furthest(line: &Variation, color: Color) -> Option<(i32, Square)> {
    let plies = line.moves.len().min(HORIZON_PLIES);
    let position = line.at(plies);
    let pawns = (passed_pawns(position) & position.side(color)).iter();
    let lasting = pawns.filter(|&pawn| line.survives(pawn, plies, line.moves.len()));
    lasting.map(|pawn| (PASSED[pawn.rank().relative_to(color) as usize], pawn)).max()
}

pub fn passed(attack: &Attack) -> Option<Cause> {
    let (weight, pawn) = furthest(attack.line, attack.attacker)?;
    let weight = weight - furthest(attack.other, attack.attacker).map_or(0, |it| it.0);
    let is_there = |&plies: &usize| {
        let position = attack.position(plies);
        (passed_pawns(position) & position.side(attack.attacker)).has(pawn)
    };
    let last = attack.line.moves.len().min(HORIZON_PLIES);
    let plies =
        (0..=last).rev().take_while(is_there).last().filter(|&it| it > 0 && weight >= 40)?;
    let side = color_name(attack.attacker);
    let does = if passed_pawns(attack.position(0)).has(attack.line.square_at(pawn, plies, 0)) {
        format!("advances {side}'s passed pawn to {pawn}")
    } else {
        format!("gives {side} a passed pawn on {pawn}")
    };
    Some((weight, attack.result(Motif::PassedPawn, plies, &does).on([pawn])))
}

/// A pawn takes onto a file that has one already, and both stay there.
pub fn doubled(attack: &Attack) -> Option<Cause> {
    let defender = !attack.attacker;
    let pawns =
        |position: &Position, files: BitBoard| position.pieces_of(defender, Piece::Pawn) & files;
    (0..attack.line.moves.len().min(5)).find_map(|ply| {
        let (file, position) = (attack.mv(ply)?.to.file(), attack.position(ply + 1));
        let is_doubled = |position| pawns(position, file.bitboard()).len() > 1;
        let is_new =
            !is_doubled(attack.position(ply)) && !is_doubled(attack.other.at(HORIZON_PLIES));
        if !(is_new && is_doubled(position) && is_doubled(attack.line.at(HORIZON_PLIES))) {
            return None;
        }
        let is_isolated = pawns(position, file.adjacent()).is_empty();
        let (weight, kind) = if is_isolated { (50, "doubled, isolated") } else { (33, "doubled") };
        let does = format!("leaves {} with {kind} pawns on the {file}-file", color_name(defender));
        let reason = attack.result(Motif::PawnStructure, ply + 1, &does);
        Some((weight, reason.on(pawns(position, file.bitboard()))))
    })
}

/// The attacker starts by pushing a pawn against an enemy pawn, and one soon takes the other.
pub fn pawn_break(attack: &Attack) -> Option<Cause> {
    let ply = attack.first();
    let (mv, position) = (attack.mv(ply)?, attack.position(ply + 1));
    let is_push =
        attack.position(ply).mover(mv) == Piece::Pawn && attack.position(ply).is_quiet(mv);
    let mut targets =
        (reach(position, mv.to) & position.pieces_of(!attack.attacker, Piece::Pawn)).iter();
    let is_opened = |&target: &Square| {
        let mut captures = (ply + 1..ply + 5).filter_map(|it| attack.capture(it));
        captures.any(|it| {
            [(mv.to, target), (target, mv.to)].contains(&(it.from, it.to)) || it.to == mv.to
        })
    };
    let target = targets.find(is_opened).filter(|_| is_push && !attack.is_in_other(mv, 2))?;
    let reason =
        attack.finding(Motif::PawnBreak, ply, &format!("strikes at {}", the(position, target)));
    let is_central = (2..6).contains(&(mv.to.file() as usize));
    Some((if is_central { 48 } else { 40 }, reason.attacks([(mv.to, target)]).on([target])))
}

/// The attacker takes a pawn that the other line keeps, though the material evens out later.
pub fn taken(attack: &Attack) -> Option<Cause> {
    let trades = own_trades(attack.line, attack.other, material::HORIZON_PLIES);
    let trade = trades.iter().find(|it| it.plies[0] >= attack.first())?;
    let (ply, delay) = (trade.ply, (trade.ply - attack.first().min(trade.ply)) as i32);
    let square =
        attack.line.victim(ply).filter(|_| trade.winner == attack.attacker && delay <= 2)?;
    let position = attack.position(ply);
    let is_offered = ply > 1 && attack.line.moves[ply - 1].to == square;
    let is_free = !is_offered && trade.plies.len() == 1 && position.kind_on(square) == Piece::Pawn;
    let reason = attack.finding(Motif::Material, ply, &format!("takes {}", the(position, square)));
    is_free.then_some((70 - 10 * delay, reason.on([square])))
}
