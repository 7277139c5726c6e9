//! One thread's state, and the steps that the main search and quiescence have in common.

use std::sync::Arc;

use super::correction::{self, Corrections};
use super::endgame::Endgame;
use super::path::Path;
use super::window::Window;
use crate::chess::{Game, Move, Position};
use crate::eval::{Evaluator, Net};
use crate::field::LazyField;
use crate::ordering::{MAX_PLY, MovePicker, Node, Pick, ScoredMoves, Step};
use crate::search::limits::Deadlines;
use crate::search::strength::Handicap;
use crate::search::table::{Bound, Entry, Table};
use crate::search::{Limits, Score, Settings};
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
    pub table: &'a Table,
    pub endgame: &'a Endgame<'a>,
    pub handicap: Option<Handicap>,
}

/// What a thread keeps between searches: its histories, and buffers so that no node allocates.
pub struct Memory {
    pub(super) corrections: Corrections,
    pub(super) picker: Box<dyn MovePicker>,
    pub(super) captures: Vec<ScoredMoves>,
    pub(super) path: Path,
    pub(super) evaluator: Evaluator,
}

impl Memory {
    pub fn new(net: &Arc<Net>, picker: Box<dyn MovePicker>) -> Self {
        Self {
            corrections: Corrections::default(),
            picker,
            captures: (0..MAX_PLY).map(|_| ScoredMoves::default()).collect(),
            path: Path::default(),
            evaluator: Evaluator::with_net(net.clone(), MAX_PLY),
        }
    }

    pub fn clear(&mut self) {
        self.picker.clear();
        self.corrections.clear();
    }
}

/// Aligned so that no two threads' counters share a cache line.
#[repr(align(128))]
pub struct Searcher<'a> {
    pub memory: &'a mut Memory,
    pub table: &'a Table,
    pub endgame: &'a Endgame<'a>,
    handicap: Option<Handicap>,
    pub meter: Meter,
    /// Whether a node may be cut short on its static score.
    pub prunes_nodes: bool,
    /// Whether a move may be reduced or skipped for coming late.
    pub selective: bool,
    /// No null move is tried before this ply, while one is being verified.
    pub null_move_min_ply: usize,
    pub root_depth: i32,
    pub furthest_ply: usize,
}

/// The static score of a position that is not in check.
#[derive(Clone, Copy)]
pub struct Standing {
    /// As the evaluation gives it.
    pub raw: Score,
    pub corrected: Score,
    /// The corrected score, or the table's if that is known to be nearer the truth.
    pub estimate: Score,
}

/// The best that a node has found so far.
pub struct Best {
    pub score: Score,
    /// Set once a move has raised alpha.
    pub mv: Option<Move>,
    pub window: Window,
}

impl Best {
    pub fn new(score: Score, window: Window) -> Self {
        Self { score, mv: None, window: Window { alpha: window.alpha.max(score), ..window } }
    }

    pub fn is_cutoff(&self) -> bool {
        self.score >= self.window.beta
    }

    /// What the table should keep of a search in `window`.
    #[inline]
    pub fn entry(
        &self,
        window: Window,
        depth: i32,
        standing: Option<Standing>,
        is_principal: bool,
    ) -> Entry {
        Entry {
            best_move: self.mv,
            score: self.score,
            bound: window.bound_of(self.score),
            depth,
            evaluation: standing.map_or(Score::DRAW, |standing| standing.raw),
            is_principal,
        }
    }
}

impl<'a> Searcher<'a> {
    pub fn new(task: &Task<'a>, memory: &'a mut Memory, meter: Meter) -> Self {
        memory.path.start(task.game);
        let prunes_nodes = task.limits.mate.is_none();
        let selective = prunes_nodes && task.settings.selective;
        let Task { table, endgame, handicap, .. } = *task;
        Self {
            memory,
            table,
            endgame,
            handicap,
            meter,
            prunes_nodes,
            selective,
            null_move_min_ply: 0,
            root_depth: 0,
            furthest_ply: 0,
        }
    }

    /// Plays `mv` from the position at `ply`.
    #[inline]
    pub fn make(&mut self, position: &Position, mv: Move, ply: usize) -> Position {
        let next = position.after(mv);
        self.memory.path.enter(ply + 1, Some(Step::new(position, mv)), &next);
        next
    }

    /// Counts a node, and gives its score if the rules or the ply limit end the line there.
    #[inline(always)]
    pub fn arrive<const PV: bool>(
        &mut self,
        position: &Position,
        ply: usize,
    ) -> Result<Option<Score>, Halt> {
        self.meter.node()?;
        if PV {
            self.memory.path.clear_variation(ply);
            self.furthest_ply = self.furthest_ply.max(ply);
        }
        let drawn = self.memory.path.is_repetition(ply)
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
    pub fn look_up(&self, position: &Position, field: &LazyField, ply: usize) -> Option<Entry> {
        if self.memory.evaluator.sees_field() && !position.in_check() {
            field.get();
        }
        self.table.probe(Table::key(position, self.memory.path.key(ply)), ply)
    }

    #[inline(always)]
    pub fn remember(&self, position: &Position, ply: usize, entry: Entry) {
        self.table.store(Table::key(position, self.memory.path.key(ply)), ply, entry);
    }

    #[inline]
    pub fn static_score(&mut self, position: &Position, field: &LazyField, ply: usize) -> Score {
        Score::from_evaluation(self.memory.evaluator.evaluate_at(ply, position, field))
    }

    /// An entry spares the evaluation.
    #[inline(always)]
    pub fn standing(
        &mut self,
        position: &Position,
        field: &LazyField,
        entry: Option<Entry>,
        ply: usize,
    ) -> Option<Standing> {
        if position.in_check() {
            return None;
        }
        // Asked for first, so that it arrives from memory during the evaluation.
        let correction = self.memory.corrections.of(position);
        let raw = entry.map_or_else(|| self.static_score(position, field, ply), |it| it.evaluation);
        let blur = self.handicap.map_or(0, |handicap| handicap.error(position.key()));
        let corrected = correction::apply(correction + blur, position, raw);
        let better =
            entry.filter(|it| !it.score.is_decisive() && it.bound.excludes(it.score, corrected));
        Some(Standing { raw, corrected, estimate: better.map_or(corrected, |entry| entry.score) })
    }

    /// The node's next move in the order under test.
    #[inline]
    pub fn next_move(&mut self, node: &Node) -> Result<Option<Pick>, Halt> {
        self.memory.picker.next(node, &mut self.meter)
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
                self.memory.path.extend_variation(ply, mv);
            }
        }
    }
}

/// The stored score, if it settles a null-window search of `depth`. The principal variation is
/// always searched, so that it is reported whole.
#[inline]
pub fn table_cutoff(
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
