//! Principal variation search (PVS).

use arrayvec::ArrayVec;

use super::abdada::Mark;
use super::candidate::Candidate;
use super::extensions::{self, Singularity};
use super::node_state::{Best, NodeState, Request, StaticEval};
use super::parameters::{ABDADA_MIN_DEPTH, MAX_DEFERRED_MOVES, MAX_FAILED_MOVES};
use super::pruning::{self, Verdict};
use super::reductions;
use super::searcher::{Searcher, tt_cutoff};
use super::window::Window;
use crate::chess::{Checks, Move, Position};
use crate::ordering::{Node, Pick};
use crate::search::Score;
use crate::search::tt::Bound;
use crate::work::Halt;

impl<'a> Searcher<'a> {
    /// The score of the position just entered.
    pub fn search<const PV: bool>(
        &mut self,
        position: &Position,
        request: Request,
    ) -> Result<Score, Halt> {
        let Request { window, depth, ply, cut_node } = request;
        debug_assert!(window.alpha < window.beta && (PV || window.is_null()), "{window:?}");
        debug_assert!(!(PV && cut_node));

        // Step 1. Quiescence search at the horizon.
        if depth <= 0 {
            return self.quiesce::<PV>(position, window, ply);
        }

        // Step 2. Draws by rule, and mate distance pruning.
        if let Some(score) = self.enter_node::<PV>(position, ply)? {
            return Ok(score);
        }
        if !PV && let Some(score) = window.mate_distance_cutoff(ply) {
            return Ok(score);
        }

        // Step 3. Transposition table (TT) probe, cutoff and ProbCut.
        let recent = self.data.stack.recent(ply);
        let mut node = Node { ply, depth, is_pv: PV, recent, ..Node::root(position) };
        let entry = self.tt_probe(position, &node.field, ply);
        node.tt_move = entry.and_then(|entry| entry.best_move);
        if !PV && let Some(score) = tt_cutoff(entry, position, window, depth, ply) {
            return Ok(score);
        }
        if !PV && let Some(score) = pruning::tt_probcut(entry, window, depth) {
            return Ok(score);
        }

        // Step 4. Syzygy tablebase probe.
        if let Some(score) = self.syzygy.value(position, ply) {
            return Ok(score);
        }

        // Step 5. Static evaluation (NNUE and correction history), and whether it is improving.
        let eval = self.static_eval(position, &node.field, entry, ply);
        node.margin = eval.map_or(0, |it| it.corrected.centipawns() - window.alpha.centipawns());
        debug_assert_eq!(eval.is_none(), position.in_check());
        let mut state = NodeState {
            eval,
            improving: self.data.stack.record_eval(ply, eval.map(|it| it.corrected)),
            tt_pv: PV || entry.is_some_and(|entry| entry.tt_pv),
            cut_node,
            is_tt_move_noisy: node.tt_move.is_some_and(|mv| !position.is_quiet(mv)),
            entry_fails_low: entry.is_some_and(|entry| entry.score <= window.alpha),
            ..NodeState::ROOT
        };
        if let Some(gain) = self.data.stack.eval_gain(ply) {
            self.data.picker.on_evaluation(&node, gain);
        }

        // Step 6. Hindsight extension or reduction.
        node.depth += reductions::hindsight(&node, &state, &self.data.stack);

        // Step 7. Reverse futility pruning (RFP) and null move pruning (NMP).
        if !PV && let Some(eval) = eval {
            let pruned = match pruning::reverse_futility(&node, &state, window) {
                None => self.null_move_pruning(&node, &state, window)?,
                score => score,
            };
            if let Some(score) = pruned {
                if entry.is_none() {
                    self.store_stand_pat(position, ply, eval);
                }
                return Ok(score);
            }
        }

        // Step 8. ProbCut.
        if !PV && let Some(score) = self.probcut(&node, &state, entry, window)? {
            return Ok(score);
        }

        // Step 9. Internal iterative reduction (IIR).
        node.depth -= reductions::iir(&node, &state);

        // Step 10. Singular and negative extensions, and multi-cut.
        match self.singularity(&mut node, &state, entry, window)? {
            Singularity::MultiCut(score) => return Ok(score),
            Singularity::Extension(plies) => state.singular_extension = plies,
        }

        // Step 11. The moves. A node that starts above beta counts as improving.
        state.improving |= eval.is_some_and(|it| it.corrected >= window.beta);
        #[cfg(feature = "lab")]
        let mut best = self.search_and_sample_moves::<PV>(&node, &state, window)?;
        #[cfg(not(feature = "lab"))]
        let mut best = self.search_moves::<PV>(&node, &state, window)?;

        // Step 12. History and correction history updates, and TT store.
        debug_assert!(-Score::INFINITE < best.score && best.score < Score::INFINITE);
        debug_assert!(best.mv.is_none() || best.score > window.alpha);
        if best.is_cutoff() {
            // A fail-soft score overshoots, and the more so the shallower the search.
            best.score = best.score.towards(window.beta, node.depth + 1);
        } else if best.mv.is_none() {
            self.data.picker.on_fail_low(&node);
        }
        self.update_correction_history(&node, eval, window, &best);
        let entry = best.entry(window, node.depth, eval, state.tt_pv);
        self.tt_store(position, ply, entry);
        Ok(best.score)
    }

    pub fn search_moves<const PV: bool>(
        &mut self,
        node: &Node,
        state: &NodeState,
        window: Window,
    ) -> Result<Best, Halt> {
        let (position, ply) = (node.position, node.ply);
        let checks = Checks::new(position);
        let mut best = Best::new(-Score::INFINITE, window);
        let mut failed = ArrayVec::<Move, MAX_FAILED_MOVES>::new();
        let mut deferred = ArrayVec::<Candidate, MAX_DEFERRED_MOVES>::new();
        let (mut rank, mut wants_quiets) = (0, true);
        self.data.picker.start(node);

        while let Some(pick @ Pick { mv, .. }) = self.next_move(node)? {
            if state.excluded == Some(mv) || (!wants_quiets && position.is_quiet(mv)) {
                continue;
            }
            let candidate = Candidate::new(node, &checks, pick, rank);
            rank += 1;
            match self.prune_move(&candidate, node, state, &best) {
                Verdict::Search => self.tt.prefetch(position.likely_key_after(mv)),
                Verdict::Skip => continue,
                Verdict::Futile(bound) => {
                    best.cover(bound);
                    continue;
                }
                Verdict::SkipQuiets => {
                    wants_quiets = false;
                    self.data.picker.skip_quiets(node);
                    continue;
                }
            }
            let is_busy = self.mark(node, &candidate).is_some_and(Mark::is_set);
            if is_busy && deferred.try_push(candidate).is_ok() {
                continue;
            }
            self.try_move::<PV>(node, state, &candidate, &mut best, &mut failed)?;
            if best.is_cutoff() {
                break;
            }
        }
        for candidate in &deferred {
            if !best.is_cutoff() {
                self.try_move::<PV>(node, state, candidate, &mut best, &mut failed)?;
            }
        }
        if rank == 0 && state.excluded.is_none() {
            best.score = if position.in_check() { Score::mated_at(ply) } else { Score::DRAW };
        }
        Ok(best)
    }

    /// The move's ABDADA mark, unless this thread works alone or the move is not worth deferring.
    #[inline(always)]
    fn mark(&self, node: &Node, candidate: &Candidate) -> Option<Mark<'a>> {
        let busy = self.busy.filter(|_| node.depth >= ABDADA_MIN_DEPTH && candidate.rank > 0)?;
        Some(busy.mark(self.data.stack.key(node.ply), candidate.mv))
    }

    /// Searches a move, and adds it to the `best` so far or to those that `failed` to cut off.
    #[inline(always)]
    fn try_move<const PV: bool>(
        &mut self,
        node: &Node,
        state: &NodeState,
        candidate: &Candidate,
        best: &mut Best,
        failed: &mut ArrayVec<Move, MAX_FAILED_MOVES>,
    ) -> Result<(), Halt> {
        let mark = self.mark(node, candidate).inspect(|mark| mark.set());
        let score = self.search_move::<PV>(node, state, candidate, best);
        if let Some(mark) = mark {
            mark.clear();
        }
        self.consider::<PV>(best, candidate.mv, score?, node.ply);
        if let Some(statistics) = &mut self.data.statistics {
            statistics.record_move(node, state, candidate, failed.len(), best.is_cutoff());
        }
        if best.is_cutoff() {
            self.data.picker.on_cutoff(node, candidate.mv, failed);
            self.data.stack.count_cutoff(node.ply);
        } else if !failed.is_full() {
            failed.push(candidate.mv);
        }
        Ok(())
    }

    /// The first move gets the whole window. Each later one must beat alpha in a null window first.
    #[inline(always)]
    fn search_move<const PV: bool>(
        &mut self,
        node: &Node,
        state: &NodeState,
        candidate: &Candidate,
        best: &Best,
    ) -> Result<Score, Halt> {
        let next = self.make(node.position, candidate.mv, node.ply);
        let window = best.window;
        if !PV || candidate.rank > 0 {
            let score = self.null_window_search(node, state, candidate, &next, best)?;
            if !PV || window.bound_of(score) == Bound::Upper {
                return Ok(score);
            }
        }
        self.full_window_search(node, state, candidate, &next, window)
    }

    /// The score in `window` of the move that led to `next`, with its variation.
    #[inline]
    pub fn full_window_search(
        &mut self,
        node: &Node,
        state: &NodeState,
        candidate: &Candidate,
        next: &Position,
        window: Window,
    ) -> Result<Score, Halt> {
        let request = self.child_request(candidate, node, state, window);
        Ok(-self.search::<true>(next, Request { cut_node: false, ..request })?)
    }

    /// Tests whether the move that led to `next` beats alpha, at a reduced depth first if it is late.
    #[inline]
    pub fn null_window_search(
        &mut self,
        node: &Node,
        state: &NodeState,
        candidate: &Candidate,
        next: &Position,
        best: &Best,
    ) -> Result<Score, Halt> {
        let alpha = best.window.alpha;
        let mut full = self.child_request(candidate, node, state, Window::just_above(alpha));
        let reduction = reductions::lmr(candidate, node, state, &self.data.stack);
        let depth = (full.depth - reduction).max(1);
        if self.selective && depth < full.depth {
            self.data.stack.set_reduction(full.ply, full.depth - depth);
            let score = -self.search::<false>(next, Request { depth, cut_node: true, ..full })?;
            self.data.stack.set_reduction(full.ply, 0);
            if let Some(statistics) = &mut self.data.statistics {
                statistics.reductions.record(score > alpha);
            }
            if node.ply > 0 && self.may_extend(node) {
                full.depth += reductions::re_search(full.depth, score, best.score);
            }
            if score <= alpha || full.depth <= depth {
                return Ok(score);
            }
            let score = -self.search::<false>(next, full)?;
            if candidate.is_quiet {
                self.data.picker.on_re_search(node, candidate.mv, score > alpha);
            }
            return Ok(score);
        }
        Ok(-self.search::<false>(next, full)?)
    }

    /// What to ask of the position after `candidate`, with any extension and no reduction.
    #[inline(always)]
    fn child_request(
        &self,
        candidate: &Candidate,
        node: &Node,
        state: &NodeState,
        window: Window,
    ) -> Request {
        let extension =
            if self.may_extend(node) { extensions::of_move(candidate, node, state) } else { 0 };
        Request {
            window: -window,
            depth: node.depth - 1 + extension,
            ply: node.ply + 1,
            cut_node: !state.cut_node,
        }
    }

    /// A quiet result that contradicts the static score shows how far that is out.
    #[inline(always)]
    fn update_correction_history(
        &mut self,
        node: &Node,
        eval: Option<StaticEval>,
        window: Window,
        best: &Best,
    ) {
        let Some(StaticEval { corrected, .. }) = eval else { return };
        let is_quiet = best.mv.is_none_or(|mv| node.position.is_quiet(mv));
        if is_quiet && window.bound_of(best.score).excludes(best.score, corrected) {
            let error = best.score.centipawns() - corrected.centipawns();
            self.data.corrections.learn(node.position, &node.recent, error, node.depth);
        }
    }
}
