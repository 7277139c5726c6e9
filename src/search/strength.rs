//! Playing below full strength: few nodes, and a blurred evaluation.

use std::hash::{BuildHasher, RandomState};
use std::ops::RangeInclusive;

#[derive(Clone, Copy)]
struct Rung {
    elo: usize,
    nodes: f64,
    /// In centipawns.
    blur: f64,
}

/// `docs/results.md` says how the ratings were measured.
const LADDER: [Rung; 6] = [
    Rung { elo: 1000, nodes: 100.0, blur: 500.0 },
    Rung { elo: 1300, nodes: 250.0, blur: 300.0 },
    Rung { elo: 1600, nodes: 600.0, blur: 180.0 },
    Rung { elo: 1900, nodes: 1_500.0, blur: 100.0 },
    Rung { elo: 2200, nodes: 4_000.0, blur: 50.0 },
    Rung { elo: 2500, nodes: 12_000.0, blur: 20.0 },
];

pub const ELO_RANGE: RangeInclusive<usize> = LADDER[0].elo..=LADDER[LADDER.len() - 1].elo;

#[derive(Clone, Copy, Debug)]
pub struct Handicap {
    /// For each move, so that the strength does not depend on the machine.
    pub nodes: u64,
    blur: u64,
    seed: u64,
}

impl Handicap {
    /// Between rungs it goes in equal ratios. Each one made misjudges different positions.
    pub fn new(elo: usize) -> Self {
        let above = LADDER.partition_point(|rung| rung.elo < elo).clamp(1, LADDER.len() - 1);
        let (low, high) = (LADDER[above - 1], LADDER[above]);
        let share = (elo as f64 - low.elo as f64) / (high.elo - low.elo) as f64;
        let between = |low: f64, high: f64| (low * (high / low).powf(share)).round() as u64;
        Self {
            nodes: between(low.nodes, high.nodes),
            blur: between(low.blur, high.blur),
            seed: RandomState::new().hash_one(elo),
        }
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
        assert_eq!(Handicap::new(LADDER[2].elo).nodes, LADDER[2].nodes as u64);
    }
}
