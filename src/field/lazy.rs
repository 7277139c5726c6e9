//! A node's field, built on first use and then shared by ordering, evaluation and pruning.

use std::cell::OnceCell;

use cozy_chess::PieceMoves;

use super::Field;
use crate::chess::{BitBoard, Move, Piece, Position, pawn_value};

/// The geometric field of a position.
pub struct LazyField<'a> {
    position: &'a Position,
    field: OnceCell<Field>,
}

impl<'a> LazyField<'a> {
    #[inline]
    pub fn new(position: &'a Position) -> Self {
        Self { position, field: OnceCell::new() }
    }

    #[inline]
    pub fn if_built(&self) -> Option<&Field> {
        self.field.get()
    }

    #[inline]
    pub fn get(&self) -> &Field {
        self.if_built().unwrap_or_else(|| self.build())
    }

    /// Counts straight into the cell. Copying a field that has just been written stalls the CPU.
    #[inline(never)]
    fn build(&self) -> &Field {
        let _ = self.field.set(Field::geometric(self.position));
        self.if_built().expect("it has been set")
    }

    /// As [`Position::generate`], but a field that is at hand shows where the king may go.
    #[inline(always)]
    pub fn generate(&self, mut visit: impl FnMut(PieceMoves)) {
        let (position, us) = (self.position, self.position.turn());
        // A check's ray goes on behind the king, where the field's does not.
        let field = self.if_built().filter(|_| !position.in_check() && !position.may_castle(us));
        let king = position.king(us);
        let origins = if field.is_some() { !king.bitboard() } else { BitBoard::FULL };
        #[expect(clippy::redundant_closure, reason = "a call through `&mut` is not inlined")]
        position.generate_from(
            origins,
            #[inline(always)]
            |group| visit(group),
        );
        if let Some(field) = field {
            let to = field.reach_of(us, Piece::King) - field.reach(!us) - position.side(us);
            if !to.is_empty() {
                visit(PieceMoves { piece: Piece::King, from: king, to });
            }
        }
    }

    /// As [`Position::see_ge`], but a field that is at hand spares most exchanges.
    #[inline(always)]
    pub fn see_ge(&self, mv: Move, threshold: i32) -> bool {
        let position = self.position;
        if let Some(field) = self.if_built() {
            let reach_of = |piece| field.reach_of(!position.turn(), piece);
            let rays = reach_of(Piece::Bishop) | reach_of(Piece::Rook) | reach_of(Piece::Queen);
            let may_uncover = rays.has(mv.from) | position.is_en_passant(mv);
            if !(field.reach(!position.turn()).has(mv.to) | may_uncover) {
                return threshold <= 0 || position.gain(mv) >= threshold;
            }
            let loss_to_pawn = pawn_value(position.mover(mv)) - pawn_value(Piece::Pawn);
            if reach_of(Piece::Pawn).has(mv.to) && position.gain(mv) - loss_to_pawn < threshold {
                return false;
            }
        }
        position.see_ge(mv, threshold)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::for_random_positions;

    #[test]
    fn the_field_changes_no_move_and_no_exchange() {
        for_random_positions(300, |position| {
            let field = LazyField::new(position);
            field.get();
            let mut moves = Vec::new();
            field.generate(|group| moves.extend(group));
            assert_eq!(moves, position.legal_moves(), "{position}");
            for mv in moves {
                for threshold in -9..=9 {
                    let expected = position.see_ge(mv, threshold);
                    assert_eq!(field.see_ge(mv, threshold), expected, "{mv} {position}");
                }
            }
        });
    }
}
