//! Scores in play: centipawns, with mates beyond them by their distance.

use std::ops::{Add, Neg, Sub};

use crate::ordering::MAX_PLY;

const MATE: i32 = 32_000;
/// Scores at least this far from zero are mates. The table can add one search's plies to another's.
const MATE_THRESHOLD: i32 = MATE - 4 * MAX_PLY as i32;
/// A win by the endgame tables, which ranks below every mate.
const TABLE_WIN: i32 = 28_000;
const DECISIVE_THRESHOLD: i32 = TABLE_WIN - 4 * MAX_PLY as i32;
/// Leaves room for the search to add margins to an evaluation without making it decisive.
const EVALUATION_LIMIT: i32 = 25_000;

/// The worth of a position to the side to move. It is in the search's own centipawns, and must be
/// [normalised](Self::normalised) to be shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(i32);

impl Score {
    pub const DRAW: Self = Self(0);
    pub const INFINITE: Self = Self(MATE + 1);

    pub fn from_evaluation(centipawns: i32) -> Self {
        Self(centipawns.clamp(-EVALUATION_LIMIT, EVALUATION_LIMIT))
    }

    /// Being checkmated `ply` plies from the root.
    pub fn mated_at(ply: usize) -> Self {
        Self(ply as i32 - MATE)
    }

    /// Entering an ending that the tables say is lost, `ply` plies from the root.
    pub fn lost_by_tables_at(ply: usize) -> Self {
        Self(ply as i32 - TABLE_WIN)
    }

    /// Meaningful unless the score is a mate.
    pub fn centipawns(self) -> i32 {
        self.0
    }

    pub fn is_mate(self) -> bool {
        self.0.abs() >= MATE_THRESHOLD
    }

    /// Whether it is a known result, by mate or by the tables, and not an estimate.
    pub fn is_decisive(self) -> bool {
        self.0.abs() >= DECISIVE_THRESHOLD
    }

    pub fn is_loss(self) -> bool {
        self.0 <= -DECISIVE_THRESHOLD
    }

    /// The plies to mate, whichever side gives it.
    pub fn mate_plies(self) -> Option<u32> {
        self.is_mate().then(|| (MATE - self.0.abs()) as u32)
    }

    /// The moves to mate, negative for the side that is mated.
    pub fn mate_moves(self) -> Option<i32> {
        self.mate_plies().map(|plies| plies.div_ceil(2) as i32 * self.0.signum())
    }

    pub(super) const fn negated(self) -> Self {
        Self(-self.0)
    }

    /// Halfway to `other`, or all the way if either is decisive, which cannot be averaged.
    pub(super) fn midway(self, other: Self) -> Self {
        if self.is_decisive() || other.is_decisive() {
            other
        } else {
            Self(self.0.midpoint(other.0))
        }
    }

    /// One part in `parts` of the way to `other`. A decisive score is neither moved nor moved towards.
    #[inline]
    pub(super) fn towards(self, other: Self, parts: i32) -> Self {
        if self.is_decisive() || other.is_decisive() {
            self
        } else {
            self + (other.0 - self.0) / parts
        }
    }

    /// The same result seen from `plies` further up the tree, or down it if negative.
    pub(super) fn seen_from_above(self, plies: i32) -> Self {
        if self.is_decisive() { Self(self.0 - plies * self.0.signum()) } else { self }
    }

    pub(super) fn to_bits(self) -> u16 {
        self.0 as u16
    }

    pub(super) fn from_bits(bits: u16) -> Self {
        Self(bits as i16 as i32)
    }
}

impl Neg for Score {
    type Output = Self;

    fn neg(self) -> Self {
        self.negated()
    }
}

impl Add<i32> for Score {
    type Output = Self;

    fn add(self, centipawns: i32) -> Self {
        Self(self.0 + centipawns)
    }
}

impl Sub<i32> for Score {
    type Output = Self;

    fn sub(self, centipawns: i32) -> Self {
        Self(self.0 - centipawns)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_estimates_are_moved_towards_each_other() {
        let [low, high, mate] = [Score::DRAW + 10, Score::DRAW + 100, -Score::mated_at(3)];
        assert_eq!(high.towards(low, 3), Score::DRAW + 70);
        assert_eq!([mate.towards(low, 3), high.towards(-mate, 3)], [mate, high]);
    }

    #[test]
    fn mates_count_moves_from_the_root() {
        let scores =
            [-Score::mated_at(1), -Score::mated_at(5), Score::mated_at(4), Score::DRAW - 7];
        assert_eq!(scores.map(Score::mate_moves), [Some(1), Some(3), Some(-2), None]);
        assert_eq!(Score::mated_at(4).seen_from_above(3), Score::mated_at(7));
        assert_eq!((-Score::mated_at(5)).seen_from_above(-2), -Score::mated_at(3));
    }
}
