//! What the threads know together about the root moves: which are left, and what each has cost.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::candidate::Candidate;
use super::searcher::Searcher;
use crate::chess::{Move, Position};
use crate::search::Score;
use crate::work::Halt;

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The root moves that have not been settled, in ranked order, each with the number of threads on it.
pub struct Queue(Mutex<Vec<(Candidate, usize)>>);

impl Queue {
    pub fn new(ranked: Vec<Candidate>) -> Self {
        Self(Mutex::new(ranked.into_iter().map(|candidate| (candidate, 0)).collect()))
    }

    /// The first move with the fewest threads. Once every move has one, a thread helps another
    /// rather than wait for it. The flag says whether the caller is the first on the move.
    pub fn hand_out(&self) -> Option<(Candidate, bool)> {
        let mut moves = lock(&self.0);
        let (candidate, threads) = moves.iter_mut().min_by_key(|(_, threads)| *threads)?;
        *threads += 1;
        Some((*candidate, *threads == 1))
    }

    /// The threads have been halted, so none is on a move.
    pub fn recall(&self) {
        lock(&self.0).iter_mut().for_each(|(_, threads)| *threads = 0);
    }

    pub fn settle(&self, mv: Move) {
        lock(&self.0).retain(|(candidate, _)| candidate.mv != mv);
    }

    pub fn contains(&self, mv: Move) -> bool {
        lock(&self.0).iter().any(|(candidate, _)| candidate.mv == mv)
    }
}

/// What the searches of one root move have shown.
#[derive(Clone, Copy, Default)]
struct RootMove {
    nodes: u64,
    is_lost: bool,
}

#[derive(Default)]
pub struct RootMoves(Mutex<HashMap<Move, RootMove>>);

impl RootMoves {
    /// Plays `mv` at the root, and records what `search` spends and finds on the position after it.
    pub fn search(
        &self,
        searcher: &mut Searcher,
        root: &Position,
        mv: Move,
        search: impl FnOnce(&mut Searcher, &Position) -> Result<Score, Halt>,
    ) -> Result<Score, Halt> {
        let before = searcher.meter.work().nodes;
        let next = searcher.make(root, mv, 0);
        let result = search(searcher, &next);
        let mut records = lock(&self.0);
        let record = records.entry(mv).or_default();
        record.nodes += searcher.meter.work().nodes - before;
        record.is_lost |= result.as_ref().is_ok_and(|score| score.is_loss());
        result
    }

    /// The share of the search's nodes that went to `mv`.
    pub fn node_share(&self, mv: Move) -> f64 {
        let records = lock(&self.0);
        let total: u64 = records.values().map(|record| record.nodes).sum();
        records.get(&mv).map_or(0.0, |own| own.nodes as f64 / total.max(1) as f64)
    }

    /// Those of `moves` that have not been seen to lose, the hardest to refute first.
    pub fn unrefuted(&self, moves: &[Move]) -> Vec<Move> {
        let records = lock(&self.0);
        let record = |mv: &Move| records.get(mv).copied().unwrap_or_default();
        let mut unrefuted = moves.to_vec();
        unrefuted.retain(|mv| !record(mv).is_lost);
        unrefuted.sort_by_key(|mv| Reverse(record(mv).nodes));
        unrefuted
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moves_go_out_in_ranked_order_and_then_spare_threads_help() {
        let moves: [Move; 3] = ["e2e4", "d2d4", "c2c4"].map(|text| text.parse().unwrap());
        let candidate =
            |(mv, rank)| Candidate { mv, rank, is_quiet: true, gives_check: false, prior: 0 };
        let queue = Queue::new(moves.into_iter().zip(0..).map(candidate).collect());
        let next = || queue.hand_out().map(|(candidate, is_first)| (candidate.rank, is_first));
        assert_eq!([next(), next(), next()], [(0, true), (1, true), (2, true)].map(Some));
        assert_eq!(next(), Some((0, false)));
        queue.settle(moves[1]);
        assert_eq!([next(), next()], [(2, false), (0, false)].map(Some));
        queue.recall();
        assert_eq!(next(), Some((0, true)));
        assert_eq!(moves.map(|mv| queue.contains(mv)), [true, false, true]);
        queue.settle(moves[0]);
        queue.settle(moves[2]);
        assert_eq!(next(), None);
    }
}
