//! Material, placement and the activity of the officers.

use super::geometry::{ahead_of, beside, files_of, inset, seen_by};
use super::terms::{Tally, Term};
use crate::chess::{BitBoard, Color, Piece, Position, Rank, attacks, forward};
use crate::field::Field;

/// As White sees them: c3 to f6, the far half of the board, and the fourth to sixth ranks.
const CENTRE: BitBoard = BitBoard(0x0000_3c3c_3c3c_0000);
const ENEMY_HALF: BitBoard = BitBoard(0xffff_ffff_0000_0000);
const OUTPOST_RANKS: BitBoard = BitBoard(0x0000_ffff_ff00_0000);

#[inline(always)]
pub fn placement(tally: &mut impl Tally, position: &Position, field: &Field, color: Color) {
    let fixed = position.side(color) - position.officers(color);
    let safe = !(fixed | field.reach_of(!color, Piece::Pawn));
    place::<{ Piece::Pawn as usize }>(tally, position, color, None);
    place::<{ Piece::King as usize }>(tally, position, color, None);
    place::<{ Piece::Knight as usize }>(tally, position, color, Some((Term::KnightMobility, safe)));
    place::<{ Piece::Bishop as usize }>(tally, position, color, Some((Term::BishopMobility, safe)));
    place::<{ Piece::Rook as usize }>(tally, position, color, Some((Term::RookMobility, safe)));
    place::<{ Piece::Queen as usize }>(tally, position, color, Some((Term::QueenMobility, safe)));
}

/// The kind is a constant so that each loop compiles to its own table lookup.
#[inline(always)]
fn place<const KIND: usize>(
    tally: &mut impl Tally,
    position: &Position,
    color: Color,
    mobility: Option<(Term, BitBoard)>,
) {
    let piece = Piece::ALL[KIND];
    if piece != Piece::King {
        tally.each(Term::Material, KIND, position.pieces_of(color, piece));
    }
    for square in position.pieces_of(color, piece) {
        let rank = square.rank().relative_to(color) as usize;
        tally.once(Term::Placement.at(KIND * Rank::NUM + rank, inset(square.file() as usize)));
        if let Some((term, safe)) = mobility {
            let moves = attacks(piece, color, square, position.occupied()) & safe;
            tally.once(term.at(0, moves.len() as usize));
        }
    }
}

#[inline(always)]
pub fn posts(tally: &mut impl Tally, position: &Position, field: &Field, color: Color) {
    let [pawns, knights, bishops, rooks] = [Piece::Pawn, Piece::Knight, Piece::Bishop, Piece::Rook]
        .map(|piece| position.pieces_of(color, piece));
    tally.add(Term::BishopPair.at(0, 0), (bishops.len() >= 2) as i32);
    for shade in [BitBoard::DARK_SQUARES, BitBoard::LIGHT_SQUARES] {
        let count = (bishops & shade).len() * (pawns & shade).len();
        tally.add(Term::BishopPawn.at(0, 0), count as i32);
    }

    let contestable = beside(ahead_of(position.pieces_of(!color, Piece::Pawn), !color));
    let outposts =
        (seen_by(OUTPOST_RANKS, color) & field.reach_of(color, Piece::Pawn)) - contestable;
    tally.each(Term::Outpost, 0, knights & outposts);
    tally.each(Term::Outpost, 1, bishops & outposts);
    let all_pawns = position.pieces(Piece::Pawn);
    tally.each(Term::MinorBehindPawn, 0, forward(knights | bishops, color) & all_pawns);
    tally.each(Term::RookFile, 0, rooks - files_of(pawns));
    tally.each(Term::RookFile, 1, rooks - files_of(all_pawns));

    let dominated = field.dominated_by(color);
    tally.each(Term::Control, 0, dominated & CENTRE);
    tally.each(Term::Control, 1, dominated & seen_by(ENEMY_HALF, color));
}
