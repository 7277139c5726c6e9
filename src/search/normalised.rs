//! Scores as people and other programs are shown them.

use std::fmt;
use std::ops::Neg;

use super::Score;
use crate::chess::Position;
use crate::eval::chances::Model;

/// A score on the scale where +1.00 wins half of the games, whatever is left on the board. It displays as
/// `+0.35`, `#3` or `#-2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NormalisedScore(Score);

impl Score {
    /// For the score of `position`. A mate, or a win by the tables, stays as it is.
    pub fn normalised(self, position: &Position) -> NormalisedScore {
        NormalisedScore(if self.is_decisive() {
            self
        } else {
            Self::from_evaluation(Model::FITTED.normalise(self.centipawns(), position))
        })
    }
}

impl NormalisedScore {
    /// Meaningful unless the score is a mate.
    pub fn centipawns(self) -> i32 {
        self.0.centipawns()
    }

    /// The moves to mate, negative for the side that is mated.
    pub fn mate_moves(self) -> Option<i32> {
        self.0.mate_moves()
    }
}

impl Neg for NormalisedScore {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl fmt::Display for NormalisedScore {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.mate_moves() {
            Some(moves) => f.pad(&format!("#{moves}")),
            None => f.pad(&format!("{:+.2}", f64::from(self.centipawns()) / 100.0)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::position;

    #[test]
    fn the_lead_that_wins_half_the_games_is_one_pawn_in_every_phase() {
        let phases = [Position::default(), position("4k3/pppp4/8/8/8/8/PPPP4/4K3 w - -")];
        for (position, midpoint) in phases.iter().zip(Model::FITTED.midpoint) {
            let lead = Score::from_evaluation(midpoint as i32);
            assert!((Model::FITTED.chances(lead.centipawns(), position)[2] - 0.5).abs() < 1e-9);
            assert_eq!(
                [lead, -lead].map(|it| it.normalised(position).to_string()),
                ["+1.00", "-1.00"]
            );
        }
    }

    #[test]
    fn known_results_are_not_scaled_and_estimates_never_pass_for_them() {
        let shown = |score: Score| score.normalised(&Position::default());
        let mates = [-Score::mated_at(1), -Score::mated_at(5), Score::mated_at(4)];
        assert_eq!(mates.map(|score| shown(score).to_string()), ["#1", "#3", "#-2"]);
        assert_eq!(shown(Score::lost_by_tables_at(3)).centipawns(), -27_997);
        assert!(!shown(Score::from_evaluation(i32::MAX)).0.is_decisive());
    }
}
