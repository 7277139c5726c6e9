//! Recording what the search did at a sample of its nodes, for `tension decisions`.

use std::collections::HashMap;

use super::node_state::{Best, NodeState, Request};
use super::sampler::{Attempt, Decision, Sampler};
use super::searcher::Searcher;
use super::statistics::NodeKind;
use super::window::Window;
use crate::chess::Move;
use crate::ordering::{Node, Pick};
use crate::work::{Halt, Meter};

/// Nodes that no quiet move settles are the most common and teach the least, so only one in this
/// many is kept.
const NOT_QUIET_ONE_IN: u32 = 6;

impl Searcher<'_> {
    /// [`Self::search_moves`], which also records the node if a sampler selects it.
    #[inline(always)]
    pub(super) fn search_and_sample_moves<const PV: bool>(
        &mut self,
        node: &Node,
        state: &NodeState,
        window: Window,
    ) -> Result<Best, Halt> {
        if self.data.sampler.as_mut().is_some_and(|sampler| sampler.selects(node)) {
            self.search_moves_and_record::<PV>(node, state, window)
        } else {
            self.search_moves::<PV>(node, state, window)
        }
    }

    #[cold]
    #[inline(never)]
    fn search_moves_and_record<const PV: bool>(
        &mut self,
        node: &Node,
        state: &NodeState,
        window: Window,
    ) -> Result<Best, Halt> {
        let history = |mv| (mv, self.data.picker.history_score(node, mv));
        let histories: HashMap<_, _> =
            node.position.legal_moves().into_iter().map(history).collect();
        self.sampler().open.push((node.ply, Vec::new()));
        let best = self.search_moves::<PV>(node, state, window);
        let (_, picks) = self.sampler().open.pop().expect("it was pushed above");
        let best = best?;

        let is_quiet = best.mv.is_some_and(|mv| node.position.is_quiet(mv));
        let thinning = if is_quiet { 1 } else { NOT_QUIET_ONE_IN };
        if picks.is_empty() || self.sampler().random.u32(..thinning) > 0 {
            return Ok(best);
        }
        let ends = picks.iter().skip(1).map(|&(_, start)| start).chain([self.meter.work().nodes]);
        let attempt = |(&(pick, start), end): (&(Pick, u64), u64)| {
            let works = (end > start).then(|| best.mv == Some(pick.mv));
            Attempt { pick, history: histories[&pick.mv], nodes: end - start, works }
        };
        let mut moves = picks.iter().zip(ends).map(attempt).collect();
        self.complete(node, state, &best, &histories, &mut moves)?;
        let decision = Decision {
            position: node.position.clone(),
            ply: node.ply,
            depth: node.depth,
            kind: NodeKind::of(node, state),
            alpha: window.alpha,
            beta: window.beta,
            static_score: state.eval.map(|eval| eval.corrected),
            score: best.score,
            hash_move: node.hash_move(),
            best_move: best.mv,
            weight: self.sampler().weight(node.depth) * f64::from(thinning),
            moves,
            recent: node.recent,
            margin: node.margin,
        };
        self.sampler().decisions.push(decision);
        Ok(best)
    }

    fn sampler(&mut self) -> &mut Sampler {
        self.data.sampler.as_mut().expect("only a sampler selects a node")
    }

    /// Adds the moves that were never picked, and searches all but the best at full depth if that is wanted.
    /// This work is outside the search's budget, and is not sampled itself.
    fn complete(
        &mut self,
        node: &Node,
        state: &NodeState,
        best: &Best,
        histories: &HashMap<Move, i32>,
        moves: &mut Vec<Attempt>,
    ) -> Result<(), Halt> {
        let every_move = self.sampler().sampling.every_move;
        let sampler = self.data.sampler.take();
        let meter = std::mem::replace(&mut self.meter, Meter::unlimited());
        self.data.picker.start(node);
        while let Some(pick) = self.next_move(node)? {
            if moves.iter().all(|known| known.pick.mv != pick.mv) {
                moves.push(Attempt { pick, history: histories[&pick.mv], nodes: 0, works: None });
            }
        }
        let bar = if best.is_cutoff() { best.window.beta - 1 } else { best.window.alpha };
        let (window, cut_node) = (-Window::just_above(bar), !state.cut_node);
        let request = Request { window, depth: node.depth - 1, ply: node.ply + 1, cut_node };
        for attempt in moves.iter_mut().filter(|it| every_move && it.works != Some(true)) {
            let start = self.meter.work().nodes;
            let next = self.make(node.position, attempt.pick.mv, node.ply);
            attempt.works = Some(-self.search::<false>(&next, request)? > bar);
            attempt.nodes += self.meter.work().nodes - start;
        }
        (self.data.sampler, self.meter) = (sampler, meter);
        Ok(())
    }
}
