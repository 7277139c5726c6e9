//! Which moves give check, read off masks without making them.

use cozy_chess::{PieceMoves, get_between_rays, get_line_rays};

use super::{BitBoard, Move, Piece, Position, Rank, Square, attacks};

/// The masks that decide whether the moves of one position give check.
pub struct Checks<'a> {
    position: &'a Position,
    enemy_king: Square,
    /// For each kind of piece, the squares from which it would attack the enemy king.
    direct: [BitBoard; Piece::NUM],
    /// Pieces that alone screen the enemy king from a friendly slider.
    screens: BitBoard,
}

impl<'a> Checks<'a> {
    #[inline]
    pub fn new(position: &'a Position) -> Self {
        let (us, occupied) = (position.turn(), position.occupied());
        let enemy_king = position.king(!us);
        let from_king = |piece| attacks(piece, !us, enemy_king, occupied);
        let (diagonal, straight) = (from_king(Piece::Bishop), from_king(Piece::Rook));
        let (pawn, knight) = (from_king(Piece::Pawn), from_king(Piece::Knight));
        let direct = [pawn, knight, diagonal, straight, diagonal | straight, BitBoard::EMPTY];

        let mut screens = BitBoard::EMPTY;
        for slider in position.sliding_attackers(enemy_king, BitBoard::EMPTY) & position.side(us) {
            let between = get_between_rays(slider, enemy_king) & occupied;
            if between.len() == 1 {
                screens |= between;
            }
        }
        Self { position, enemy_king, direct, screens }
    }

    /// Whether the legal move `mv` of `piece` gives check.
    #[inline(always)]
    pub fn gives_check(&self, piece: Piece, mv: Move) -> bool {
        if self.irregular(piece).has(mv.to) {
            self.checks_once_made(mv)
        } else {
            self.regular(piece, mv.from).has(mv.to)
        }
    }

    #[cold]
    #[inline(never)]
    fn checks_once_made(&self, mv: Move) -> bool {
        self.position.after(mv).in_check()
    }

    /// The moves of `group` that give check.
    #[inline]
    pub fn among(&self, group: PieceMoves) -> impl Iterator<Item = Move> {
        let PieceMoves { piece, from, to } = group;
        let to = to & (self.regular(piece, from) | self.irregular(piece));
        PieceMoves { piece, from, to }.into_iter().filter(move |&mv| self.gives_check(piece, mv))
    }

    /// How many moves of `group` give check.
    #[inline]
    pub fn count_among(&self, group: PieceMoves) -> usize {
        if group.to.is_disjoint(self.irregular(group.piece)) {
            (group.to & self.regular(group.piece, group.from)).len() as usize
        } else {
            self.among(group).count()
        }
    }

    /// For a move that gives check: 1 if it is the mover's, 2 if it is uncovered, and 3 for both.
    /// Castling, en passant and promotion are not looked into.
    #[inline]
    pub fn manner(&self, piece: Piece, mv: Move) -> usize {
        if self.screens.has(mv.from) {
            2 + self.direct[piece as usize].has(mv.to) as usize
        } else {
            1
        }
    }

    #[inline]
    fn regular(&self, piece: Piece, from: Square) -> BitBoard {
        let direct = self.direct[piece as usize];
        if self.screens.has(from) { direct | !get_line_rays(from, self.enemy_king) } else { direct }
    }

    /// The targets of castling, en passant and promotion, which the masks do not cover.
    #[inline]
    fn irregular(&self, piece: Piece) -> BitBoard {
        let us = self.position.turn();
        match piece {
            Piece::Pawn => {
                let last_rank = Rank::Eighth.relative_to(us).bitboard();
                (self.position.noisy_targets(piece) - self.position.side(!us)) | last_rank
            }
            Piece::King => self.position.side(us),
            _ => BitBoard::EMPTY,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::for_random_positions;

    #[test]
    fn masks_agree_with_making_the_move() {
        for_random_positions(3000, |position| {
            let checks = Checks::new(position);
            position.generate(|group| {
                let made = group.into_iter().filter(|&mv| position.after(mv).in_check());
                assert!(checks.among(group).eq(made));
            });
        });
    }
}
