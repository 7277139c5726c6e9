//! Pawn structure and passed pawns.

use super::geometry::{ahead_of, beside, distance, files_of};
use super::terms::{Tally, Term};
use crate::chess::{Color, Piece, Position, Rank, Square, forward};
use crate::field::Field;

/// The ranks that a pawn has left behind it.
#[inline]
fn advance(pawn: Square, color: Color) -> usize {
    pawn.rank().relative_to(color) as usize - 1
}

#[inline(always)]
pub fn structure(tally: &mut impl Tally, position: &Position, field: &Field, color: Color) {
    let pawns = position.pieces_of(color, Piece::Pawn);
    let opposed = ahead_of(position.pieces_of(!color, Piece::Pawn), !color);
    let ahead = ahead_of(pawns, color);
    tally.each(Term::DoubledPawn, 0, pawns & ahead);
    tally.each(Term::IsolatedPawn, 0, pawns - beside(files_of(pawns)));
    tally.each(Term::ExposedPawn, 0, pawns - beside(pawns | ahead) - opposed);

    let (supported, abreast) = (pawns & field.reach_of(color, Piece::Pawn), pawns & beside(pawns));
    for advance in 0..Rank::NUM - 2 {
        let rank = Rank::index(advance + 1).relative_to(color).bitboard();
        tally.add(Term::SupportedPawn.at(0, advance), (supported & rank).len() as i32);
        tally.add(Term::AbreastPawn.at(0, advance), (abreast & rank).len() as i32);
    }
    for pawn in pawns - opposed - beside(opposed) - ahead_of(pawns, !color) {
        passer(tally, position, field, color, pawn);
    }
}

#[inline(always)]
fn passer(tally: &mut impl Tally, position: &Position, field: &Field, color: Color, pawn: Square) {
    let advance = advance(pawn, color);
    let next = forward(pawn.bitboard(), color).next_square().unwrap_or(pawn);
    let is_blocked = position.occupied().has(next);
    let is_free = !is_blocked & !field.dominated_by(!color).has(next);
    tally.once(Term::Passer.at(0, advance));
    tally.add(Term::BlockedPasser.at(0, advance), is_blocked as i32);
    tally.add(Term::FreePasser.at(0, advance), is_free as i32);
    for (row, side) in [color, !color].into_iter().enumerate() {
        tally.add(Term::PasserKingDistance.at(row, advance), distance(position.king(side), next));
    }

    if position.officers(!color).is_empty() {
        let goal = Square::new(pawn.file(), Rank::Eighth.relative_to(color));
        let chase = distance(position.king(!color), goal) - (position.turn() != color) as i32;
        // The first push may be a double one.
        let run = distance(pawn, goal).min(5);
        tally.add(Term::UnstoppablePasser.at(0, 0), (run < chase) as i32);
    }
}
