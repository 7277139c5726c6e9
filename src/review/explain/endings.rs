//! Pawns that run, and trades into an ending.

use super::attack::Attack;
use super::board::{piece_count, the};
use super::material::SPELLED_PLIES;
use super::variation::{Trade, Variation};
use crate::chess::{Piece, Position, Rank, Square, color_name, distance, passed_pawns};
use crate::review::reason::{Branch, Motif, Reason};

/// The trade must be over within so many plies.
const TRADE_PLIES: usize = 4;
/// That of the last pieces matters most, and may take longer.
const LAST_TRADE_PLIES: usize = 7;
/// An ending has at most this many pieces other than kings and pawns, and no queens.
const ENDING_PIECES: u32 = 4;
const WON_CENTIPAWNS: i32 = 300;
const DRAWN_CENTIPAWNS: i32 = 25;

/// The prize is a pawn that promotes, or a piece that has to be given up for it.
pub fn promotion(attack: &Attack, prize: &Trade) -> Option<Reason> {
    let is_ours = |&ply: &usize| attack.position(ply).turn() == attack.attacker;
    let ply = prize
        .plies
        .iter()
        .copied()
        .filter(is_ours)
        .find(|&it| attack.line.moves[it].promotion.is_some())?;
    let (first, last) = (attack.first(), attack.line.moves[ply]);
    let position = attack.position(first);
    let start = attack.line.square_at(last.from, ply, first);
    let pawn = the(position, start);
    let reason = if let Some(does) =
        race(attack, start, ply).filter(|_| last.promotion == Some(Piece::Queen))
    {
        let opening = format!("{} {}", attack.verb(), attack.san(first));
        attack.statement(Motif::PawnRace, first, format!("{opening}: {pawn} queens{does}"))
    } else if ply == first {
        attack.finding(Motif::Promotion, ply, &format!("promotes {pawn}"))
    } else if ply >= first + SPELLED_PLIES {
        attack.finding(Motif::Promotion, first, &format!("leads to the promotion of {pawn}"))
    } else {
        let line = attack.spell(first..ply + 1);
        attack.statement(
            Motif::Promotion,
            first,
            format!("{} {line}, which promotes {pawn}", attack.verb()),
        )
    };
    Some(reason.attacks([(start, last.to)]).on([start]).shown_to(attack, ply + 1))
}

/// How the pawn on `start` wins a race to promote at `ply`, if the defender has only pawns.
fn race(attack: &Attack, start: Square, ply: usize) -> Option<String> {
    let (position, defender) = (attack.position(attack.first()), !attack.attacker);
    if !position.non_pawns(defender).is_empty() || !passed_pawns(position).has(start) {
        return None;
    }
    let (goal, king) = (
        Square::new(start.file(), Rank::Eighth.relative_to(attack.attacker)),
        position.king(defender),
    );
    let theirs = (attack.first()..attack.line.moves.len()).find(|&it| {
        attack.position(it).turn() == defender && attack.line.moves[it].promotion.is_some()
    });
    match theirs {
        Some(theirs) if theirs > ply => {
            let rival =
                attack.line.square_at(attack.line.moves[theirs].from, theirs, attack.first());
            Some(format!(" before {}", the(position, rival)))
        }
        None if distance(king, goal) > distance(start, goal) => {
            Some(format!(", as {} is too far away", the(position, king)))
        }
        _ => None,
    }
}

/// Such as "a rook ending", if `position` is an ending.
fn ending(position: &Position) -> Option<&'static str> {
    let count = |piece| position.pieces(piece).len();
    Some(match piece_count(position) {
        0 => "a pawn ending",
        all if all > ENDING_PIECES || count(Piece::Queen) > 0 => return None,
        all if all == count(Piece::Rook) => "a rook ending",
        all if all == count(Piece::Bishop) => "a bishop ending",
        all if all == count(Piece::Knight) => "a knight ending",
        _ => "an ending",
    })
}

/// The ply after the trade of pieces with which `line` starts, if that leads to an ending.
fn traded_by(line: &Variation) -> Option<usize> {
    let takes_piece = |ply: usize| {
        line.victim(ply).is_some_and(|it| line.positions[ply].kind_on(it) != Piece::Pawn)
    };
    let is_recapture = |&ply: &usize| takes_piece(ply) && takes_piece(ply - 1);
    let mut ends = (1..LAST_TRADE_PLIES).filter(is_recapture).map(|ply| ply + 1);
    ends.rfind(|&end| {
        let position = &line.positions[end];
        ending(position).is_some() && (end <= TRADE_PLIES || piece_count(position) == 0)
    })
}

pub fn trade_of_last_pieces(attack: &Attack) -> Option<Reason> {
    trade(attack).filter(|_| piece_count(attack.line.at(LAST_TRADE_PLIES)) == 0)
}

/// This line trades into an ending, the other keeps those pieces, and the result changes with it.
pub fn trade(attack: &Attack) -> Option<Reason> {
    let end = traded_by(attack.line)?;
    let position = attack.position(end);
    if piece_count(attack.other.at(end.max(TRADE_PLIES) + 2)) <= piece_count(position) {
        return None;
    }
    let [here, there] = [attack.line, attack.other].map(|it| it.score.centipawns());
    let result = |score: i32| match score {
        _ if score >= WON_CENTIPAWNS => Some("won"),
        _ if score <= -WON_CENTIPAWNS => Some("lost"),
        _ => (score.abs() <= DRAWN_CENTIPAWNS).then_some("drawn"),
    };
    let (ending, square) = (ending(position)?, attack.line.moves[end - 1].to);
    let ending = match result(here).filter(|&it| Some(it) != result(there)) {
        Some(result) => {
            format!("{ending} that is {result} for {}", color_name(attack.position(0).turn()))
        }
        // No trade matters more than that of the last pieces.
        None if piece_count(position) == 0 => ending.into(),
        None => return None,
    };
    let line = attack.spell(attack.first()..end);
    let sentence = if attack.branch == Branch::Refutation && attack.capture(0).is_some() {
        format!("After {line}, this trades into {ending}")
    } else {
        format!("{} {line}, which trades into {ending}", attack.verb())
    };
    let mv = attack.line.moves[end - 1];
    Some(
        attack.statement(Motif::Ending, end - 1, sentence).attacks([(mv.from, mv.to)]).on([square]),
    )
}
