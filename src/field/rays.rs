//! The two rules for where a ray ends.

use std::fmt;

use cozy_chess::{get_bishop_moves, get_line_rays, get_pawn_attacks, get_rook_moves};

use crate::chess::{BitBoard, Color, Piece, Position, Square, attacks};

/// Where the ray of a bishop, rook or queen ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rays {
    /// On the first occupied square.
    #[default]
    Geometric,
    /// As geometric, but it runs on through friendly pieces that slide along the same line, and
    /// one square past a friendly pawn that captures along it.
    Battery,
}

impl Rays {
    /// The squares that `color`'s `piece` on `from` bears on.
    #[inline]
    pub(super) fn reach(
        self,
        position: &Position,
        piece: Piece,
        color: Color,
        from: Square,
    ) -> BitBoard {
        match (self, piece) {
            (Self::Battery, Piece::Bishop) => diagonal_battery(position, color, from),
            (Self::Battery, Piece::Rook) => straight_battery(position, color, from),
            (Self::Battery, Piece::Queen) => {
                diagonal_battery(position, color, from) | straight_battery(position, color, from)
            }
            _ => attacks(piece, color, from, position.occupied()),
        }
    }
}

fn straight_battery(position: &Position, color: Color, from: Square) -> BitBoard {
    get_rook_moves(from, position.occupied() - (position.straight_sliders() & position.side(color)))
}

fn diagonal_battery(position: &Position, color: Color, from: Square) -> BitBoard {
    let blockers = position.occupied() - (position.diagonal_sliders() & position.side(color));
    let rays = get_bishop_moves(from, blockers);
    // For a pawn behind the slider, its capture square on this line lies within the rays already,
    // or is the slider's own square.
    let past = |pawn| get_pawn_attacks(pawn, color) & get_line_rays(from, pawn);
    let pawns = rays & position.pieces_of(color, Piece::Pawn);
    pawns.iter().fold(rays, |reach, pawn| reach | past(pawn)) - from.bitboard()
}

impl fmt::Display for Rays {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Geometric => "geometric",
            Self::Battery => "battery",
        })
    }
}
