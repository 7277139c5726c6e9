//! Playing below full strength: few nodes, and a blurred evaluation.

use std::hash::{BuildHasher, RandomState};
use std::ops::RangeInclusive;

use crate::chess::Position;
use crate::eval::bare_king;

#[derive(Clone, Copy)]
struct Level {
    elo: usize,
    nodes: f64,
    /// In centipawns.
    blur: f64,
}

/// `docs/results.md` says how the ratings were measured.
const LEVELS: [Level; 5] = [
    Level { elo: 1000, nodes: 105.0, blur: 680.0 },
    Level { elo: 1350, nodes: 165.0, blur: 475.0 },
    Level { elo: 1700, nodes: 250.0, blur: 345.0 },
    Level { elo: 2100, nodes: 1_050.0, blur: 135.0 },
    Level { elo: 2500, nodes: 2_900.0, blur: 55.0 },
];

const MATING_NODES: u64 = 20_000;

pub const ELO_RANGE: RangeInclusive<usize> = LEVELS[0].elo..=LEVELS[LEVELS.len() - 1].elo;

#[derive(Clone, Copy, Debug)]
pub struct Handicap {
    /// For each move, so that the strength does not depend on the machine.
    pub nodes: u64,
    blur: u64,
    seed: u64,
}

impl Handicap {
    /// Between levels it goes in equal ratios. Each one made misjudges different positions.
    pub fn new(elo: usize) -> Self {
        let above = LEVELS.partition_point(|level| level.elo < elo).clamp(1, LEVELS.len() - 1);
        let (low, high) = (LEVELS[above - 1], LEVELS[above]);
        let share = (elo as f64 - low.elo as f64) / (high.elo - low.elo) as f64;
        let between = |low: f64, high: f64| (low * (high / low).powf(share)).round() as u64;
        Self {
            nodes: between(low.nodes, high.nodes),
            blur: between(low.blur, high.blur),
            seed: RandomState::new().hash_one(elo),
        }
    }

    /// Mating a bare king is a matter of technique, which every setting has.
    pub fn at(self, root: &Position) -> Self {
        if bare_king::score(root).is_some_and(|score| score > 0) {
            return Self { nodes: self.nodes.max(MATING_NODES), blur: 0, ..self };
        }
        self
    }

    /// The centipawns by which the position with this `key` is misjudged.
    pub fn error(self, key: u64) -> i32 {
        let blur = self.blur as i32;
        fastrand::Rng::with_seed(key ^ self.seed).i32(-blur..=blur)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_higher_rating_has_more_nodes_and_less_blur() {
        let handicaps: Vec<_> = ELO_RANGE.step_by(50).map(Handicap::new).collect();
        assert!(
            handicaps.is_sorted_by(|low, high| low.nodes < high.nodes && low.blur >= high.blur)
        );
        assert_eq!(Handicap::new(LEVELS[2].elo).nodes, LEVELS[2].nodes as u64);
    }
}
