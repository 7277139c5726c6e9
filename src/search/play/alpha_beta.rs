//! Principal variation search.

use arrayvec::ArrayVec;

use super::parameters::MAX_FAILED_QUIETS;
use super::pruning::{self, Candidate};
use super::searcher::{Best, Searcher, static_score, table_cutoff};
use super::window::Window;
use crate::chess::{Checks, Move, Position};
use crate::ordering::Node;
use crate::search::Score;
use crate::search::table::Bound;
use crate::work::Halt;

impl Searcher<'_> {
    /// The score of the position just entered at `ply`, searched `depth` plies further. Off the
    /// principal variation the window is a null one.
    pub fn search<const PV: bool>(
        &mut self,
        position: &Position,
        window: Window,
        depth: i32,
        ply: usize,
    ) -> Result<Score, Halt> {
        if depth <= 0 {
            return self.quiesce::<PV>(position, window, ply);
        }
        if let Some(score) = self.arrive::<PV>(position, ply)? {
            return Ok(score);
        }
        if !PV && let Some(score) = window.mate_distance_cutoff(ply) {
            return Ok(score);
        }
        let entry = self.look_up(position, ply);
        if !PV && let Some(score) = table_cutoff(entry, position, window, depth, ply) {
            return Ok(score);
        }

        let hash_move = entry.and_then(|entry| entry.best_move);
        let recent = self.memory.path.recent(ply);
        let node = Node { ply, depth, is_pv: PV, hash_move, recent, ..Node::root(position) };
        let may_prune = !PV && self.prunes_nodes && !position.in_check();
        let standing = may_prune.then(|| static_score(position, &node.field));
        if let Some(standing) = standing {
            if pruning::is_far_ahead(standing, window, depth) {
                return Ok(standing);
            }
            if let Some(score) = self.null_move_cutoff(&node, standing, window)? {
                return Ok(score);
            }
        }

        let best = self.search_moves::<PV>(&node, standing, window)?;
        self.remember(position, ply, depth, window, &best);
        Ok(best.score)
    }

    /// If the side to move can pass and still fail high, a real move will very likely do so too.
    fn null_move_cutoff(
        &mut self,
        node: &Node,
        standing: Score,
        window: Window,
    ) -> Result<Option<Score>, Halt> {
        let ply = node.ply;
        let depth = pruning::null_move_depth(node, standing, window);
        let allowed = depth.filter(|_| ply >= self.null_move_min_ply);
        let Some((depth, passed)) =
            allowed.and_then(|depth| Some((depth, node.position.after_pass()?)))
        else {
            return Ok(None);
        };
        self.memory.path.enter(ply + 1, None, &passed);
        let score = -self.search::<false>(&passed, -window, depth, ply + 1)?;
        if score < window.beta {
            return Ok(None);
        }
        if pruning::null_move_needs_proof(node) {
            let outer = std::mem::replace(&mut self.null_move_min_ply, ply + depth as usize);
            let proof = self.search::<false>(node.position, window, depth, ply);
            self.null_move_min_ply = outer;
            if proof? < window.beta {
                return Ok(None);
            }
        }
        // A mate that follows a pass proves nothing.
        Ok(Some(if score.is_mate() { window.beta } else { score }))
    }

    fn search_moves<const PV: bool>(
        &mut self,
        node: &Node,
        standing: Option<Score>,
        window: Window,
    ) -> Result<Best, Halt> {
        let (position, ply) = (node.position, node.ply);
        let checks = Checks::new(position);
        let mut best = Best::new(-Score::INFINITE, window);
        let mut failed_quiets = ArrayVec::<Move, MAX_FAILED_QUIETS>::new();
        self.memory.history.forget_killers(ply + 2);
        self.memory.pickers[ply].reset();

        for rank in 0.. {
            let Some(mv) = self.next_move(node)? else { break };
            let candidate = Candidate::new(node, &checks, mv, rank);
            if self.selective && candidate.is_hopeless(node, standing, &best) {
                continue;
            }
            let score = self.search_move::<PV>(node, &candidate, best.window)?;
            self.consider::<PV>(&mut best, mv, score, ply);
            if best.is_cutoff() {
                self.memory.history.record_cutoff(node, mv, &failed_quiets);
                break;
            }
            if candidate.is_quiet && !failed_quiets.is_full() {
                failed_quiets.push(mv);
            }
        }
        if best.score == -Score::INFINITE {
            best.score = if position.in_check() { Score::mated_at(ply) } else { Score::DRAW };
        }
        Ok(best)
    }

    /// The first move gets the whole window. Each later one must beat alpha in a null window first.
    #[inline]
    fn search_move<const PV: bool>(
        &mut self,
        node: &Node,
        candidate: &Candidate,
        window: Window,
    ) -> Result<Score, Halt> {
        let next = self.make(node.position, candidate.mv, node.ply);
        if !PV || candidate.rank > 0 {
            let score = self.scout(node, candidate, &next, window.alpha)?;
            if !PV || window.bound_of(score) != Bound::Exact {
                return Ok(score);
            }
        }
        Ok(-self.search::<true>(&next, -window, candidate.depth, node.ply + 1)?)
    }

    /// Tests whether the move that led to `next` beats `alpha`, at a reduced depth first if it is late.
    #[inline]
    pub fn scout(
        &mut self,
        node: &Node,
        candidate: &Candidate,
        next: &Position,
        alpha: Score,
    ) -> Result<Score, Halt> {
        let window = -Window::just_above(alpha);
        let reduction = if self.selective { candidate.reduction(node) } else { 0 };
        if reduction > 0 {
            let score =
                -self.search::<false>(next, window, candidate.depth - reduction, node.ply + 1)?;
            if score <= alpha {
                return Ok(score);
            }
        }
        Ok(-self.search::<false>(next, window, candidate.depth, node.ply + 1)?)
    }
}
