//! Enemy pieces that stand to be won, read off the field.

use super::terms::{Tally, Term};
use crate::chess::{Color, Piece, Position, forward, pawn_captures};
use crate::field::Field;

#[inline(always)]
pub fn threats(tally: &mut impl Tally, position: &Position, field: &Field, color: Color) {
    let (theirs, by) =
        (|piece| position.pieces_of(!color, piece), |piece| field.reach_of(color, piece));
    let (pawns, officers) = (theirs(Piece::Pawn), position.officers(!color));
    let minors = theirs(Piece::Knight) | theirs(Piece::Bishop);
    let by_minor = by(Piece::Knight) | by(Piece::Bishop);
    let pawn_guarded = field.reach_of(!color, Piece::Pawn);
    let undefended = field.reach(color) - field.reach(!color);
    let outnumbered = field.dominated_by(color) - undefended - pawn_guarded;

    let pushes = forward(position.pieces_of(color, Piece::Pawn), color) - position.occupied();
    let safe_pushes = pushes - pawn_guarded - (field.reach(!color) - field.reach(color));
    let [west, east] = pawn_captures(safe_pushes, color);

    let kinds = [
        officers & by(Piece::Pawn),
        (minors & by_minor) - pawn_guarded,
        theirs(Piece::Rook) & by_minor,
        theirs(Piece::Queen) & by_minor,
        (minors & by(Piece::Rook)) - pawn_guarded,
        theirs(Piece::Queen) & by(Piece::Rook),
        (pawns | officers) & by(Piece::King) & undefended,
        pawns & undefended,
        officers & undefended,
        pawns & outnumbered,
        officers & outnumbered,
        officers & (west | east),
    ];
    let term = if color == position.turn() { Term::ThreatInHand } else { Term::ThreatToMeet };
    for (kind, victims) in kinds.into_iter().enumerate() {
        tally.each(term, kind, victims);
    }
}
