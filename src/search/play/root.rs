//! The root moves of one iteration, shared out over the threads.
//!
//! The first move sets a bound. The rest are handed out in ranked order, each to be tested against
//! that bound by one thread. All threads search the first move together, and so they do a later one
//! that beat the bound. Threads that share a move divide its subtree by [ABDADA](super::abdada).

use std::sync::Arc;

use rayon::prelude::*;

use super::abdada::BusyMoves;
use super::candidate::Candidate;
use super::node_state::{Best, NodeState};
use super::parameters::PARALLEL_MIN_DEPTH;
use super::root_moves::{Queue, RootMoves};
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

/// Threads that work on one iteration together. Several run in the caller's pool.
pub struct RootSearch<'a> {
    root: &'a Position,
    searchers: Vec<Searcher<'a>>,
    budget: Arc<Budget>,
    pub root_moves: RootMoves,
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

    /// For threads that are to keep out of each other's way.
    pub fn deferring(mut self, busy: &'a BusyMoves) -> Self {
        self.searchers.iter_mut().for_each(|searcher| searcher.busy = Some(busy));
        self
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
        let previous_best_waits = previous_best.is_some_and(|mv| queue.contains(mv));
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
        let mut ranked = Vec::with_capacity(moves.len());
        while let Some(pick) = searcher.next_move(&node)? {
            if moves.contains(&pick.mv) {
                ranked.push(Candidate::new(&node, &checks, pick, ranked.len()));
            }
        }
        Ok(Queue::new(ranked))
    }

    /// Empties the queue, or stops at a move that fails high, and leaves the best move in `best`.
    fn settle(
        &mut self,
        queue: &Queue,
        best: &mut Line,
        mut window: Window,
        depth: i32,
    ) -> Result<(), Halt> {
        let mut next = queue.hand_out().map(|(candidate, _)| candidate);
        while let Some(candidate) = next {
            let line = self.search_together(&candidate, window, depth)?;
            queue.settle(candidate.mv);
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
        let mut lines = self.race(depth, |searcher, node, root_moves| {
            let score =
                root_moves.search(searcher, node.position, candidate.mv, |searcher, next| {
                    searcher.full_window_search(node, &NodeState::ROOT, candidate, next, window)
                })?;
            searcher.data.stack.update_pv(0, candidate.mv);
            Ok(Line { score, moves: searcher.data.stack.pv(0).to_vec() })
        })?;
        Ok(lines.swap_remove(0))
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
        queue.recall();
        let fail_highs = self.race(depth, |searcher, node, root_moves| {
            while let Some((candidate, is_first)) = queue.hand_out() {
                announce_move(listener.filter(|_| is_first), iteration, &candidate);
                let score = root_moves.search(
                    searcher,
                    node.position,
                    candidate.mv,
                    |searcher, next| {
                        searcher.null_window_search(node, &NodeState::ROOT, &candidate, next, best)
                    },
                )?;
                if score > alpha {
                    return Ok(Some(candidate));
                }
                queue.settle(candidate.mv);
            }
            Ok(None)
        })?;
        Ok(fail_highs.into_iter().flatten().next())
    }

    /// Runs `job` on every thread. The first to finish halts the others. Returns the results of those
    /// that finished, which are at least one.
    fn race<T: Send>(
        &mut self,
        depth: i32,
        job: impl Fn(&mut Searcher<'a>, &Node, &RootMoves) -> Result<T, Halt> + Sync,
    ) -> Result<Vec<T>, Halt> {
        let (root, root_moves) = (self.root, &self.root_moves);
        let job = |searcher: &mut _| job(searcher, &Node { depth, ..Node::root(root) }, root_moves);
        self.searchers.iter_mut().for_each(|searcher| searcher.meter.join_round());
        if self.searchers.len() == 1 || depth < PARALLEL_MIN_DEPTH {
            return Ok(vec![job(&mut self.searchers[0])?]);
        }
        let run =
            |searcher: &mut Searcher<'a>| job(searcher).inspect(|_| self.budget.end_round()).ok();
        let results: Vec<_> =
            self.searchers.par_iter_mut().with_max_len(1).filter_map(run).collect();
        if results.is_empty() { Err(Halt) } else { Ok(results) }
    }
}

fn announce_move(listener: Option<&Listener>, depth: i32, candidate: &Candidate) {
    if let Some(listener) = listener {
        listener(Progress::Move { depth, mv: candidate.mv, number: candidate.rank + 1 });
    }
}
