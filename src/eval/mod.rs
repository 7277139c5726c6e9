//! Static evaluation, tapered between middlegame and endgame. It reads the node's field.

mod kings;
mod pawns;
mod pieces;
mod tapered;
mod weights;

use tapered::Tapered;
use weights::{DRAWISH_SCALE, FULL_SCALE, OPPOSITE_BISHOPS_SCALE, TEMPO};

use crate::chess::{BitBoard, Color, Piece, Position};
use crate::field::Field;

/// The worth of `position` to the side to move, in centipawns. `field` is its geometric field.
pub fn evaluate(position: &Position, field: &Field) -> i32 {
    let for_white = side(position, field, Color::White) - side(position, field, Color::Black);
    let blended = for_white.blend(position);
    let leader = if blended > 0 { Color::White } else { Color::Black };
    let scaled = blended * winning_chances(position, leader) / FULL_SCALE;
    TEMPO + if position.turn() == Color::White { scaled } else { -scaled }
}

#[inline]
fn side(position: &Position, field: &Field, color: Color) -> Tapered {
    pieces::placement(position, color)
        + pieces::activity(position, field, color)
        + pieces::threats(position, field, color)
        + pawns::structure(position, field, color)
        + pawns::passers(position, field, color)
        + kings::shelter(position, color)
        + kings::attack(position, field, color)
        + kings::mating_drive(position, color)
}

/// How much of its lead `leader` can hope to convert, out of [`FULL_SCALE`].
fn winning_chances(position: &Position, leader: Color) -> i32 {
    let officers = position.officers(leader) | position.officers(!leader);
    if position.pieces_of(leader, Piece::Pawn).is_empty() {
        let only_knights = position.officers(leader).is_subset(position.pieces(Piece::Knight));
        let pawns_against = position.pieces_of(!leader, Piece::Pawn).len() as i32;
        let short_of_a_rook = position.material(leader) + pawns_against < 4;
        if (short_of_a_rook && officers.len() <= 4)
            || (only_knights && position.officers(leader).len() <= 2)
        {
            return DRAWISH_SCALE;
        }
    }
    let opposite_bishops = officers == position.pieces(Piece::Bishop)
        && officers.len() == 2
        && position.officers(leader).len() == 1
        && (officers & BitBoard::DARK_SQUARES).len() == 1;
    if opposite_bishops { OPPOSITE_BISHOPS_SCALE } else { FULL_SCALE }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::field::Rays;
    use crate::testing::{for_random_positions, mirrored, position};

    fn score(position: &Position) -> i32 {
        evaluate(position, &Field::new(position, Rays::Geometric))
    }

    #[test]
    fn mirroring_the_colours_keeps_the_score() {
        for_random_positions(1000, |position| {
            assert_eq!(score(position), score(&mirrored(position)))
        });
    }

    #[test]
    fn the_king_hides_in_the_middlegame_and_centralises_in_the_endgame() {
        let prefers = |better, worse| score(&position(better)) > score(&position(worse));
        assert!(prefers(
            "rnbq1rk1/pppp1ppp/8/8/8/8/PPPP1PPP/RNBQ1RK1 w - -",
            "rnbq1rk1/pppp1ppp/8/8/4K3/8/PPPP1PPP/RNBQ1R2 w - -"
        ));
        assert!(prefers("6k1/5ppp/8/8/4K3/8/5PPP/8 w - -", "6k1/5ppp/8/8/8/8/5PPP/6K1 w - -"));
    }

    #[test]
    fn a_lead_that_cannot_mate_counts_for_little() {
        for fen in ["4k3/8/8/8/8/8/8/1N2K1N1 w - -", "2b1k3/8/8/8/8/8/8/R3K3 w - -"] {
            assert!(score(&position(fen)) < 100, "{fen}");
        }
        assert!(score(&position("4k3/8/8/8/8/8/8/R3K3 w - -")) > 400);
    }
}
