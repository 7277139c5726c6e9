//! The squares that pieces bear on.

use cozy_chess::{
    get_bishop_moves, get_king_moves, get_knight_moves, get_pawn_attacks, get_rook_moves,
};

use super::{BitBoard, Color, File, Piece, Position, Square};

/// The squares that a piece bears on. Each ray includes its first occupied square.
#[inline(always)]
pub fn attacks(piece: Piece, color: Color, from: Square, occupied: BitBoard) -> BitBoard {
    match piece {
        Piece::Pawn => get_pawn_attacks(from, color),
        Piece::Knight => get_knight_moves(from),
        Piece::Bishop => get_bishop_moves(from, occupied),
        Piece::Rook => get_rook_moves(from, occupied),
        Piece::Queen => get_bishop_moves(from, occupied) | get_rook_moves(from, occupied),
        Piece::King => get_king_moves(from),
    }
}

/// The squares one rank ahead, as `color` sees it.
#[inline]
pub fn forward(squares: BitBoard, color: Color) -> BitBoard {
    BitBoard(match color {
        Color::White => squares.0 << 8,
        Color::Black => squares.0 >> 8,
    })
}

/// The capture squares of all `pawns`, towards the a-file and towards the h-file.
#[inline]
pub fn pawn_captures(pawns: BitBoard, color: Color) -> [BitBoard; 2] {
    let ahead = forward(pawns, color);
    [BitBoard((ahead - File::A.bitboard()).0 >> 1), BitBoard((ahead - File::H.bitboard()).0 << 1)]
}

impl Position {
    /// The pieces of both colours that bear on `square` when only `occupied` blocks the rays.
    #[inline]
    pub(crate) fn attackers(&self, square: Square, occupied: BitBoard) -> BitBoard {
        (get_pawn_attacks(square, Color::Black) & self.pieces_of(Color::White, Piece::Pawn))
            | (get_pawn_attacks(square, Color::White) & self.pieces_of(Color::Black, Piece::Pawn))
            | (get_knight_moves(square) & self.pieces(Piece::Knight))
            | (get_king_moves(square) & self.pieces(Piece::King))
            | self.sliding_attackers(square, occupied)
    }

    /// The bishops, rooks and queens among [`Self::attackers`].
    #[inline]
    pub(crate) fn sliding_attackers(&self, square: Square, occupied: BitBoard) -> BitBoard {
        (get_bishop_moves(square, occupied) & self.diagonal_sliders())
            | (get_rook_moves(square, occupied) & self.straight_sliders())
    }

    /// Bishops and queens of both colours.
    #[inline]
    pub(crate) fn diagonal_sliders(&self) -> BitBoard {
        self.pieces(Piece::Bishop) | self.pieces(Piece::Queen)
    }

    /// Rooks and queens of both colours.
    #[inline]
    pub(crate) fn straight_sliders(&self) -> BitBoard {
        self.pieces(Piece::Rook) | self.pieces(Piece::Queen)
    }
}
