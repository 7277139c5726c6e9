//! The root moves of one iteration, shared out over the threads.
//!
//! The first move sets a bound. The rest are handed out in ranked order, each to be tested against
//! that bound by one thread. Where there is only one thing to do, which is to score the first move
//! or a later one that beat the bound, all threads do it, and help each other through the table.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rayon::ThreadPool;
use rayon::prelude::*;

use super::parameters::PARALLEL_MIN_DEPTH;
use super::pruning::Candidate;
use super::searcher::{Memory, Searcher, Task};
use super::window::Window;
use crate::chess::{Checks, Move, Position};
use crate::ordering::Node;
use crate::search::{Line, Score};
use crate::work::{Budget, Halt, Meter, Work};

/// The search was halted part of the way through the root moves.
pub struct Interrupted {
    /// A line that is known to be at least as good as the last iteration's choice.
    pub improvement: Option<Line>,
}

impl From<Halt> for Interrupted {
    fn from(Halt: Halt) -> Self {
        Self { improvement: None }
    }
}

/// The root moves that have not been settled, in ranked order.
struct Queue(Mutex<VecDeque<Candidate>>);

impl Queue {
    fn lock(&self) -> MutexGuard<'_, VecDeque<Candidate>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn take(&self) -> Option<Candidate> {
        self.lock().pop_front()
    }

    fn put_back(&self, candidate: Candidate) {
        let mut waiting = self.lock();
        let place = waiting.partition_point(|other| other.rank < candidate.rank);
        waiting.insert(place, candidate);
    }
}

/// The threads of one search.
pub struct Team<'a> {
    root: &'a Position,
    searchers: Vec<Searcher<'a>>,
    pool: Option<&'a ThreadPool>,
    budget: Arc<Budget>,
}

impl<'a> Team<'a> {
    pub fn new(
        task: &Task<'a>,
        memories: &'a mut [Memory],
        pool: Option<&'a ThreadPool>,
        budget: Budget,
    ) -> Self {
        let budget = Arc::new(budget);
        let enlist = |memory| Searcher::new(task, memory, Meter::new(budget.clone()));
        let searchers = memories.iter_mut().map(enlist).collect();
        Self { root: task.game.position(), searchers, pool, budget }
    }

    pub fn work(&self) -> Work {
        self.searchers.iter().map(|searcher| searcher.meter.work()).sum()
    }

    pub fn furthest_ply(&self) -> usize {
        self.searchers.iter().map(|searcher| searcher.furthest_ply).max().unwrap_or(0)
    }

    /// The best of `moves` at `depth`. `favourite` was the best in the last iteration.
    pub fn best_line(
        &mut self,
        moves: &[Move],
        favourite: Option<Move>,
        depth: i32,
    ) -> Result<Line, Interrupted> {
        let queue = self.rank(moves, favourite, depth)?;
        let mut best = Line { score: -Score::INFINITE, moves: Vec::new() };
        if self.settle(&queue, &mut best, depth).is_ok() {
            return Ok(best);
        }
        let favourite_waits = queue.lock().iter().any(|waiting| Some(waiting.mv) == favourite);
        Err(Interrupted {
            improvement: (!favourite_waits && !best.moves.is_empty()).then_some(best),
        })
    }

    fn rank(&mut self, moves: &[Move], favourite: Option<Move>, depth: i32) -> Result<Queue, Halt> {
        let node = Node { depth, hash_move: favourite, ..Node::root(self.root) };
        let checks = Checks::new(self.root);
        let searcher = &mut self.searchers[0];
        searcher.meter.join_round();
        searcher.memory.pickers[0].reset();
        let mut ranked = VecDeque::with_capacity(moves.len());
        while let Some(mv) = searcher.next_move(&node)? {
            if moves.contains(&mv) {
                ranked.push_back(Candidate::new(&node, &checks, mv, ranked.len()));
            }
        }
        Ok(Queue(Mutex::new(ranked)))
    }

    /// Empties the queue, leaving its best move in `best`.
    fn settle(&mut self, queue: &Queue, best: &mut Line, depth: i32) -> Result<(), Halt> {
        let mut contender = queue.take();
        while let Some(candidate) = contender {
            let scored = self.score_together(&candidate, best.score, depth);
            let line = scored.inspect_err(|Halt| queue.put_back(candidate))?;
            if line.score > best.score {
                *best = line;
            }
            contender = self.find_challenger(queue, best.score, depth)?;
        }
        Ok(())
    }

    /// Searches one move in the window above `alpha`. The first thread to finish speaks for all.
    fn score_together(
        &mut self,
        candidate: &Candidate,
        alpha: Score,
        depth: i32,
    ) -> Result<Line, Halt> {
        let (root, window) = (self.root, Window { alpha, beta: Score::INFINITE });
        let lines = self.race(depth, |searcher| {
            let next = searcher.make(root, candidate.mv, 0);
            let score = -searcher.search::<true>(&next, -window, candidate.depth, 1).ok()?;
            searcher.memory.path.extend_variation(0, candidate.mv);
            Some(Line { score, moves: searcher.memory.path.variation(0).to_vec() })
        });
        lines.into_iter().next().ok_or(Halt)
    }

    /// Hands out the waiting moves until one beats `alpha` or none is left.
    fn find_challenger(
        &mut self,
        queue: &Queue,
        alpha: Score,
        depth: i32,
    ) -> Result<Option<Candidate>, Halt> {
        let root = self.root;
        let challengers = self.race(depth, |searcher| {
            let node = Node { depth, ..Node::root(root) };
            loop {
                let candidate = queue.take()?;
                let next = searcher.make(root, candidate.mv, 0);
                let tested = searcher.scout(&node, &candidate, &next, alpha);
                if tested.inspect_err(|Halt| queue.put_back(candidate)).ok()? > alpha {
                    return Some(candidate);
                }
            }
        });
        let mut challengers = challengers.into_iter();
        let first = challengers.next();
        challengers.for_each(|other| queue.put_back(other));
        if first.is_some() || queue.lock().is_empty() { Ok(first) } else { Err(Halt) }
    }

    /// Runs `job` on every thread. The first to come back with something halts the others.
    fn race<T: Send>(
        &mut self,
        depth: i32,
        job: impl Fn(&mut Searcher<'a>) -> Option<T> + Sync,
    ) -> Vec<T> {
        self.searchers.iter_mut().for_each(|searcher| searcher.meter.join_round());
        let Some(pool) = self.pool.filter(|_| depth >= PARALLEL_MIN_DEPTH) else {
            return job(&mut self.searchers[0]).into_iter().collect();
        };
        let run = |searcher: &mut Searcher<'a>| job(searcher).inspect(|_| self.budget.end_round());
        pool.install(|| self.searchers.par_iter_mut().with_max_len(1).filter_map(run).collect())
    }
}
