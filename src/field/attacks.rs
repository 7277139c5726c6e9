//! One colour's half of the field, and the plain way to build it.

use super::{Counts, Rays};
use crate::chess::{BitBoard, Color, Piece, Position};

/// Where one colour's pieces bear.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Attacks {
    pub counts: Counts,
    pub by_kind: [BitBoard; Piece::NUM],
}

impl Attacks {
    pub fn piece_by_piece(position: &Position, color: Color, rays: Rays) -> Self {
        let mut side = Self::default();
        for from in position.side(color) {
            let piece = position.kind_on(from);
            let reach = rays.reach(position, piece, color, from);
            side.counts.add(reach);
            side.by_kind[piece as usize] |= reach;
        }
        side
    }
}
