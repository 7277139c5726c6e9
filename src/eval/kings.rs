//! The pawns before a king, and the force round it.

use super::geometry::seen_by;
use super::terms::{Tally, Term};
use crate::chess::{Color, File, Piece, Position, attacks, forward};
use crate::field::Field;

const OFFICERS: [Piece; 4] = [Piece::Knight, Piece::Bishop, Piece::Rook, Piece::Queen];

#[inline(always)]
pub fn shelter(tally: &mut impl Tally, position: &Position, color: Color) {
    let king = position.king(color).relative_to(color);
    let [ours, theirs] = [color, !color].map(|side| {
        // Slid down so that the king's rank is the first.
        seen_by(position.pieces_of(side, Piece::Pawn), color).0 >> (8 * king.rank() as u32)
    });
    let middle = (king.file() as usize).clamp(1, File::NUM - 2);
    for file in [middle - 1, middle, middle + 1].map(File::index) {
        let nearest = |pawns: u64| (pawns & file.bitboard().0).trailing_zeros() as usize / 8;
        let row = (file == king.file()) as usize;
        tally.once(Term::Shelter.at(row, nearest(ours)));
        tally.once(Term::Storm.at(row, nearest(theirs)));
    }
}

/// What `color` gains from its force round the enemy king.
#[inline(always)]
pub fn attack(tally: &mut impl Tally, position: &Position, field: &Field, color: Color) {
    let ring = field.reach_of(!color, Piece::King);
    let zone = ring | forward(ring, !color);
    // A square that only the king guards falls to any two attackers.
    let weak = ring & field.reach(color) & !field.counts(!color).several();
    let safe =
        (!field.reach(!color) | (weak & field.counts(color).several())) - position.side(color);

    let has_queen = !position.pieces_of(color, Piece::Queen).is_empty() as usize;
    tally.once(Term::KingZoneAttacks.at(has_queen, field.counts(color).sum(zone) as usize));
    tally.once(Term::KingWeakSquares.at(has_queen, weak.len() as usize));
    for (row, piece) in OFFICERS.into_iter().enumerate() {
        let reach = field.reach_of(color, piece);
        let checking = attacks(piece, !color, position.king(!color), position.occupied());
        tally.each(Term::KingZoneReach, row, reach & zone);
        tally.add(Term::SafeCheck.at(row, 0), !(checking & safe).is_disjoint(reach) as i32);
    }
}
