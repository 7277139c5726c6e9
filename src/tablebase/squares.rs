//! How a table numbers the squares of its leading pieces, once symmetry has been taken out.

use std::sync::LazyLock;

use crate::chess::{BitBoard, Color, Piece, Square, attacks};

/// Squares strictly below the a1-h8 diagonal: in the a1-d1-d4 triangle, and on the whole board.
const TRIANGLE: u64 = 6;
const HALF_BOARD: u64 = 28;
const BELOW_DIAGONAL: BitBoard = BitBoard(0x0080_c0e0_f0f8_fcfe);
const QUEENSIDE: BitBoard = BitBoard(0x0f0f_0f0f_0f0f_0f0f);

/// The placings of three pieces, by how many of them come before the first that is off the diagonal.
const TRIOS: [u64; 4] = [TRIANGLE * 63 * 62, 4 * HALF_BOARD * 62, 4 * 7 * HALF_BOARD, 4 * 7 * 6];
pub const TRIO_COUNT: u64 = TRIOS[0] + TRIOS[1] + TRIOS[2] + TRIOS[3];
pub const KING_PAIR_COUNT: u64 = 462;
pub const PAWN_SQUARES: u64 = 48;

pub fn choose(from: u64, count: usize) -> u64 {
    (0..count as u64).fold(1, |ways, taken| ways * from.saturating_sub(taken) / (taken + 1))
}

/// Positive above the a1-h8 diagonal, and negative below it.
pub fn height(square: Square) -> i32 {
    square.rank() as i32 - square.file() as i32
}

pub fn transposed(square: Square) -> Square {
    Square::index(square.file() as usize * 8 + square.rank() as usize)
}

/// Files from the nearer edge.
pub fn edge_distance(square: Square) -> usize {
    (square.file() as usize).min(square.file().flip() as usize)
}

/// The number of `square` among those that `taken` leaves.
pub fn place_without(square: Square, taken: &[Square]) -> u64 {
    square as u64 - taken.iter().filter(|&&other| other < square).count() as u64
}

fn place_among(set: BitBoard, square: Square) -> u64 {
    (set.0 & (square.bitboard().0 - 1)).count_ones().into()
}

/// Three different pieces, of which the first is in the triangle or on its diagonal.
pub fn trio(squares: [Square; 3]) -> u64 {
    let [first, second, third] = squares;
    let on_diagonal = squares.iter().take_while(|&&square| height(square) == 0).count();
    let free = |index: usize| place_without(squares[index], &squares[..index]);
    let step = |index: usize| squares[index].rank() as u64 + free(index) - squares[index] as u64;
    let below = |square| place_among(BELOW_DIAGONAL, square);
    let within = match on_diagonal {
        0 => (place_among(BELOW_DIAGONAL & QUEENSIDE, first) * 63 + free(1)) * 62 + free(2),
        1 => (step(0) * HALF_BOARD + below(second)) * 62 + free(2),
        2 => (step(0) * 7 + step(1)) * HALF_BOARD + below(third),
        _ => (step(0) * 7 + step(1)) * 6 + step(2),
    };
    TRIOS[..on_diagonal].iter().sum::<u64>() + within
}

/// The two kings. Those with both on the diagonal come last.
pub fn king_pair(first: Square, second: Square) -> u64 {
    static NUMBERS: LazyLock<Vec<[u16; Square::NUM]>> = LazyLock::new(|| {
        let diagonal = [Square::A1, Square::B2, Square::C3, Square::D4];
        let mut pairs = Vec::new();
        for first in (BELOW_DIAGONAL & QUEENSIDE).into_iter().chain(diagonal) {
            let near = attacks(Piece::King, Color::White, first, BitBoard::EMPTY);
            let apart = (!near - first.bitboard()).into_iter();
            pairs.extend(
                apart.filter(|&it| height(first) < 0 || height(it) <= 0).map(|it| [first, it]),
            );
        }
        pairs.sort_by_key(|pair| pair.map(height) == [0, 0]);
        let mut numbers = vec![[0; Square::NUM]; Square::NUM];
        for (number, [first, second]) in (0..).zip(pairs) {
            numbers[first as usize][second as usize] = number;
        }
        numbers
    });
    NUMBERS[first as usize][second as usize].into()
}

/// Pawns nearer the edge, and then nearer the first rank, have higher numbers. The highest leads.
pub fn pawn_number(square: Square) -> u64 {
    let is_kingside = !QUEENSIDE.has(square);
    queenside_pawn_number(edge_distance(square), square.rank() as usize) - u64::from(is_kingside)
}

fn queenside_pawn_number(file: usize, rank: usize) -> u64 {
    PAWN_SQUARES - 1 - 2 * (6 * file + rank - 1) as u64
}

/// The placings of `pawns` pawns whose leader is on `file`, and on a rank below `rank`.
pub fn pawn_placings(pawns: usize, file: usize, rank: usize) -> u64 {
    (1..rank).map(|rank| choose(queenside_pawn_number(file, rank), pawns - 1)).sum()
}
