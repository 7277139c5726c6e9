//! Principal variation search.

use arrayvec::ArrayVec;

use super::candidate::{Candidate, Verdict};
use super::parameters::MAX_FAILED_MOVES;
use super::searcher::{Best, Searcher, Standing, table_cutoff};
use super::shortcuts::{self, Singularity};
use super::window::Window;
use crate::chess::{Checks, Move, Position};
use crate::ordering::{Node, Pick};
use crate::search::Score;
use crate::search::table::{Bound, Entry};
use crate::work::Halt;

/// What a node is asked. Off the principal variation the window is a null one.
#[derive(Clone, Copy)]
pub struct Question {
    pub window: Window,
    /// Plies left to the horizon.
    pub depth: i32,
    pub ply: usize,
    pub expects_cutoff: bool,
}

/// What is known of a node before its moves are searched.
#[derive(Clone, Copy)]
pub struct Situation {
    /// There is none in check.
    pub standing: Option<Standing>,
    /// Whether the static score has risen since this side's last move.
    pub is_improving: bool,
    /// Whether the node is on the principal variation, or once was.
    pub is_principal: bool,
    pub expects_cutoff: bool,
    /// The plies that the hash move gains or loses.
    pub hash_extension: i32,
    /// A move to search without.
    pub excluded: Option<Move>,
}

impl Situation {
    pub const ROOT: Self = Self {
        standing: None,
        is_improving: true,
        is_principal: true,
        expects_cutoff: false,
        hash_extension: 0,
        excluded: None,
    };
}

impl Searcher<'_> {
    /// The score of the position just entered.
    pub fn search<const PV: bool>(
        &mut self,
        position: &Position,
        question: Question,
    ) -> Result<Score, Halt> {
        let Question { window, depth, ply, expects_cutoff } = question;
        if depth <= 0 {
            return self.quiesce::<PV>(position, window, ply);
        }
        if let Some(score) = self.arrive::<PV>(position, ply)? {
            return Ok(score);
        }
        if !PV && let Some(score) = window.mate_distance_cutoff(ply) {
            return Ok(score);
        }
        let recent = self.memory.path.recent(ply);
        let mut node = Node { ply, depth, is_pv: PV, recent, ..Node::root(position) };
        let entry = self.look_up(position, &node.field, ply);
        if !PV && let Some(score) = table_cutoff(entry, position, window, depth, ply) {
            return Ok(score);
        }
        if self.prunes_nodes
            && let Some(score) = self.endgame.value(position, ply)
        {
            return Ok(score);
        }

        node.tt_move = entry.and_then(|entry| entry.best_move);
        let standing = self.standing(position, &node.field, entry, ply);
        let mut situation = Situation {
            standing,
            is_improving: self.memory.path.note_standing(ply, standing.map(|it| it.corrected)),
            is_principal: PV || entry.is_some_and(|entry| entry.is_principal),
            expects_cutoff,
            ..Situation::ROOT
        };
        if self.prunes_nodes
            && let Some(score) =
                self.take_shortcuts::<PV>(&mut node, &mut situation, entry, window)?
        {
            return Ok(score);
        }

        let best = self.search_moves::<PV>(&node, &situation, window)?;
        self.learn_correction(&node, standing, window, &best);
        let entry = best.entry(window, node.depth, standing, situation.is_principal);
        self.remember(position, ply, entry);
        Ok(best.score)
    }

    /// A score that spares the search of the node's moves. Failing that, their depth may change.
    #[inline(always)]
    fn take_shortcuts<const PV: bool>(
        &mut self,
        node: &mut Node,
        situation: &mut Situation,
        entry: Option<Entry>,
        window: Window,
    ) -> Result<Option<Score>, Halt> {
        if !PV && let Some(score) = shortcuts::reverse_futility(situation, window, node.depth) {
            return Ok(Some(score));
        }
        if !PV && let Some(score) = self.null_move_cutoff(node, situation, window)? {
            return Ok(Some(score));
        }
        node.depth -= shortcuts::iterative_reduction(node, situation);
        match self.singularity(node, situation, entry, window)? {
            Singularity::ManyCutoffs(score) => return Ok(Some(score)),
            Singularity::Extension(plies) => situation.hash_extension = plies,
        }
        Ok(None)
    }

    pub fn search_moves<const PV: bool>(
        &mut self,
        node: &Node,
        situation: &Situation,
        window: Window,
    ) -> Result<Best, Halt> {
        let (position, ply) = (node.position, node.ply);
        let checks = Checks::new(position);
        let mut best = Best::new(-Score::INFINITE, window);
        let mut failed = ArrayVec::<Move, MAX_FAILED_MOVES>::new();
        let (mut rank, mut wants_quiets) = (0, true);
        self.memory.picker.start(node);

        while let Some(pick @ Pick { mv, .. }) = self.next_move(node)? {
            if situation.excluded == Some(mv) || (!wants_quiets && position.is_quiet(mv)) {
                continue;
            }
            let candidate = Candidate::new(node, &checks, pick, rank);
            rank += 1;
            match self.judge(&candidate, node, situation, &best) {
                Verdict::Search => self.table.prefetch(position.likely_key_after(mv)),
                Verdict::Skip => continue,
                Verdict::SkipQuiets => {
                    wants_quiets = false;
                    self.memory.picker.skip_quiets(node);
                    continue;
                }
            }
            let score = self.search_move::<PV>(node, situation, &candidate, best.window)?;
            self.consider::<PV>(&mut best, mv, score, ply);
            if best.is_cutoff() {
                self.memory.picker.on_cutoff(node, mv, &failed);
                break;
            }
            if !failed.is_full() {
                failed.push(mv);
            }
        }
        if rank == 0 && situation.excluded.is_none() {
            best.score = if position.in_check() { Score::mated_at(ply) } else { Score::DRAW };
        }
        Ok(best)
    }

    /// The first move gets the whole window. Each later one must beat alpha in a null window first.
    #[inline]
    fn search_move<const PV: bool>(
        &mut self,
        node: &Node,
        situation: &Situation,
        candidate: &Candidate,
        window: Window,
    ) -> Result<Score, Halt> {
        let next = self.make(node.position, candidate.mv, node.ply);
        if !PV || candidate.rank > 0 {
            let score = self.scout(node, situation, candidate, &next, window.alpha)?;
            if !PV || window.bound_of(score) == Bound::Upper {
                return Ok(score);
            }
        }
        self.search_principal(node, situation, candidate, &next, window)
    }

    /// The score in `window` of the move that led to `next`, with its variation.
    #[inline]
    pub fn search_principal(
        &mut self,
        node: &Node,
        situation: &Situation,
        candidate: &Candidate,
        next: &Position,
        window: Window,
    ) -> Result<Score, Halt> {
        let question = self.question_after(candidate, node, situation, window);
        Ok(-self.search::<true>(next, Question { expects_cutoff: false, ..question })?)
    }

    /// Tests whether the move that led to `next` beats `alpha`, at a reduced depth first if it is late.
    #[inline]
    pub fn scout(
        &mut self,
        node: &Node,
        situation: &Situation,
        candidate: &Candidate,
        next: &Position,
        alpha: Score,
    ) -> Result<Score, Halt> {
        let full = self.question_after(candidate, node, situation, Window::just_above(alpha));
        let reduction = if self.selective { candidate.reduction(node, situation) } else { 0 };
        let depth = (full.depth - reduction).max(1);
        if depth < full.depth {
            let reduced = Question { depth, expects_cutoff: true, ..full };
            let score = -self.search::<false>(next, reduced)?;
            if score <= alpha {
                return Ok(score);
            }
        }
        Ok(-self.search::<false>(next, full)?)
    }

    /// What to ask of the position after `candidate`, with any extension and no reduction.
    #[inline(always)]
    fn question_after(
        &self,
        candidate: &Candidate,
        node: &Node,
        situation: &Situation,
        window: Window,
    ) -> Question {
        let extension =
            if self.may_extend(node) { candidate.extension(node, situation) } else { 0 };
        Question {
            window: -window,
            depth: node.depth - 1 + extension,
            ply: node.ply + 1,
            expects_cutoff: !situation.expects_cutoff,
        }
    }

    /// A quiet result that contradicts the static score shows how far that is out.
    #[inline(always)]
    fn learn_correction(
        &mut self,
        node: &Node,
        standing: Option<Standing>,
        window: Window,
        best: &Best,
    ) {
        let Some(Standing { corrected, .. }) = standing else { return };
        let is_quiet = best.mv.is_none_or(|mv| node.position.is_quiet(mv));
        if is_quiet && window.bound_of(best.score).excludes(best.score, corrected) {
            let error = best.score.centipawns() - corrected.centipawns();
            self.memory.corrections.learn(node.position, error, node.depth);
        }
    }
}
