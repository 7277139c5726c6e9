//! What an experiment runs, and on how many of its positions.

use serde::{Deserialize, Serialize};

use crate::lab::split::Split;
use crate::ordering::Ordering;

/// The node budgets at which solved positions are counted.
pub const BUDGETS: [u64; 4] = [1_000, 10_000, 100_000, 1_000_000];
const BASELINES: [&str; 4] = ["unordered", "forcing", "standard", "threats"];

/// How much of the work is done on samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    Quick,
    Normal,
    Full,
}

/// A seeded sample of this many positions, spread over categories and splits, or all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sample(pub Option<usize>);

impl Sample {
    const ALL: Self = Self(None);

    const fn of(positions: usize) -> Self {
        Self(Some(positions))
    }

    /// Whether it holds the position that was drawn in this turn.
    pub fn holds(self, draw: usize) -> bool {
        self.0.is_none_or(|size| draw < size)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayBudget {
    pub nodes: u64,
    pub sample: Sample,
}

/// Everything but the positions and the engine that decides an experiment's rows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    pub orderings: Vec<Ordering>,
    /// The only split to run.
    pub split: Option<Split>,
    pub seed: u64,
    /// The positions that are run at all.
    pub sample: Sample,
    /// For records with neither `dm` nor `acd`.
    pub depth: Option<u32>,
    pub exact_nodes: u64,
    /// The positions whose certificates are written and verified.
    pub certified: Sample,
    /// In rising order.
    pub play: Vec<PlayBudget>,
}

impl Plan {
    pub fn new(effort: Effort, orderings: Vec<Ordering>, seed: u64) -> Self {
        let (all, of) = (Sample::ALL, Sample::of);
        // A play search always spends its whole budget, so the large ones take most of the time.
        let (sample, exact_nodes, certified, play): (_, _, _, &[Sample]) = match effort {
            Effort::Quick => (of(90), BUDGETS[2], of(18), &[all, all]),
            Effort::Normal => (all, BUDGETS[3], of(72), &[all, of(270), of(36), of(9)]),
            Effort::Full => (all, BUDGETS[3], all, &[all; BUDGETS.len()]),
        };
        let play = BUDGETS.into_iter().zip(play);
        let play = play.map(|(nodes, &sample)| PlayBudget { nodes, sample }).collect();
        Self { orderings, split: None, seed, sample, depth: None, exact_nodes, certified, play }
    }

    /// The usual baselines among the orderings, weakest first, or else the first ordering.
    pub fn baselines(&self) -> Vec<Ordering> {
        let find = |name| self.orderings.iter().copied().find(|it| it.name() == name);
        let usual: Vec<_> = BASELINES.into_iter().filter_map(find).collect();
        if usual.is_empty() { self.orderings.iter().copied().take(1).collect() } else { usual }
    }

    /// Adds each of the orderings again without each of its parts.
    pub fn add_ablations(&mut self) {
        let is_planned = |ordering| self.orderings.contains(&ordering);
        let is_wanted = |&it: &Ordering| it.whole().is_some_and(is_planned) && !is_planned(it);
        let ablations: Vec<_> = Ordering::ablations().filter(is_wanted).collect();
        self.orderings.extend(ablations);
    }

    /// The budgets at which exact results are counted, ending with the one they ran under.
    pub fn exact_budgets(&self) -> impl Iterator<Item = u64> {
        BUDGETS.into_iter().filter(|&nodes| nodes < self.exact_nodes).chain([self.exact_nodes])
    }
}

/// Whether this comparison is one of those that the experiment exists to make.
pub fn is_primary(ordering: Ordering, baseline: Ordering) -> bool {
    let is_classic = baseline == Ordering::STANDARD && ordering == Ordering::C5;
    is_classic
        || (ordering == Ordering::TENSION
            && [Ordering::STANDARD, Ordering::THREATS].contains(&baseline))
}
