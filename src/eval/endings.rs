//! What games seldom teach: endings that are drawn despite a lead, and how to corner a bare king.
//! These numbers are set by judgement.

use super::geometry::{distance, inset};
use crate::chess::{BitBoard, Color, Piece, Position};

pub const FULL_SCALE: i32 = 16;
const OPPOSITE_BISHOPS_SCALE: i32 = 8;
const DRAWISH_SCALE: i32 = 1;

/// Centipawns for each step that a bare king is from the centre, and that the kings are together.
const DRIVE_TO_EDGE: i32 = 16;
const DRIVE_CLOSER: i32 = 16;
/// With bishop and knight, for each step that it is from the long diagonal of the other colour.
const DRIVE_TO_CORNER: i32 = 40;

/// How much of its lead `leader` can hope to convert, out of [`FULL_SCALE`].
#[inline]
pub fn winning_chances(position: &Position, leader: Color) -> i32 {
    let officers = position.officers(leader) | position.officers(!leader);
    if position.pieces_of(leader, Piece::Pawn).is_empty() {
        let only_knights = position.officers(leader).is_subset(position.pieces(Piece::Knight));
        let pawns_against = position.pieces_of(!leader, Piece::Pawn).len() as i32;
        let short_of_a_rook = position.material(leader) + pawns_against < 4;
        if (short_of_a_rook && officers.len() <= 4)
            || (only_knights && position.officers(leader).len() <= 2)
        {
            return DRAWISH_SCALE;
        }
    }
    let opposite_bishops = officers == position.pieces(Piece::Bishop)
        && officers.len() == 2
        && position.officers(leader).len() == 1
        && (officers & BitBoard::DARK_SQUARES).len() == 1;
    if opposite_bishops { OPPOSITE_BISHOPS_SCALE } else { FULL_SCALE }
}

/// What `leader` gains by driving a bare king to where it can be mated.
#[inline]
pub fn mating_drive(position: &Position, leader: Color) -> i32 {
    if position.side(!leader).len() > 1 || position.officers(leader).is_empty() {
        return 0;
    }
    let prey = position.king(!leader);
    let (file, rank) = (prey.file() as usize, prey.rank() as usize);
    let bishops = position.pieces(Piece::Bishop);
    let needs_corner = bishops.len() == 1 && position.straight_sliders().is_empty();
    let off_diagonal =
        (if bishops.is_subset(BitBoard::DARK_SQUARES) { 7 - file } else { file }).abs_diff(rank);
    DRIVE_TO_EDGE * (6 - inset(file) - inset(rank)) as i32
        + DRIVE_CLOSER * (7 - distance(position.king(leader), prey))
        + DRIVE_TO_CORNER * off_diagonal as i32 * needs_corner as i32
}
