//! Running totals for each solver over a stream of positions, in memory that does not grow with it.

use super::points::{Points, theme};
use super::{Attempt, Outcome};
use crate::work::Work;

/// Costs are counted by the power of ten, of nodes or of microseconds, that they are within.
const POWERS: usize = 20;
/// How many of the positions that separate the solvers are listed.
const MAX_SEPARATING: usize = 20;
const MAX_THEMES: usize = 100;

#[derive(Clone, Copy, Debug, Default)]
pub struct Total {
    pub solved: u64,
    pub work: Work,
    pub seconds: f64,
    pub by_power: [u64; POWERS],
    /// Over the positions that every solver solved.
    log_cost: f64,
}

/// The records of one theme that give points.
#[derive(Debug)]
pub struct Theme {
    key: String,
    pub name: String,
    pub most: u64,
    /// For each solver.
    pub points: Vec<u64>,
}

#[derive(Debug, Default)]
pub struct Totals {
    /// Whether the cost of a solution is its microseconds, and not its nodes.
    pub is_timed: bool,
    pub positions: u64,
    pub solved_by_all: u64,
    pub solved_by_some: u64,
    pub solvers: Vec<Total>,
    /// The first of those that only some solved: the id, and each attempt.
    pub separating: Vec<(String, Vec<Attempt>)>,
    pub themes: Vec<Theme>,
}

impl Totals {
    pub fn new(is_timed: bool) -> Self {
        Self { is_timed, ..Self::default() }
    }

    pub fn add(&mut self, Outcome { record, attempts, .. }: &Outcome, points: Option<&Points>) {
        let is_solved_by_all = attempts.iter().all(|attempt| attempt.solved);
        self.positions += 1;
        self.solved_by_all += u64::from(is_solved_by_all);
        self.solvers.resize_with(attempts.len(), Total::default);
        for (total, attempt) in self.solvers.iter_mut().zip(attempts) {
            let cost =
                if self.is_timed { (attempt.seconds * 1e6) as u64 } else { attempt.work.nodes };
            let power = cost.saturating_sub(1).checked_ilog10().map_or(0, |power| power + 1);
            total.solved += u64::from(attempt.solved);
            total.by_power[(power as usize).min(POWERS - 1)] += u64::from(attempt.solved);
            total.work.nodes = total.work.nodes.saturating_add(attempt.work.nodes);
            total.work.probes += attempt.work.probes;
            total.seconds += attempt.seconds;
            if is_solved_by_all {
                total.log_cost += (cost.max(1) as f64).ln();
            }
        }
        if !is_solved_by_all && attempts.iter().any(|attempt| attempt.solved) {
            self.solved_by_some += 1;
            if self.separating.len() < MAX_SEPARATING {
                self.separating.push((record.id.clone(), attempts.clone()));
            }
        }
        if let Some(points) = points {
            let theme = self.theme(&record.id);
            theme.most += u64::from(points.most());
            for (sum, attempt) in theme.points.iter_mut().zip(attempts) {
                *sum += u64::from(points.for_move(attempt.mv));
            }
        }
    }

    fn theme(&mut self, id: &str) -> &mut Theme {
        let place = |themes: &[Theme], key| themes.iter().position(|theme| theme.key == key);
        let has_room = self.themes.len() < MAX_THEMES || place(&self.themes, theme(id).0).is_some();
        let (key, name) = theme(if has_room { id } else { "" });
        let place = place(&self.themes, key).unwrap_or_else(|| {
            let points = vec![0; self.solvers.len()];
            self.themes.push(Theme { key: key.into(), name: name.into(), most: 0, points });
            self.themes.len() - 1
        });
        &mut self.themes[place]
    }

    /// The geometric mean of the cost over the positions that every solver solved.
    pub fn mean_cost(&self, total: &Total) -> Option<f64> {
        (self.solved_by_all > 0).then(|| (total.log_cost / self.solved_by_all as f64).exp())
    }
}
