//! Running totals for each ordering over a stream of positions.

use super::Attempt;
use crate::work::Work;

#[derive(Clone, Copy, Debug, Default)]
pub struct Total {
    pub solved: u64,
    pub work: Work,
    pub seconds: f64,
    /// Over the positions that every ordering solved.
    log_nodes: f64,
}

#[derive(Debug, Default)]
pub struct Totals {
    pub positions: u64,
    pub solved_by_all: u64,
    pub orderings: Vec<Total>,
}

impl Totals {
    /// Adds one position, with an attempt for each ordering.
    pub fn add(&mut self, attempts: &[Attempt]) {
        let is_solved_by_all = attempts.iter().all(|attempt| attempt.solved);
        self.positions += 1;
        self.solved_by_all += u64::from(is_solved_by_all);
        self.orderings.resize_with(attempts.len(), Total::default);
        for (total, attempt) in self.orderings.iter_mut().zip(attempts) {
            total.solved += u64::from(attempt.solved);
            total.work += attempt.work;
            total.seconds += attempt.seconds;
            if is_solved_by_all {
                total.log_nodes += (attempt.work.nodes.max(1) as f64).ln();
            }
        }
    }

    /// The geometric mean of nodes-to-solve over the positions that every ordering solved.
    pub fn mean_nodes(&self, total: &Total) -> Option<f64> {
        (self.solved_by_all > 0).then(|| (total.log_nodes / self.solved_by_all as f64).exp())
    }
}
