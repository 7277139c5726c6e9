//! One thread's state, and the steps that the main search and quiescence have in common.

use std::sync::Arc;

use super::abdada::BusyMoves;
use super::correction::{self, CorrectionHistory};
use super::node_state::{Best, StaticEval};
use super::parameters::EXTENSION_REACH;
#[cfg(feature = "lab")]
use super::sampler::Sampler;
use super::stack::Stack;
use super::statistics::Statistics;
use super::syzygy::Syzygy;
use super::window::Window;
use crate::chess::{Game, Move, Position};
use crate::eval::{Evaluator, Net, bare_king};
use crate::field::LazyField;
use crate::ordering::{MAX_PLY, MovePicker, Node, Pick, PieceTo, ScoredMoves};
use crate::search::limits::Deadlines;
use crate::search::strength::Handicap;
use crate::search::tt::{Bound, Entry, TranspositionTable};
use crate::search::{Limits, Listener, Score, Settings};
use crate::work::{Control, Halt, Meter};

/// What all the threads of one search share.
pub struct Task<'a> {
    pub game: &'a Game,
    /// The root moves to choose from.
    pub moves: Vec<Move>,
    pub limits: &'a Limits,
    pub deadlines: Deadlines,
    pub control: &'a Control,
    pub settings: &'a Settings,
    pub tt: &'a TranspositionTable,
    pub syzygy: &'a Syzygy<'a>,
    pub handicap: Option<Handicap>,
    pub listener: Option<&'a Listener>,
}

/// What a thread keeps between searches: its histories, and buffers so that no node allocates.
pub struct ThreadData {
    /// Shared by the threads of one engine.
    pub(super) corrections: CorrectionHistory,
    pub(super) picker: Box<dyn MovePicker>,
    pub(super) captures: Vec<ScoredMoves>,
    pub(super) stack: Stack,
    pub(super) evaluator: Evaluator,
    pub statistics: Option<Box<Statistics>>,
    #[cfg(feature = "lab")]
    pub sampler: Option<Box<Sampler>>,
}

impl ThreadData {
    /// For so many `threads` that search together.
    pub fn for_threads(
        threads: usize,
        net: &Arc<Net>,
        new_picker: impl Fn() -> Box<dyn MovePicker>,
    ) -> Vec<Self> {
        let corrections = CorrectionHistory::default();
        let one = |_| Self {
            corrections: corrections.clone(),
            picker: new_picker(),
            captures: (0..MAX_PLY).map(|_| ScoredMoves::default()).collect(),
            stack: Stack::default(),
            evaluator: Evaluator::with_net(net.clone(), MAX_PLY),
            statistics: None,
            #[cfg(feature = "lab")]
            sampler: None,
        };
        (0..threads).map(one).collect()
    }

    pub fn clear(&mut self) {
        self.picker.clear();
        self.corrections.clear();
    }
}

/// Aligned so that no two threads' counters share a cache line.
#[repr(align(128))]
pub struct Searcher<'a> {
    pub data: &'a mut ThreadData,
    pub tt: &'a TranspositionTable,
    pub syzygy: &'a Syzygy<'a>,
    pub busy: Option<&'a BusyMoves>,
    handicap: Option<Handicap>,
    pub meter: Meter,
    /// Whether a move may be reduced or skipped for coming late.
    pub selective: bool,
    /// No null move is tried before this ply, while one is being verified.
    pub null_move_min_ply: usize,
    pub root_depth: i32,
    /// Lines are extended up to this many times `root_depth`. It is 0 against a bare king, nearly all of
    /// whose moves are singular: extending them costs the depth that bishop and knight need to mate.
    pub extension_reach: usize,
    pub seldepth: usize,
}

impl<'a> Searcher<'a> {
    pub fn new(task: &Task<'a>, data: &'a mut ThreadData, meter: Meter) -> Self {
        data.stack.start(task.game);
        let Task { tt, syzygy, handicap, .. } = *task;
        let root = task.game.position();
        let mut searcher = Self {
            data,
            tt,
            syzygy,
            busy: None,
            handicap,
            meter,
            selective: task.settings.selective,
            null_move_min_ply: 0,
            root_depth: 0,
            extension_reach: if bare_king::score(root).is_some() { 0 } else { EXTENSION_REACH },
            seldepth: 0,
        };
        let eval = searcher.static_eval(root, &LazyField::new(root), None, 0);
        searcher.data.stack.record_eval(0, eval.map(|it| it.corrected));
        searcher
    }

    /// Plays `mv` from the position at `ply`.
    #[inline(always)]
    pub fn make(&mut self, position: &Position, mv: Move, ply: usize) -> Position {
        let next = position.after(mv);
        self.data.stack.enter(ply + 1, Some(PieceTo::new(position, mv)), &next);
        next
    }

    /// Counts a node, and gives its score if the rules or the ply limit end the line there.
    #[inline(always)]
    pub fn enter_node<const PV: bool>(
        &mut self,
        position: &Position,
        ply: usize,
    ) -> Result<Option<Score>, Halt> {
        self.meter.node()?;
        if PV {
            self.data.stack.clear_pv(ply);
            self.seldepth = self.seldepth.max(ply);
        }
        let drawn = self.data.stack.is_repetition(ply)
            || position.is_fifty_move_draw()
            || position.has_insufficient_material();
        Ok(if drawn {
            Some(Score::DRAW)
        } else {
            (ply + 1 >= MAX_PLY)
                .then(|| self.static_score(position, &LazyField::new(position), ply))
        })
    }

    /// The field is built first, while the entry is on its way from memory.
    #[inline(always)]
    pub fn tt_probe(&self, position: &Position, field: &LazyField, ply: usize) -> Option<Entry> {
        if self.data.evaluator.sees_field() && !position.in_check() {
            field.get();
        }
        self.tt.probe(TranspositionTable::key(position, self.data.stack.key(ply)), ply)
    }

    #[inline(always)]
    pub fn tt_store(&self, position: &Position, ply: usize, entry: Entry) {
        self.tt.store(TranspositionTable::key(position, self.data.stack.key(ply)), ply, entry);
    }

    /// For a node that is pruned before its moves are searched. The entry is what quiescence would
    /// store, and spares the next visit its evaluation.
    #[inline]
    pub fn store_stand_pat(&self, position: &Position, ply: usize, eval: StaticEval) {
        let entry = Entry {
            best_move: None,
            score: eval.corrected,
            bound: Bound::Lower,
            depth: 0,
            static_eval: eval.raw,
            tt_pv: false,
        };
        self.tt_store(position, ply, entry);
    }

    #[inline]
    pub fn static_score(&mut self, position: &Position, field: &LazyField, ply: usize) -> Score {
        Score::from_evaluation(self.data.evaluator.evaluate_at(ply, position, field))
    }

    /// An entry spares the evaluation.
    #[inline(always)]
    pub fn static_eval(
        &mut self,
        position: &Position,
        field: &LazyField,
        entry: Option<Entry>,
        ply: usize,
    ) -> Option<StaticEval> {
        if position.in_check() {
            return None;
        }
        // Asked for first, so that it arrives from memory during the evaluation.
        let correction = self.data.corrections.of(position, &self.data.stack.recent(ply));
        let raw =
            entry.map_or_else(|| self.static_score(position, field, ply), |it| it.static_eval);
        let blur = self.handicap.map_or(0, |handicap| handicap.error(position.key()));
        let corrected = correction::apply(correction + blur, position, raw);
        let better =
            entry.filter(|it| !it.score.is_decisive() && it.bound.excludes(it.score, corrected));
        Some(StaticEval {
            raw,
            correction,
            corrected,
            estimate: better.map_or(corrected, |entry| entry.score),
        })
    }

    /// The node's next move in the order under test.
    #[inline]
    pub fn next_move(&mut self, node: &Node) -> Result<Option<Pick>, Halt> {
        let pick = self.data.picker.next(node, &mut self.meter)?;
        #[cfg(feature = "lab")]
        if let Some(sampler) = &mut self.data.sampler {
            sampler.record_pick(node, pick, self.meter.work().nodes);
        }
        Ok(pick)
    }

    /// Takes account of a move's score.
    #[inline]
    pub fn consider<const PV: bool>(
        &mut self,
        best: &mut Best,
        mv: Move,
        score: Score,
        ply: usize,
    ) {
        best.score = best.score.max(score);
        if score > best.window.alpha {
            (best.mv, best.window.alpha) = (Some(mv), score);
            if PV {
                self.data.stack.update_pv(ply, mv);
            }
        }
    }
}

/// The stored score, if it settles a null-window search of `depth`. The principal variation is
/// always searched, so that it is reported whole.
#[inline]
pub fn tt_cutoff(
    entry: Option<Entry>,
    position: &Position,
    window: Window,
    depth: i32,
    ply: usize,
) -> Option<Score> {
    let entry = entry.filter(|entry| entry.depth >= depth)?;
    let decides = entry.bound == Bound::Exact || entry.bound == window.bound_of(entry.score);
    // The mate may have been found with more of the fifty moves in hand.
    let too_late =
        |plies: u32| (plies - ply as u32).saturating_add(position.halfmove_clock()) > 100;
    (decides && !entry.score.mate_plies().is_some_and(too_late)).then_some(entry.score)
}
