//! Material, placement, activity and threats.

use super::pawns::files_of;
use super::tapered::{Tapered, tapered};
use super::weights as w;
use crate::chess::{BitBoard, Color, Piece, Position, Rank, Square};
use crate::field::Field;

pub const OFFICERS: [Piece; 4] = [Piece::Knight, Piece::Bishop, Piece::Rook, Piece::Queen];

/// Material and placement, by piece and by square as White sees it.
static PLACEMENT: [[Tapered; Square::NUM]; Piece::NUM] = {
    let mut table = [[tapered(0, 0); Square::NUM]; Piece::NUM];
    let mut index = 0;
    while index < Piece::NUM * Square::NUM {
        let (kind, square) = (index / Square::NUM, index % Square::NUM);
        table[kind][square] = place(Piece::ALL[kind], Square::ALL[square]);
        index += 1;
    }
    table
};

/// How far a file or rank lies from the nearer edge, from 0 to 3.
pub const fn inset(line: usize) -> i32 {
    (if line < 4 { line } else { 7 - line }) as i32
}

const fn place(piece: Piece, square: Square) -> Tapered {
    let kind = piece as usize;
    let (file, rank) = (inset(square.file() as usize), inset(square.rank() as usize));
    let common = w::MATERIAL[kind]
        .plus_times(w::CENTRAL_FILE[kind], file)
        .plus_times(w::CENTRAL_RANK[kind], rank)
        .plus_times(w::ADVANCE[kind], square.rank() as i32);
    match piece {
        Piece::Pawn if file == 3 && rank == 3 => common.plus_times(w::CENTRE_PAWN, 1),
        Piece::King => common.plus_times(w::KING_FILE[file as usize], 1),
        _ => common,
    }
}

#[inline]
pub fn placement(position: &Position, color: Color) -> Tapered {
    let mut score = Tapered::default();
    for piece in Piece::ALL {
        for square in position.pieces_of(color, piece) {
            score += PLACEMENT[piece as usize][square.relative_to(color) as usize];
        }
    }
    score + w::BISHOP_PAIR * (position.pieces_of(color, Piece::Bishop).len() >= 2) as i32
}

#[inline]
pub fn activity(position: &Position, field: &Field, color: Color) -> Tapered {
    let pawns = position.pieces_of(color, Piece::Pawn);
    let safe = !(pawns | field.reach_of(!color, Piece::Pawn));
    let mut score = Tapered::default();
    for piece in OFFICERS {
        score += w::SAFE_REACH[piece as usize].per(field.reach_of(color, piece) & safe);
    }
    let rooks = position.pieces_of(color, Piece::Rook);
    let outposts = [Rank::Fifth, Rank::Sixth].map(|rank| rank.relative_to(color).bitboard());
    let posted = position.pieces_of(color, Piece::Knight) & (outposts[0] | outposts[1]);
    score
        + w::ROOK_AHEAD_OF_NO_PAWN.per(rooks - files_of(pawns))
        + w::ROOK_ON_OPEN_FILE.per(rooks - files_of(position.pieces(Piece::Pawn)))
        + w::KNIGHT_OUTPOST.per(posted & safe & field.reach_of(color, Piece::Pawn))
}

#[inline]
pub fn threats(position: &Position, field: &Field, color: Color) -> Tapered {
    let by_pawn = position.officers(!color) & field.reach_of(color, Piece::Pawn);
    let by_lesser = [Piece::Rook, Piece::Queen].into_iter().fold(BitBoard::EMPTY, |all, piece| {
        all | (position.pieces_of(!color, piece) & field.reach_of_lesser(color, piece))
    });
    let outnumbered = field.hanging(position, !color) - field.reach_of(!color, Piece::Pawn);
    w::THREAT_BY_PAWN.per(by_pawn)
        + w::THREAT_BY_LESSER_PIECE.per(by_lesser - by_pawn)
        + w::OUTNUMBERED_ENEMY.per(outnumbered)
}
