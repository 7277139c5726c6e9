//! `standard`: what a good engine does without the field.
//!
//! Moves come in stages, so that an early cutoff saves the work of the later ones. In a mate proof
//! the attacker's moves are ranked in one list instead, with the checks first.

use arrayvec::ArrayVec;
use cozy_chess::PieceMoves;

use super::picker::PerPly;
use super::scored::describe_gain;
use super::{Aim, History, MovePicker, Node, Pick, ScoredMoves, mvv_lva};
use crate::chess::{Checks, Move, MoveList, Piece, Position};
use crate::work::{Halt, Meter};

/// One group for each of sixteen pieces, and two for en passant.
const MAX_GROUPS: usize = 18;

/// What one step of [`mvv_lva`] is worth against the capture history.
const CAPTURE_STEP: i32 = 700;

// The classes of an attacker's moves lie further apart than the history scores reach.
const ATTACK_CHECK: i32 = 2_000_000;
const ATTACK_CAPTURE: i32 = 200_000;
const ATTACK_REFUTATION: i32 = 100_000;
const ATTACK_CAPTURE_STEP: i32 = 500;

/// For a quiet check that loses nothing.
pub const SAFE_CHECK: i32 = 9_000;

#[derive(Default)]
pub struct Standard {
    history: History,
    nodes: PerPly<Staged<SafeChecks>>,
}

impl MovePicker for Standard {
    fn start(&mut self, node: &Node) {
        self.history.start(node);
        self.nodes[node].reset();
    }

    fn next(&mut self, node: &Node, meter: &mut Meter) -> Result<Option<Pick>, Halt> {
        let mv = self.nodes[node].next(node, &self.history, meter)?;
        Ok(mv.map(|mv| self.history.pick(node, mv)))
    }

    fn skip_quiets(&mut self, node: &Node) {
        self.nodes[node].skip_quiets();
    }

    fn on_cutoff(&mut self, node: &Node, best: Move, failed: &[Move]) {
        self.history.record_cutoff(node, best, failed);
    }

    fn clear(&mut self) {
        self.history.clear();
    }

    fn reason(&self, node: &Node, mv: Move) -> String {
        self.nodes[node].reason(node, mv)
    }
}

/// Knowledge that an ordering adds to the history scores.
pub trait Refinement: Send {
    /// One of the node's moves, to be tried straight after the hash move.
    fn shortcut(&self, _: &Node, _: &[PieceMoves], _: &mut Meter) -> Result<Option<Move>, Halt> {
        Ok(None)
    }

    /// Adjusts the history scores of the quiet moves.
    fn quiets(&self, node: &Node, moves: &mut ScoredMoves);

    /// The adjustments to a quiet move that was just ranked, in words.
    fn remarks(&self, node: &Node, mv: Move) -> Vec<String>;
}

#[derive(Default)]
pub struct SafeChecks;

impl Refinement for SafeChecks {
    fn quiets(&self, node: &Node, moves: &mut ScoredMoves) {
        let checks = Checks::new(node.position);
        moves.adjust(|piece, mv| {
            let is_safe_check = checks.gives_check(piece, mv) && is_winning(node, mv);
            if is_safe_check { SAFE_CHECK } else { 0 }
        });
    }

    fn remarks(&self, node: &Node, mv: Move) -> Vec<String> {
        let is_safe_check = node.position.after(mv).in_check() && is_winning(node, mv);
        is_safe_check.then(|| "safe check".into()).into_iter().collect()
    }
}

#[derive(Clone, Copy, Default)]
enum Stage {
    #[default]
    HashMove,
    Generate,
    WinningCaptures,
    Refutation(usize),
    Scored,
    LosingCapture(usize),
}

#[derive(Default)]
pub struct Staged<R> {
    stage: Stage,
    groups: ArrayVec<PieceMoves, MAX_GROUPS>,
    scored: ScoredMoves,
    /// The hash move, shortcut and refutations that were given ahead of their lists.
    given: ArrayVec<Move, 5>,
    losing: MoveList,
    refinement: R,
}

impl<R: Refinement> Staged<R> {
    pub fn reason(&self, node: &Node, mv: Move) -> String {
        let gain = describe_gain(node.position, mv);
        if node.position.is_quiet(mv) {
            [vec![gain], self.refinement.remarks(node, mv)].concat().join(", ")
        } else if is_winning(node, mv) {
            format!("{gain}, and the exchange holds")
        } else {
            format!("{gain}, but loses the exchange or underpromotes")
        }
    }

    pub fn skip_quiets(&mut self) {
        if matches!(self.stage, Stage::Refutation(_) | Stage::Scored) {
            self.stage = Stage::LosingCapture(0);
        }
    }

    pub fn reset(&mut self) {
        self.stage = Stage::HashMove;
        self.groups.clear();
        self.scored.clear();
        self.given.clear();
        self.losing.clear();
    }

    pub fn next(
        &mut self,
        node: &Node,
        history: &History,
        meter: &mut Meter,
    ) -> Result<Option<Move>, Halt> {
        loop {
            let (mv, next_stage) = match self.stage {
                Stage::HashMove => (self.give_early(node.hash_move()), Stage::Generate),
                Stage::Generate if matches!(node.aim, Aim::Mate | Aim::MateNow) => {
                    self.score_attacks(node, history);
                    (None, Stage::Scored)
                }
                Stage::Generate => {
                    self.score_captures(node, history);
                    let shortcut = self.refinement.shortcut(node, &self.groups, meter)?;
                    (self.give_early(shortcut), Stage::WinningCaptures)
                }
                Stage::WinningCaptures => match self.next_winning_capture(node) {
                    None => (None, Stage::Refutation(0)),
                    capture => return Ok(capture),
                },
                Stage::Refutation(index) => {
                    if let Some(&mv) = history.refutations(node).get(index) {
                        let playable = mv.filter(|&mv| is_legal_quiet(node.position, mv));
                        (self.give_early(playable), Stage::Refutation(index + 1))
                    } else {
                        self.score_quiets(node, history);
                        self.refinement.quiets(node, &mut self.scored);
                        (None, Stage::Scored)
                    }
                }
                Stage::Scored => match self.next_scored() {
                    None => (None, Stage::LosingCapture(0)),
                    scored => return Ok(scored),
                },
                Stage::LosingCapture(index) => {
                    self.stage = Stage::LosingCapture(index + 1);
                    return Ok(self.losing.get(index).copied());
                }
            };
            self.stage = next_stage;
            if mv.is_some() {
                return Ok(mv);
            }
        }
    }
}

impl<R> Staged<R> {
    pub fn new(refinement: R) -> Self {
        let Staged { stage, groups, scored, given, losing, refinement: () } = Staged::default();
        Self { stage, groups, scored, given, losing, refinement }
    }

    fn give_early(&mut self, mv: Option<Move>) -> Option<Move> {
        let fresh = mv.filter(|mv| !self.given.contains(mv));
        self.given.extend(fresh);
        fresh
    }

    #[inline(always)]
    fn next_scored(&mut self) -> Option<Move> {
        loop {
            let mv = self.scored.take_best()?;
            if !self.given.contains(&mv) {
                return Some(mv);
            }
        }
    }

    /// Sets aside, on the way, the captures that lose material and the underpromotions.
    fn next_winning_capture(&mut self, node: &Node) -> Option<Move> {
        loop {
            let mv = self.next_scored()?;
            if is_winning(node, mv) {
                return Some(mv);
            }
            self.losing.push(mv);
        }
    }

    /// Scores the captures and promotions, and keeps all the moves in `groups` for later.
    fn score_captures(&mut self, node: &Node, history: &History) {
        let position = node.position;
        node.field.generate(
            #[inline(always)]
            |group| {
                let noisy = group.to & position.noisy_targets(group.piece);
                for mv in (PieceMoves { to: noisy, ..group }) {
                    let score = CAPTURE_STEP * mvv_lva(position, group.piece, mv)
                        + history.capture_score(position, group.piece, mv);
                    self.scored.push(group.piece, mv, score);
                }
                self.groups.push(group);
            },
        );
    }

    fn score_quiets(&mut self, node: &Node, history: &History) {
        self.scored.clear();
        for &PieceMoves { piece, from, to: targets } in &self.groups {
            for to in targets - node.position.noisy_targets(piece) {
                let mv = Move { from, to, promotion: None };
                self.scored.push(piece, mv, history.quiet_score(node, piece, mv));
            }
        }
    }

    fn score_attacks(&mut self, node: &Node, history: &History) {
        let position = node.position;
        let (checks, refutations) = (Checks::new(position), history.refutations(node));
        node.for_each_move(|piece, mv| {
            let gives_check = checks.gives_check(piece, mv);
            let score = if position.is_quiet(mv) {
                let refutes = refutations.contains(&Some(mv));
                history.quiet_score(node, piece, mv) + if refutes { ATTACK_REFUTATION } else { 0 }
            } else {
                // A checking capture comes early whatever it costs, as mate pays for all.
                let sign = if gives_check || is_winning(node, mv) { 1 } else { -1 };
                sign * ATTACK_CAPTURE + ATTACK_CAPTURE_STEP * mvv_lva(position, piece, mv)
            };
            self.scored.push(piece, mv, score + if gives_check { ATTACK_CHECK } else { 0 });
        });
    }
}

fn is_legal_quiet(position: &Position, mv: Move) -> bool {
    position.is_legal(mv) && position.is_quiet(mv)
}

/// Whether a move loses nothing by static exchange, and is no underpromotion.
#[inline]
pub fn is_winning(node: &Node, mv: Move) -> bool {
    mv.promotion.is_none_or(|piece| piece == Piece::Queen) && node.field.see_ge(mv, 0)
}
