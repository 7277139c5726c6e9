//! Staged move generation, which `standard`, `threats` and `tension` share.
//!
//! Moves come in stages, so that an early cutoff saves the work of the later ones. In a mate proof
//! the attacker's moves are ranked in one list instead, with the checks first.

use arrayvec::ArrayVec;
use cozy_chess::PieceMoves;

use super::parameters as p;
use super::picker::PerPly;
use super::scored::describe_gain;
use super::{Aim, History, MovePicker, Node, Pick, ScoredMoves, mvv_lva};
use crate::chess::{Checks, MAX_MOVES, Move, MoveList, Piece, Position};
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

/// Knowledge that an ordering adds to the history scores.
pub trait Scorer: Send {
    fn start(&mut self, _: &Node) {}

    fn clear(&mut self) {}

    /// One of the node's moves, to be tried straight after the hash move.
    fn shortcut(&self, _: &Node, _: &[PieceMoves], _: &mut Meter) -> Result<Option<Move>, Halt> {
        Ok(None)
    }

    /// Adds to the scores of the captures and promotions.
    fn adjust_captures(&self, _: &Node, _: &mut ScoredMoves) {}

    /// Whether the killers and the counter move come before the other quiet moves.
    fn tries_killers(&self, _: &Node) -> bool {
        true
    }

    /// Writes the bonus that each quiet move gets on top of its history score.
    fn score_quiets(
        &mut self,
        node: &Node,
        moves: &[(Piece, Move)],
        bonuses: &mut [i32],
        meter: &mut Meter,
    ) -> Result<(), Halt>;

    /// The prior of a quiet move. One that came ahead of the list has a `bonus` of zero.
    fn prior(&self, _: &Node, history: i32, _bonus: i32) -> i32 {
        history
    }

    /// As [`MovePicker::probability`].
    fn probability(&self, _: &Node, _: Move) -> Option<f64> {
        None
    }

    /// What it makes of a move, in words.
    fn remarks(&self, node: &Node, mv: Move) -> Vec<String>;
}

/// The picker. `THREATS` is that of its [`History`].
#[derive(Default)]
pub struct Staged<S, const THREATS: bool> {
    history: History<THREATS>,
    scorer: S,
    nodes: PerPly<Stages>,
}

impl<S, const THREATS: bool> Staged<S, THREATS> {
    pub fn new(scorer: S) -> Self {
        Self { history: History::default(), scorer, nodes: PerPly::default() }
    }

    pub fn history(&self) -> &History<THREATS> {
        &self.history
    }
}

impl<S: Scorer, const THREATS: bool> MovePicker for Staged<S, THREATS> {
    #[inline]
    fn start(&mut self, node: &Node) {
        self.history.start(node);
        self.scorer.start(node);
        self.nodes[node].reset();
    }

    #[inline]
    fn next(&mut self, node: &Node, meter: &mut Meter) -> Result<Option<Pick>, Halt> {
        let Self { history, scorer, nodes } = self;
        let Some((mv, bonus)) = nodes[node].next(node, history, scorer, meter)? else {
            return Ok(None);
        };
        let position = node.position;
        let prior = if !node.is_play() {
            0
        } else if position.is_quiet(mv) {
            scorer.prior(node, history.pick_quiet(node, mv), bonus)
        } else {
            history.capture_score(position, position.mover(mv), mv)
        };
        Ok(Some(Pick::new(mv).with_prior(prior)))
    }

    fn skip_quiets(&mut self, node: &Node) {
        let stage = &mut self.nodes[node].stage;
        if matches!(stage, Stage::Refutation(_) | Stage::Quiets) {
            *stage = Stage::LosingCapture(0);
        }
    }

    fn on_cutoff(&mut self, node: &Node, best: Move, failed: &[Move]) {
        self.history.record_cutoff(node, best, failed);
    }

    fn on_fail_low(&mut self, node: &Node) {
        self.history.record_fail_low(node);
    }

    fn on_re_search(&mut self, node: &Node, mv: Move, held: bool) {
        self.history.record_re_search(node, mv, held);
    }

    fn on_evaluation(&mut self, node: &Node, gain: i32) {
        self.history.record_evaluation(node, gain);
    }

    fn clear(&mut self) {
        self.scorer.clear();
        self.history.clear();
    }

    fn history_score(&self, node: &Node, mv: Move) -> i32 {
        self.history.score(node, node.position.mover(mv), mv)
    }

    fn reason(&self, node: &Node, mv: Move) -> String {
        let gain = describe_gain(node.position, mv);
        let kind = if node.position.is_quiet(mv) || node.position.after(mv).is_checkmate() {
            gain
        } else if is_winning(node, mv) {
            format!("{gain} and loses nothing by it")
        } else {
            format!("{gain}, but loses material by it or underpromotes")
        };
        [vec![kind], self.scorer.remarks(node, mv)].concat().join(", ")
    }

    fn probability(&self, node: &Node, mv: Move) -> Option<f64> {
        self.scorer.probability(node, mv)
    }
}

#[derive(Clone, Copy, Default)]
enum Stage {
    #[default]
    HashMove,
    Generate,
    WinningCaptures,
    Refutation(usize),
    Quiets,
    LosingCapture(usize),
    /// All the moves of the attacker in a mate proof.
    Attacks,
}

/// The progress of one node.
struct Stages {
    stage: Stage,
    groups: ArrayVec<PieceMoves, MAX_GROUPS>,
    scored: ScoredMoves,
    /// Those of the quiet moves in `scored`.
    bonuses: [i32; MAX_MOVES],
    /// The hash move, shortcut and refutations that were given ahead of their lists.
    given: ArrayVec<Move, 5>,
    losing: MoveList,
}

impl Default for Stages {
    fn default() -> Self {
        let (stage, groups, scored, given, losing) = Default::default();
        Self { stage, groups, scored, bonuses: [0; _], given, losing }
    }
}

impl Stages {
    #[inline]
    fn reset(&mut self) {
        self.stage = Stage::HashMove;
        self.groups.clear();
        self.scored.clear();
        self.given.clear();
        self.losing.clear();
    }

    /// The next move, with its bonus.
    #[inline(always)]
    fn next<const THREATS: bool>(
        &mut self,
        node: &Node,
        history: &History<THREATS>,
        scorer: &mut impl Scorer,
        meter: &mut Meter,
    ) -> Result<Option<(Move, i32)>, Halt> {
        loop {
            let (mv, next_stage) = match self.stage {
                Stage::HashMove => (self.give_early(node.hash_move()), Stage::Generate),
                Stage::Generate if matches!(node.aim, Aim::Mate | Aim::MateNow) => {
                    self.score_attacks(node, history);
                    (None, Stage::Attacks)
                }
                Stage::Generate => {
                    self.score_captures(node, history);
                    scorer.adjust_captures(node, &mut self.scored);
                    let shortcut = scorer.shortcut(node, &self.groups, meter)?;
                    (self.give_early(shortcut), Stage::WinningCaptures)
                }
                Stage::WinningCaptures => match self.next_winning_capture(node, history) {
                    None => (None, Stage::Refutation(0)),
                    capture => (capture, Stage::WinningCaptures),
                },
                Stage::Refutation(index) => {
                    if scorer.tries_killers(node)
                        && let Some(&mv) = history.refutations(node).get(index)
                    {
                        let playable = mv.filter(|&mv| is_legal_quiet(node.position, mv));
                        (self.give_early(playable), Stage::Refutation(index + 1))
                    } else {
                        self.score_quiets(node, history);
                        let bonuses = &mut self.bonuses[..self.scored.moves().len()];
                        scorer.score_quiets(node, self.scored.moves(), bonuses, meter)?;
                        self.scored.add(bonuses);
                        (None, Stage::Quiets)
                    }
                }
                Stage::Quiets => match self.next_scored() {
                    None => (None, Stage::LosingCapture(0)),
                    Some((mv, place)) => return Ok(Some((mv, self.bonuses[place]))),
                },
                Stage::LosingCapture(index) => {
                    self.stage = Stage::LosingCapture(index + 1);
                    return Ok(self.losing.get(index).map(|&mv| (mv, 0)));
                }
                Stage::Attacks => return Ok(self.next_scored().map(|(mv, _)| (mv, 0))),
            };
            self.stage = next_stage;
            if let Some(mv) = mv {
                return Ok(Some((mv, 0)));
            }
        }
    }

    fn give_early(&mut self, mv: Option<Move>) -> Option<Move> {
        let fresh = mv.filter(|mv| !self.given.contains(mv));
        self.given.extend(fresh);
        fresh
    }

    /// The best move left in `scored`, and its place there.
    #[inline(always)]
    fn next_scored(&mut self) -> Option<(Move, usize)> {
        loop {
            let place = self.scored.take_best_place()?;
            let (_, mv) = self.scored.moves()[place];
            if !self.given.contains(&mv) {
                return Some((mv, place));
            }
        }
    }

    /// Sets aside, on the way, the captures that lose material and the underpromotions.
    fn next_winning_capture<const THREATS: bool>(
        &mut self,
        node: &Node,
        history: &History<THREATS>,
    ) -> Option<Move> {
        loop {
            let (mv, _) = self.next_scored()?;
            if is_winning(node, mv) || (THREATS && is_promising_sacrifice(node, history, mv)) {
                return Some(mv);
            }
            self.losing.push(mv);
        }
    }

    /// Scores the captures and promotions, and keeps all the moves in `groups` for later.
    fn score_captures<const THREATS: bool>(&mut self, node: &Node, history: &History<THREATS>) {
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

    fn score_quiets<const THREATS: bool>(&mut self, node: &Node, history: &History<THREATS>) {
        let context = History::<THREATS>::context(node);
        self.scored.clear();
        for &group in &self.groups {
            let quiets =
                PieceMoves { to: group.to - node.position.noisy_targets(group.piece), ..group };
            self.scored.extend(quiets, |mv| history.quiet_score(&context, group.piece, mv));
        }
    }

    fn score_attacks<const THREATS: bool>(&mut self, node: &Node, history: &History<THREATS>) {
        let (position, context) = (node.position, History::<THREATS>::context(node));
        let (checks, refutations) = (Checks::new(position), history.refutations(node));
        node.for_each_move(|piece, mv| {
            let gives_check = checks.gives_check(piece, mv);
            let score = if position.is_quiet(mv) {
                let refutes = refutations.contains(&Some(mv));
                history.quiet_score(&context, piece, mv)
                    + if refutes { ATTACK_REFUTATION } else { 0 }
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

/// Whether a capture has cut off so often in play that a small loss by static exchange is no objection.
#[inline]
fn is_promising_sacrifice<const THREATS: bool>(
    node: &Node,
    history: &History<THREATS>,
    mv: Move,
) -> bool {
    node.is_play()
        && mv.promotion.is_none()
        && history.capture_score(node.position, node.position.mover(mv), mv)
            > p::GOOD_CAPTURE_HISTORY
        && node.field.see_ge(mv, -p::GOOD_CAPTURE_LOSS)
}

/// Whether a move loses nothing by static exchange, and is no underpromotion.
#[inline]
pub fn is_winning(node: &Node, mv: Move) -> bool {
    mv.promotion.is_none_or(|piece| piece == Piece::Queen) && node.field.see_ge(mv, 0)
}
