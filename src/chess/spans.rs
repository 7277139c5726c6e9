//! Spans on the board.

use super::{BitBoard, Color, File, Piece, Position, forward};

/// The squares on the same files ahead of `squares`, as `color` sees it.
#[inline]
pub fn ahead_of(squares: BitBoard, color: Color) -> BitBoard {
    let spread = |span: u64, by: u32| match color {
        Color::White => span | span << by,
        Color::Black => span | span >> by,
    };
    BitBoard([8, 16, 32].into_iter().fold(forward(squares, color).0, spread))
}

/// The squares with the board turned so that `color` plays upwards. Turning twice changes nothing.
#[inline]
pub fn seen_by(squares: BitBoard, color: Color) -> BitBoard {
    if color == Color::White { squares } else { squares.flip_ranks() }
}

/// The pawns that no enemy pawn can block or take on their way.
#[inline]
pub fn passed_pawns(position: &Position) -> BitBoard {
    let passed = |color: Color| {
        let watched = ahead_of(position.pieces_of(!color, Piece::Pawn), !color);
        let beside = (watched - File::A.bitboard()).0 >> 1 | (watched - File::H.bitboard()).0 << 1;
        position.pieces_of(color, Piece::Pawn) - watched - BitBoard(beside)
    };
    passed(Color::White) | passed(Color::Black)
}
