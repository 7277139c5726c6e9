//! King safety, and driving a bare king to the edge.

use super::pawns::{beside, files_of};
use super::pieces::{OFFICERS, inset};
use super::tapered::{Tapered, tapered};
use super::weights as w;
use crate::chess::{Color, Piece, Position, Square, attacks, forward};
use crate::field::Field;

/// The number of king moves between two squares.
#[inline]
pub fn distance(from: Square, to: Square) -> i32 {
    let files = (from.file() as i32 - to.file() as i32).abs();
    files.max((from.rank() as i32 - to.rank() as i32).abs())
}

#[inline]
pub fn shelter(position: &Position, color: Color) -> Tapered {
    let pawns = position.pieces_of(color, Piece::Pawn);
    let king = position.pieces_of(color, Piece::King);
    let row = king | beside(king);
    let near = forward(row, color);
    w::SHELTER_NEAR.per(pawns & (row | near))
        + w::SHELTER_FAR.per(pawns & forward(near, color))
        + w::BARE_KING_FILE.per(row - files_of(pawns))
}

/// What `color` gains from its force round the enemy king.
#[inline]
pub fn attack(position: &Position, field: &Field, color: Color) -> Tapered {
    let ring = field.reach_of(!color, Piece::King);
    let zone = ring | forward(ring, !color);
    // A square that only the king guards falls to any two attackers.
    let weak = ring & field.reach(color) & !field.counts(!color).several();
    let safe =
        (!field.reach(!color) | (weak & field.counts(color).several())) - position.side(color);

    let mut danger = w::DANGER_PER_ATTACK * field.counts(color).sum(zone)
        + w::DANGER_PER_WEAK_SQUARE * weak.len() as i32;
    for piece in OFFICERS {
        let checking = attacks(piece, !color, position.king(!color), position.occupied());
        let can_check = !(checking & safe).is_disjoint(field.reach_of(color, piece));
        danger += w::DANGER_PER_SAFE_CHECK[piece as usize] * can_check as i32;
    }
    let square = danger.min(w::DANGER_LIMIT).pow(2);
    if position.pieces_of(color, Piece::Queen).is_empty() {
        tapered(square / w::DANGER_DIVISOR_WITHOUT_QUEEN, 0)
    } else {
        tapered(square / w::DANGER_DIVISOR, danger)
    }
}

#[inline]
pub fn mating_drive(position: &Position, color: Color) -> Tapered {
    if position.side(!color).len() > 1 || position.officers(color).is_empty() {
        return Tapered::default();
    }
    let prey = position.king(!color);
    let from_centre = 6 - inset(prey.file() as usize) - inset(prey.rank() as usize);
    w::DRIVE_TO_EDGE * from_centre + w::DRIVE_CLOSER * (7 - distance(position.king(color), prey))
}
