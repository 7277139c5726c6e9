//! Static evaluation, tapered between middlegame and endgame. It reads the node's field.
//!
//! It is a sum of weights, so the code that scores a position also tells the tuner what it holds.

#![expect(clippy::inline_always, reason = "each colour gets code of its own, with no tests of it")]

pub mod chances;
pub mod endings;
mod geometry;
mod kings;
mod pawns;
mod pieces;
pub mod tapered;
pub mod terms;
mod threats;
mod weights;

use endings::{FULL_SCALE, mating_drive, winning_chances};
use tapered::Tapered;
use terms::{Tally, Term};

use crate::chess::{Color, Position};
use crate::field::Field;

/// The worth of `position` to the side to move, in centipawns. `field` is its geometric field.
pub fn evaluate(position: &Position, field: &Field) -> i32 {
    let [white, black] = sides::<Tapered>(position, field);
    let for_white = (white - black).blend(position);
    let leader = if for_white > 0 { Color::White } else { Color::Black };
    let lead = for_white.abs() + mating_drive(position, leader) * (for_white != 0) as i32;
    let scaled = lead * winning_chances(position, leader) / FULL_SCALE;
    if leader == position.turn() { scaled } else { -scaled }
}

/// All that counts for White, and for Black.
#[inline]
pub fn sides<T: Tally>(position: &Position, field: &Field) -> [T; Color::NUM] {
    [side(position, field, Color::White), side(position, field, Color::Black)]
}

#[inline(always)]
fn side<T: Tally>(position: &Position, field: &Field, color: Color) -> T {
    let mut tally = T::default();
    tally.add(Term::Tempo.at(0, 0), (color == position.turn()) as i32);
    pieces::placement(&mut tally, position, field, color);
    pieces::posts(&mut tally, position, field, color);
    threats::threats(&mut tally, position, field, color);
    pawns::structure(&mut tally, position, field, color);
    kings::shelter(&mut tally, position, color);
    kings::attack(&mut tally, position, field, color);
    tally
}

impl Tally for Tapered {
    #[inline]
    fn add(&mut self, weight: usize, times: i32) {
        *self += weights::WEIGHTS[weight] * times;
    }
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
            assert_eq!(score(position), score(&mirrored(position)));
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
