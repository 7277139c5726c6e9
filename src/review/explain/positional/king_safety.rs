//! A king that comes under fire, or loses its cover.

use super::{Cause, HORIZON_PLIES};
use crate::chess::{BitBoard, Color, Piece, Position, Square, attacks};
use crate::field::{Field, Rays};
use crate::review::explain::attack::Attack;
use crate::review::explain::board::{arrows_to, mate_threat, reach, the, times};
use crate::review::explain::variation::Variation;
use crate::review::reason::{Branch, Motif};

fn around_king(position: &Position, color: Color) -> BitBoard {
    attacks(Piece::King, color, position.king(color), BitBoard::EMPTY)
}

/// Whether `attacker` has enough left to trouble a king.
fn has_force(position: &Position, attacker: Color) -> bool {
    let pieces = position.non_pawns(attacker).len();
    pieces >= if position.pieces_of(attacker, Piece::Queen).is_empty() { 3 } else { 1 }
}

/// The plies at which `attacker` checks or threatens mate, other than in a plain trade.
fn blows(line: &Variation, attacker: Color) -> Vec<usize> {
    let is_blow = |&ply: &usize| {
        let (before, after) = (&line.positions[ply], &line.positions[ply + 1]);
        let is_trade = line.gain(ply) > 1 && line.is_recaptured(ply);
        let has_queen = !before.pieces_of(attacker, Piece::Queen).is_empty();
        let is_forcing = after.in_check() || mate_threat(after).is_some();
        before.turn() == attacker && has_queen && is_forcing && !is_trade
    };
    (0..line.moves.len().min(HORIZON_PLIES + 2)).filter(is_blow).collect()
}

pub fn forcing_attack(attack: &Attack) -> Option<Cause> {
    let [here, there] = [attack.line, attack.other].map(|it| blows(it, attack.attacker));
    let (&start, more) = (here.first()?, here.len().saturating_sub(there.len()) as i32);
    let position = attack.position(start + 1);
    let king = position.king(!attack.attacker);
    let delay = (start - attack.first()) as i32;
    let (weight, does, end) = match (here.get(2).or(here.get(1)), mate_threat(position)) {
        _ if more == 0 || delay > 4 => return None,
        (_, Some((mate, _))) => (50 + 25 * more, format!("threatens {mate}"), start),
        (Some(&end), None) if more > 1 => {
            let sequel = attack.spell(start + 1..end + 1);
            (40 * more, format!("starts an attack on {}: {sequel}", the(position, king)), end)
        }
        _ => return None,
    };
    let reason = attack.finding(Motif::KingAttack, start, &does).on([king]);
    Some((weight - 5 * delay, reason.shown_to(attack, end + 1)))
}

/// The files at and beside `color`'s king that have none of its pawns, if it is on a wing.
fn bare_files(position: &Position, color: Color) -> BitBoard {
    let king = position.king(color);
    let is_at_home = king.rank().relative_to(color) as usize <= 1;
    let is_on_wing = ![3, 4].contains(&(king.file() as usize));
    let pawns = position.pieces_of(color, Piece::Pawn);
    let files = around_king(position, color).iter().map(|square| square.file().bitboard());
    let bare = files.filter(|&file| is_at_home && is_on_wing && (file & pawns).is_empty());
    bare.fold(BitBoard::EMPTY, |all, file| all | file)
}

/// A pawn in front of the king is taken, or has to take.
pub fn shelter(attack: &Attack) -> Option<Cause> {
    let defender = !attack.attacker;
    let bare = |position: &Position| bare_files(position, defender);
    let known = bare(attack.position(0)) | bare(attack.other.at(HORIZON_PLIES));
    let late = attack.line.at(HORIZON_PLIES);
    let opened = |ply: usize| {
        let (before, after) = (attack.position(ply), attack.position(ply + 1));
        let is_still = before.king(defender) == after.king(defender);
        let pawns = before.pieces_of(defender, Piece::Pawn) & (bare(after) - known);
        let is_near = |&pawn: &Square| pawn.rank().relative_to(defender) as usize <= 2;
        let stays_open = |pawn: &Square| {
            (late.pieces_of(defender, Piece::Pawn) & pawn.file().bitboard()).is_empty()
        };
        Some((ply, pawns.iter().filter(is_near).find(stays_open).filter(|_| is_still)?))
    };
    let (ply, pawn) = (0..attack.line.moves.len().min(5)).find_map(opened)?;
    let (position, file) = (attack.position(ply + 1), pawn.file());
    let king = position.king(defender);
    let does = format!("opens the {file}-file beside {}", the(position, king));
    let does = if file == king.file() { does.replace("beside", "in front of") } else { does };
    let reason = attack.result(Motif::KingAttack, ply + 1, &does).on([king, pawn]);
    has_force(late, attack.attacker).then_some((if file == king.file() { 70 } else { 55 }, reason))
}

/// The king has to move and so cannot castle, or the better move is to castle and it is put off.
pub fn castling(attack: &Attack) -> Option<Cause> {
    let castles = |line: &Variation, color| {
        let mut plies = 0..line.moves.len().min(HORIZON_PLIES);
        plies.any(|it| {
            line.positions[it].turn() == color && line.positions[it].is_castling(line.moves[it])
        })
    };
    let (start, defender) = (attack.position(0), !attack.attacker);
    if attack.branch == Branch::Better && start.is_castling(attack.mv(0)?) {
        let king = start.king(attack.attacker);
        let does = format!("takes {} out of the centre", the(start, king));
        let is_central = [3, 4].contains(&(king.file() as usize));
        let is_missed = is_central && !castles(attack.other, attack.attacker);
        return is_missed.then(|| (40, attack.finding(Motif::KingAttack, 0, &does).on([king])));
    }
    let plies = 0..attack.line.moves.len().min(5);
    let ply = plies.into_iter().find(|&it| !attack.position(it + 1).may_castle(defender))?;
    let king = attack.position(ply + 1).king(defender);
    let keeps =
        castles(attack.other, defender) || attack.other.at(HORIZON_PLIES).may_castle(defender);
    let is_lost = start.may_castle(defender)
        && king != start.king(defender)
        && !castles(attack.line, defender);
    (is_lost && keeps && has_force(attack.line.at(HORIZON_PLIES), attack.attacker)).then(|| {
        let does = format!("leaves the king on {king} unable to castle");
        (60, attack.result(Motif::KingAttack, ply + 1, &does).on([king]))
    })
}

/// The squares next to the enemy king on which `attacker` has the greater count.
fn held(position: &Position, attacker: Color) -> BitBoard {
    let field = Field::new(position, Rays::Battery);
    field.counts(attacker).exceeds(field.counts(!attacker)) & around_king(position, !attacker)
}

/// The attacker takes over a square next to the king, and keeps it through the reply.
pub fn square(attack: &Attack) -> Option<Cause> {
    let attacker = attack.attacker;
    let others = attack.other.positions.iter().take(HORIZON_PLIES);
    let known = others.fold(BitBoard::EMPTY, |all, it| all | held(it, attacker));
    attack.plies(3).find_map(|ply| {
        let position = attack.position(ply + 1);
        let kept = held(position, attacker) & held(attack.line.at(ply + 2), attacker);
        let taken = (kept - known) & reach(position, attack.line.moves[ply].to);
        let square =
            taken.next_square().filter(|_| has_force(attack.line.at(ply + 2), attacker))?;
        let field = Field::new(position, Rays::Battery);
        let [attacks, guards] = [attacker, !attacker].map(|it| times(field.count(it, square)));
        let king = the(position, position.king(!attacker));
        let does =
            format!("leaves {square}, next to {king}, attacked {attacks} and guarded {guards}");
        let bearing = position.side(attacker).iter().filter(|&it| reach(position, it).has(square));
        let reason = attack.result(Motif::KingSquare, ply + 1, &does).on([square]);
        Some((55 - 3 * ply as i32, reason.attacks(arrows_to(square, bearing.collect()))))
    })
}
