//! Spans and distances on the board.

use crate::chess::{BitBoard, Color, File, Square, forward};

/// The squares on the same files ahead of `squares`, as `color` sees it.
#[inline]
pub fn ahead_of(squares: BitBoard, color: Color) -> BitBoard {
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

/// The squares with the board turned so that `color` plays upwards. Turning twice changes nothing.
#[inline]
pub fn seen_by(squares: BitBoard, color: Color) -> BitBoard {
    if color == Color::White { squares } else { squares.flip_ranks() }
}

/// The number of king moves between two squares.
#[inline]
pub fn distance(from: Square, to: Square) -> i32 {
    let files = (from.file() as i32 - to.file() as i32).abs();
    files.max((from.rank() as i32 - to.rank() as i32).abs())
}

/// How far a file or rank lies from the nearer edge, from 0 to 3.
#[inline]
pub fn inset(line: usize) -> usize {
    line.min(7 - line)
}
