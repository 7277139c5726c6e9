//! The root moves of one iteration, shared out over the threads.
//!
//! The first move sets a bound. The rest are handed out in ranked order, each to be tested against
//! that bound by one thread. Where there is only one thing to do, which is to score the first move
//! or a later one that beat the bound, all threads do it, and help each other through the table.

use std::cmp::Reverse;
use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

use super::candidate::Candidate;
use super::node_state::{Best, NodeState};
use super::parameters::PARALLEL_MIN_DEPTH;
use super::searcher::{Searcher, Task, ThreadData};
use super::window::Window;
use crate::chess::{Checks, Move, Position};
use crate::ordering::Node;
use crate::search::{Line, Listener, Progress, Score};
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

/// What the searches of one root move have shown.
#[derive(Clone, Copy, Default)]
struct RootMove {
    nodes: u64,
    is_lost: bool,
}

#[derive(Default)]
struct RootMoves(Mutex<HashMap<Move, RootMove>>);

impl RootMoves {
    fn lock(&self) -> MutexGuard<'_, HashMap<Move, RootMove>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Plays `mv` at the root, and records what `search` spends and finds on the position after it.
    fn search(
        &self,
        searcher: &mut Searcher,
        root: &Position,
        mv: Move,
        search: impl FnOnce(&mut Searcher, &Position) -> Result<Score, Halt>,
    ) -> Result<Score, Halt> {
        let before = searcher.meter.work().nodes;
        let next = searcher.make(root, mv, 0);
        let result = search(searcher, &next);
        let mut records = self.lock();
        let record = records.entry(mv).or_default();
        record.nodes += searcher.meter.work().nodes - before;
        record.is_lost |= result.as_ref().is_ok_and(|score| score.is_loss());
        result
    }
}

/// Threads that work on one iteration together. Several run in the caller's pool.
pub struct RootSearch<'a> {
    root: &'a Position,
    searchers: Vec<Searcher<'a>>,
    budget: Arc<Budget>,
    root_moves: RootMoves,
    listener: Option<&'a Listener>,
    /// The depth of the iteration in hand, which a search after a fail high may fall short of.
    pub iteration: i32,
}

impl<'a> RootSearch<'a> {
    pub fn new(task: &Task<'a>, threads: &'a mut [ThreadData], budget: &Arc<Budget>) -> Self {
        let searcher = |data| Searcher::new(task, data, Meter::new(budget.clone()));
        let searchers = threads.iter_mut().map(searcher).collect();
        let (root, budget) = (task.game.position(), budget.clone());
        Self {
            root,
            searchers,
            budget,
            root_moves: RootMoves::default(),
            listener: task.listener,
            iteration: 0,
        }
    }

    /// For a search that only helps another.
    pub fn silent(self) -> Self {
        Self { listener: None, ..self }
    }

    /// Tells the listener that the score lies outside the window, with `mv` the best so far.
    pub fn announce_bound(&mut self, mv: Move, score: Score, is_lower: bool) {
        if let Some(listener) = self.listener {
            listener(Progress::Bound {
                depth: self.iteration,
                mv,
                score,
                is_lower,
                work: self.work(),
            });
        }
    }

    /// All that the budget has paid for, with any other search's work up to a moment ago.
    pub fn work(&mut self) -> Work {
        self.searchers.iter_mut().for_each(|searcher| searcher.meter.publish());
        self.budget.spent()
    }

    /// The share of this search's nodes that went to the root move `mv`.
    pub fn node_share(&self, mv: Move) -> f64 {
        let records = self.root_moves.lock();
        let total: u64 = records.values().map(|record| record.nodes).sum();
        records.get(&mv).map_or(0.0, |own| own.nodes as f64 / total.max(1) as f64)
    }

    /// Those of `moves` that have not been seen to lose, the hardest to refute first.
    pub fn unrefuted(&self, moves: &[Move]) -> Vec<Move> {
        let records = self.root_moves.lock();
        let record = |mv: &Move| records.get(mv).copied().unwrap_or_default();
        let mut unrefuted = moves.to_vec();
        unrefuted.retain(|mv| !record(mv).is_lost);
        unrefuted.sort_by_key(|mv| Reverse(record(mv).nodes));
        unrefuted
    }

    pub fn seldepth(&self) -> usize {
        self.searchers.iter().map(|searcher| searcher.seldepth).max().unwrap_or(0)
    }

    /// The best of `moves` at `depth`, or a bound if it lies outside `window`. `previous_best` was the
    /// best before.
    pub fn best_line(
        &mut self,
        moves: &[Move],
        previous_best: Option<Move>,
        window: Window,
        depth: i32,
    ) -> Result<Line, Interrupted> {
        self.searchers.iter_mut().for_each(|searcher| searcher.root_depth = depth);
        let queue = self.rank(moves, previous_best, depth)?;
        let mut best = Line { score: -Score::INFINITE, moves: Vec::new() };
        if self.settle(&queue, &mut best, window, depth).is_ok() {
            return Ok(best);
        }
        let previous_best_waits =
            queue.lock().iter().any(|waiting| Some(waiting.mv) == previous_best);
        // A loss says nothing of the root until every move has it.
        let is_better = !previous_best_waits && best.score > window.alpha && !best.score.is_loss();
        Err(Interrupted { improvement: is_better.then_some(best) })
    }

    fn rank(
        &mut self,
        moves: &[Move],
        previous_best: Option<Move>,
        depth: i32,
    ) -> Result<Queue, Halt> {
        let node = Node { depth, tt_move: previous_best, ..Node::root(self.root) };
        let checks = Checks::new(self.root);
        let searcher = &mut self.searchers[0];
        searcher.meter.join_round();
        searcher.data.picker.start(&node);
        let mut ranked = VecDeque::with_capacity(moves.len());
        while let Some(pick) = searcher.next_move(&node)? {
            if moves.contains(&pick.mv) {
                ranked.push_back(Candidate::new(&node, &checks, pick, ranked.len()));
            }
        }
        Ok(Queue(Mutex::new(ranked)))
    }

    /// Empties the queue, or stops at a move that fails high, and leaves the best move in `best`.
    fn settle(
        &mut self,
        queue: &Queue,
        best: &mut Line,
        mut window: Window,
        depth: i32,
    ) -> Result<(), Halt> {
        let mut next = queue.take();
        while let Some(candidate) = next {
            let scored = self.search_together(&candidate, window, depth);
            let line = scored.inspect_err(|Halt| queue.put_back(candidate))?;
            if line.score > best.score {
                window.alpha = window.alpha.max(line.score);
                *best = line;
            }
            if best.score >= window.beta {
                break;
            }
            next = self.scout_remaining(queue, window.alpha, depth)?;
        }
        Ok(())
    }

    /// Searches one move in the whole window. The first thread to finish speaks for all.
    fn search_together(
        &mut self,
        candidate: &Candidate,
        window: Window,
        depth: i32,
    ) -> Result<Line, Halt> {
        announce_move(self.listener, self.iteration, candidate);
        let lines = self.race(depth, |searcher, node, root_moves| {
            let score = root_moves
                .search(searcher, node.position, candidate.mv, |searcher, next| {
                    searcher.full_window_search(node, &NodeState::ROOT, candidate, next, window)
                })
                .ok()?;
            searcher.data.stack.update_pv(0, candidate.mv);
            Some(Line { score, moves: searcher.data.stack.pv(0).to_vec() })
        });
        lines.into_iter().next().ok_or(Halt)
    }

    /// Hands out the waiting moves until one beats `alpha` or none is left.
    fn scout_remaining(
        &mut self,
        queue: &Queue,
        alpha: Score,
        depth: i32,
    ) -> Result<Option<Candidate>, Halt> {
        let (listener, iteration) = (self.listener, self.iteration);
        let best = &Best::new(alpha, Window::just_above(alpha));
        let fail_highs = self.race(depth, |searcher, node, root_moves| {
            loop {
                let candidate = queue.take()?;
                announce_move(listener, iteration, &candidate);
                let tested =
                    root_moves.search(searcher, node.position, candidate.mv, |searcher, next| {
                        searcher.null_window_search(node, &NodeState::ROOT, &candidate, next, best)
                    });
                if tested.inspect_err(|Halt| queue.put_back(candidate)).ok()? > alpha {
                    return Some(candidate);
                }
            }
        });
        let mut fail_highs = fail_highs.into_iter();
        let first = fail_highs.next();
        fail_highs.for_each(|other| queue.put_back(other));
        if first.is_some() || queue.lock().is_empty() { Ok(first) } else { Err(Halt) }
    }

    /// Runs `job` on every thread. The first to come back with something halts the others.
    fn race<T: Send>(
        &mut self,
        depth: i32,
        job: impl Fn(&mut Searcher<'a>, &Node, &RootMoves) -> Option<T> + Sync,
    ) -> Vec<T> {
        let (root, root_moves) = (self.root, &self.root_moves);
        let job = |searcher: &mut _| job(searcher, &Node { depth, ..Node::root(root) }, root_moves);
        self.searchers.iter_mut().for_each(|searcher| searcher.meter.join_round());
        if self.searchers.len() == 1 || depth < PARALLEL_MIN_DEPTH {
            return job(&mut self.searchers[0]).into_iter().collect();
        }
        let run = |searcher: &mut Searcher<'a>| job(searcher).inspect(|_| self.budget.end_round());
        self.searchers.par_iter_mut().with_max_len(1).filter_map(run).collect()
    }
}

fn announce_move(listener: Option<&Listener>, depth: i32, candidate: &Candidate) {
    if let Some(listener) = listener {
        listener(Progress::Move { depth, mv: candidate.mv, number: candidate.rank + 1 });
    }
}
