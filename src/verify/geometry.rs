//! Squares, sets of them, and the lines of the empty board.

/// A square's number: a1 is 0, b1 is 1 and h8 is 63.
pub type Square = u8;

/// A step of so many files and ranks.
pub type Step = (i8, i8);

pub const STRAIGHT: [Step; 4] = [(1, 0), (-1, 0), (0, 1), (0, -1)];
pub const DIAGONAL: [Step; 4] = [(1, 1), (-1, 1), (1, -1), (-1, -1)];
const LEAPS: [Step; 8] = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];

pub static ROOK_LINES: [u64; 64] = spread(&STRAIGHT, 7);
pub static BISHOP_LINES: [u64; 64] = spread(&DIAGONAL, 7);
pub static KNIGHT_LEAPS: [u64; 64] = spread(&LEAPS, 1);
pub static KING_STEPS: [u64; 64] =
    spread(&[(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)], 1);
/// White's, then Black's.
pub static PAWN_CAPTURES: [[u64; 64]; 2] =
    [spread(&[(-1, 1), (1, 1)], 1), spread(&[(-1, -1), (1, -1)], 1)];
static BETWEEN: [[u64; 64]; 64] = all_between();

pub const fn file_of(square: Square) -> u8 {
    square % 8
}

pub const fn rank_of(square: Square) -> u8 {
    square / 8
}

pub const fn square_at(file: u8, rank: u8) -> Square {
    8 * rank + file
}

/// The set of this square alone.
pub const fn only(square: Square) -> u64 {
    1 << square
}

pub const fn step_from(square: Square, (files, ranks): Step) -> Option<Square> {
    match (file_of(square) as i8 + files, rank_of(square) as i8 + ranks) {
        (file @ 0..8, rank @ 0..8) => Some(square_at(file as u8, rank as u8)),
        _ => None,
    }
}

/// The squares strictly between two on one line; none if they share no line.
#[inline]
pub fn between(from: Square, to: Square) -> u64 {
    BETWEEN[from as usize][to as usize]
}

#[inline]
pub fn members(mut set: u64) -> impl Iterator<Item = Square> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as Square)?;
        set &= set - 1;
        Some(lowest)
    })
}

pub fn name_of(square: Square) -> String {
    format!("{}{}", char::from(b'a' + file_of(square)), rank_of(square) + 1)
}

#[inline]
pub fn square_named(name: &[u8]) -> Option<Square> {
    match *name {
        [file @ b'a'..=b'h', rank @ b'1'..=b'8'] => Some(square_at(file - b'a', rank - b'1')),
        _ => None,
    }
}

/// For each square, where `steps` lead when each is repeated up to `range` times.
const fn spread(steps: &[Step], range: i8) -> [u64; 64] {
    let mut table = [0; 64];
    let mut index = 0;
    while index < 64 * steps.len() {
        let (from, (files, ranks)) = (index % 64, steps[index / 64]);
        let mut distance = 1;
        while distance <= range {
            if let Some(to) = step_from(from as Square, (files * distance, ranks * distance)) {
                table[from] |= only(to);
            }
            distance += 1;
        }
        index += 1;
    }
    table
}

#[expect(clippy::large_stack_arrays, reason = "it runs at compile time")]
const fn all_between() -> [[u64; 64]; 64] {
    let mut table = [[0; 64]; 64];
    let mut index = 0;
    while index < 64 * 8 {
        let (from, direction) = (index % 64, index / 64);
        let step = if direction < 4 { STRAIGHT[direction] } else { DIAGONAL[direction - 4] };
        let (mut at, mut passed) = (from as Square, 0);
        while let Some(to) = step_from(at, step) {
            table[from][to as usize] = passed;
            (at, passed) = (to, passed | only(to));
        }
        index += 1;
    }
    table
}
