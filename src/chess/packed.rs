//! A move in sixteen bits, for tables and files.

use super::{Move, Piece, Square};

/// From the low bits up: origin 6, target 6, promotion 2 and kind 2, as in viriformat. Zero is no move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PackedMove(pub u16);

impl PackedMove {
    pub const KIND_SHIFT: u32 = 14;
    const PROMOTION: u16 = 3 << Self::KIND_SHIFT;

    #[inline]
    pub fn new(mv: Option<Move>) -> Self {
        Self(mv.map_or(0, |Move { from, to, promotion }| {
            let promotion = promotion.map_or(0, |piece| Self::PROMOTION | (piece as u16 - 1) << 12);
            from as u16 | (to as u16) << 6 | promotion
        }))
    }

    /// Any bits make some move, so it must be tested for legality.
    #[inline]
    pub fn unpack(self) -> Option<Move> {
        let bits = self.0 as usize;
        (bits != 0).then(|| Move {
            from: Square::index(bits & 63),
            to: Square::index(bits >> 6 & 63),
            promotion: (self.0 >= Self::PROMOTION).then(|| Piece::index((bits >> 12 & 3) + 1)),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::for_random_positions;

    #[test]
    fn every_legal_move_comes_back() {
        assert_eq!(PackedMove::new(None).unpack(), None);
        for_random_positions(200, |position| {
            for mv in position.legal_moves() {
                assert_eq!(PackedMove::new(Some(mv)).unpack(), Some(mv));
            }
        });
    }
}
