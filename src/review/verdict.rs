//! Grading a move by the winning chances that it loses.

use super::explain::{SHORT_MATE_MOVES, thrown_away};
use super::reason::{Branch, Reason};
use crate::chess::{Color, Move, Position};
use crate::eval::layers;
use crate::search::{Line, NormalisedScore, Score};

/// The lead that multiplies the odds of scoring by e, as the net was trained to have it.
pub const CENTIPAWNS_PER_LOGIT: f64 = layers::CENTIPAWNS as f64;
/// The least loss of each grade, in expected points.
const GRADES: [(Grade, f64); 3] =
    [(Grade::Blunder, 0.15), (Grade::Mistake, 0.10), (Grade::Inaccuracy, 0.05)];
/// Throwing away this many pawns is marked however the game stood, if the score falls by
/// `THROWN_AWAY_CENTIPAWNS` too.
const THROWN_AWAY_PAWNS: i32 = 3;
const THROWN_AWAY_CENTIPAWNS: i32 = 100;
/// Further on, a line is seldom more than a guess.
const SHOWN_PLIES: usize = 7;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum Grade {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Grade {
    pub const ALL: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    pub fn glyph(self) -> u8 {
        [6, 2, 4][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["Inaccuracy", "Mistake", "Blunder"][self as usize]
    }
}

pub struct Verdict {
    /// Before the move.
    pub position: Position,
    pub mv: Move,
    /// Before the move, for the side that makes it.
    pub best_score: Score,
    /// After the move, for White.
    pub score: NormalisedScore,
    /// In expected points, against the best move.
    pub loss: f64,
    /// All that follows is empty unless there is a grade.
    pub grade: Option<Grade>,
    /// The best line in place of the move.
    pub better: Vec<Move>,
    /// The opponent's best line after the move.
    pub refutation: Vec<Move>,
    pub reasons: Vec<Reason>,
    /// The start of `better`, if a puzzle was asked for and the position makes one.
    pub solution: Vec<Move>,
}

impl Verdict {
    /// `best` is the best play before `mv`, and `reply` the best after it.
    pub(super) fn new(position: &Position, mv: Move, best: &Line, reply: &Line) -> Self {
        let (better, refutation, reasons, solution) = Default::default();
        let after = reply.score.normalised(&position.after(mv));
        Self {
            position: position.clone(),
            mv,
            best_score: best.score,
            score: if position.turn() == Color::White { -after } else { after },
            loss: loss(mv, best, reply),
            grade: grade(position, mv, best, reply),
            better,
            refutation,
            reasons,
            solution,
        }
    }

    /// Takes the reasons, and enough of each line to show them.
    pub(super) fn set_lines(&mut self, best: &Line, reply: &Line, reasons: Vec<Reason>) {
        let shown = |line: &Line, branch| {
            let needed = reasons.iter().filter(|it| it.line == branch).map(|it| it.proof_plies);
            let plies = needed.fold(SHOWN_PLIES, usize::max);
            let plies = if line.score.is_mate() { usize::MAX } else { plies };
            line.moves.iter().take(plies).copied().collect()
        };
        self.better = shown(best, Branch::Better);
        self.refutation = shown(reply, Branch::Refutation);
        self.reasons = reasons;
    }

    /// The reasons, and the better move.
    pub fn explanation(&self) -> String {
        let reasons = self.reasons.iter().map(|reason| format!("{}.", reason.sentence));
        let better =
            self.better.first().map(|&mv| format!("{} was better.", self.position.san(mv)));
        reasons.chain(better).collect::<Vec<_>>().join(" ")
    }

    /// Whether it is a mistake or a blunder.
    pub fn is_serious(&self) -> bool {
        self.grade >= Some(Grade::Mistake)
    }
}

fn is_best(mv: Move, best: &Line) -> bool {
    best.moves.first().is_none_or(|&first| first == mv)
}

fn loss(mv: Move, best: &Line, reply: &Line) -> f64 {
    if is_best(mv, best) { 0.0 } else { (chances(best.score) - chances(-reply.score)).max(0.0) }
}

pub fn grade(position: &Position, mv: Move, best: &Line, reply: &Line) -> Option<Grade> {
    let loss = loss(mv, best, reply);
    let by_loss = GRADES.iter().find(|&&(_, least)| loss >= least).map(|&(grade, _)| grade);
    let is_glaring = || !is_best(mv, best) && is_glaring(position, mv, best, reply);
    by_loss.or_else(|| is_glaring().then_some(Grade::Inaccuracy))
}

/// Whether a player would want to hear of the move even though the game is decided.
fn is_glaring(position: &Position, mv: Move, best: &Line, reply: &Line) -> bool {
    let (before, after) = (best.score, -reply.score);
    let mates_soon = |score: Score| {
        score > Score::DRAW && score.mate_moves().is_some_and(|moves| moves <= SHORT_MATE_MOVES)
    };
    if mates_soon(after) {
        return before.mate_moves() == Some(1) && !reply.moves.is_empty();
    }
    let was_mated = before.is_mate() && before < Score::DRAW;
    let throws_away = || {
        (before.is_decisive() && after < before || after <= before - THROWN_AWAY_CENTIPAWNS)
            && thrown_away(position, mv, best, reply) >= THROWN_AWAY_PAWNS
    };
    mates_soon(before) || !was_mated && (mates_soon(-after) || throws_away())
}

/// The points to expect.
pub fn chances(score: Score) -> f64 {
    1.0 / (1.0 + (-f64::from(score.centipawns()) / CENTIPAWNS_PER_LOGIT).exp())
}
