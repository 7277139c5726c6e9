//! Pawn structure and passed pawns.

use super::kings::distance;
use super::tapered::Tapered;
use super::weights as w;
use crate::chess::{BitBoard, Color, File, Piece, Position, forward};
use crate::field::Field;

/// The squares on the same files ahead of `squares`, as `color` sees it.
#[inline]
fn ahead_of(squares: BitBoard, color: Color) -> BitBoard {
    let spread = |span: u64, by: u32| match color {
        Color::White => span | span << by,
        Color::Black => span | span >> by,
    };
    BitBoard([8, 16, 32].into_iter().fold(forward(squares, color).0, spread))
}

/// The whole of every file that holds one of `squares`.
#[inline]
pub fn files_of(squares: BitBoard) -> BitBoard {
    let first_rank = (squares | ahead_of(squares, Color::Black)).0 & 0xff;
    BitBoard(first_rank * File::A.bitboard().0)
}

/// The squares to the left and right of `squares`.
#[inline]
pub fn beside(squares: BitBoard) -> BitBoard {
    BitBoard((squares - File::A.bitboard()).0 >> 1 | (squares - File::H.bitboard()).0 << 1)
}

#[inline]
pub fn structure(position: &Position, field: &Field, color: Color) -> Tapered {
    let pawns = position.pieces_of(color, Piece::Pawn);
    w::DOUBLED_PAWN.per(pawns & ahead_of(pawns, color))
        + w::ISOLATED_PAWN.per(pawns - beside(files_of(pawns)))
        + w::SUPPORTED_PAWN.per(pawns & field.reach_of(color, Piece::Pawn))
        + w::ABREAST_PAWN.per(pawns & beside(pawns))
}

#[inline]
pub fn passers(position: &Position, field: &Field, color: Color) -> Tapered {
    let pawns = position.pieces_of(color, Piece::Pawn);
    let opposed = ahead_of(position.pieces_of(!color, Piece::Pawn), !color);
    let mut score = Tapered::default();
    for pawn in pawns - opposed - beside(opposed) - ahead_of(pawns, !color) {
        let rank = pawn.rank().relative_to(color) as usize;
        let next = forward(pawn.bitboard(), color).next_square().unwrap_or(pawn);
        let free = !position.occupied().has(next) && !field.dominated_by(!color).has(next);
        let escort = distance(position.king(!color), next) - distance(position.king(color), next);
        let prospects = w::PASSER_FREE * free as i32 + w::PASSER_ESCORT * escort;
        score += w::PASSER[rank] + prospects * w::PASSER_URGENCY[rank];
    }
    score
}
