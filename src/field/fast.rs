//! The field as the search uses it: counts and masks.

use super::attacks::Attacks;
use super::{Counts, Rays, setwise};
use crate::chess::{BitBoard, Color, Piece, Position, Rank, Square, forward, pawn_captures};

/// How many pieces of each colour bear on each square.
///
/// ```
/// use tension::{Color, Field, Position, Rays, Square};
///
/// let start = Position::default();
/// assert_eq!(Field::new(&start, Rays::Geometric).count(Color::White, Square::F3), 3);
/// assert_eq!(Field::new(&start, Rays::Battery).count(Color::White, Square::F3), 4);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field([Attacks; Color::NUM]);

impl Field {
    /// The field of `position` under a ray rule.
    #[inline(never)]
    pub fn new(position: &Position, rays: Rays) -> Self {
        match rays {
            Rays::Geometric => Self::geometric(position),
            Rays::Battery => Self::piece_by_piece(position, rays),
        }
    }

    #[inline(always)]
    pub(super) fn geometric(position: &Position) -> Self {
        Self(setwise::attacks_of_both(position))
    }

    /// The plain way, which serves any ray rule.
    #[inline(never)]
    pub(super) fn piece_by_piece(position: &Position, rays: Rays) -> Self {
        Self(Color::ALL.map(|color| Attacks::piece_by_piece(position, color, rays)))
    }

    /// The number of `color`'s pieces that bear on `square`.
    #[inline]
    pub fn count(&self, color: Color, square: Square) -> i32 {
        self.counts(color).at(square)
    }

    /// The product of the two counts on `square`.
    pub fn tension(&self, square: Square) -> i32 {
        self.count(Color::White, square) * self.count(Color::Black, square)
    }

    #[inline]
    pub(crate) fn counts(&self, color: Color) -> &Counts {
        &self.0[color as usize].counts
    }

    /// The squares that `color` bears on.
    #[inline]
    pub(crate) fn reach(&self, color: Color) -> BitBoard {
        self.counts(color).any()
    }

    /// The squares that `color`'s pieces of one kind bear on.
    #[inline]
    pub(crate) fn reach_of(&self, color: Color, piece: Piece) -> BitBoard {
        self.0[color as usize].by_kind[piece as usize]
    }

    /// For each kind of piece, the squares that `color` bears on with something worth less.
    #[inline(always)]
    pub(crate) fn reach_of_lesser(&self, color: Color) -> [BitBoard; Piece::NUM] {
        let [pawns, knights, bishops, rooks, ..] = self.0[color as usize].by_kind;
        let minors = pawns | knights | bishops;
        [BitBoard::EMPTY, pawns, pawns, minors, minors | rooks, BitBoard::EMPTY]
    }

    /// The pieces of `color` that something worth less attacks.
    #[inline(always)]
    pub(crate) fn attacked_by_lesser(&self, position: &Position, color: Color) -> BitBoard {
        let lesser = self.reach_of_lesser(!color);
        let of = |piece: Piece| position.pieces(piece) & lesser[piece as usize];
        (of(Piece::Knight) | of(Piece::Bishop) | of(Piece::Rook) | of(Piece::Queen))
            & position.side(color)
    }

    /// The squares that `color` bears on with some other kind than `piece`.
    #[inline]
    pub(crate) fn reach_of_others(&self, color: Color, piece: Piece) -> BitBoard {
        let others = Piece::ALL.into_iter().filter(|&other| other != piece);
        others.fold(BitBoard::EMPTY, |all, other| all | self.reach_of(color, other))
    }

    /// The squares that both colours bear on.
    pub(crate) fn contested(&self) -> BitBoard {
        self.reach(Color::White) & self.reach(Color::Black)
    }

    /// The contested squares of greatest tension.
    #[cfg(feature = "lab")]
    pub(crate) fn hottest(&self) -> BitBoard {
        let greatest = self.contested().iter().map(|square| self.tension(square)).max();
        let squares = self.contested().iter().filter(|&at| Some(self.tension(at)) == greatest);
        squares.fold(BitBoard::EMPTY, |hottest, square| hottest | square.bitboard())
    }

    /// The squares on which `color` has the greater count.
    #[inline]
    pub(crate) fn dominated_by(&self, color: Color) -> BitBoard {
        self.counts(color).exceeds(self.counts(!color))
    }

    /// The pieces of `color`, king apart, that have more attackers than defenders.
    #[inline]
    pub(crate) fn hanging(&self, position: &Position, color: Color) -> BitBoard {
        (position.side(color) - position.pieces(Piece::King)) & self.dominated_by(!color)
    }

    /// The fragility of the opponent's pieces less that of `color`'s own, kings apart.
    #[inline]
    pub(crate) fn pressure(&self, position: &Position, color: Color) -> i32 {
        self.lead(color, self.hanging(position, color) | self.hanging(position, !color))
    }

    /// The sum over `squares` of `color`'s count less its opponent's.
    #[inline]
    pub(crate) fn lead(&self, color: Color, squares: BitBoard) -> i32 {
        self.counts(color).sum(squares) - self.counts(!color).sum(squares)
    }

    /// The pseudo-legal moves of `color`, without castling or en passant and with a promotion
    /// counted once. The field must be geometric.
    #[inline]
    pub(crate) fn mobility(&self, position: &Position, color: Color) -> i32 {
        let pawns = position.pieces_of(color, Piece::Pawn);
        let pushes = forward(pawns, color) - position.occupied();
        let third_rank = Rank::Third.relative_to(color).bitboard();
        let double_pushes = forward(pushes & third_rank, color) - position.occupied();
        // The counts include the empty squares that pawns bear on, which are no moves.
        let [west, east] = pawn_captures(pawns, color).map(|to| (to - position.occupied()).len());
        self.counts(color).sum(!position.side(color)) + (pushes.len() + double_pushes.len()) as i32
            - (west + east) as i32
    }
}
