//! Grading a move by the winning chances that it loses.

use super::motifs;
use super::reason::Reason;
use crate::chess::{Color, Move, Position};
use crate::eval::layers;
use crate::search::{Line, Score};

/// The lead that multiplies the odds of scoring by e, as the net was trained to have it.
pub const CENTIPAWNS_PER_LOGIT: f64 = layers::CENTIPAWNS as f64;
/// The least loss of each grade, in expected points.
const GRADES: [(Grade, f64); 3] =
    [(Grade::Blunder, 0.15), (Grade::Mistake, 0.10), (Grade::Inaccuracy, 0.05)];
/// Allowing or missing a mate this short is remarked on, however the game stood.
const PLAIN_MATE_MOVES: i32 = 3;
/// A move's accuracy halves with each such loss.
const HALVING_LOSS: f64 = 0.1;
/// Further on, a line is seldom more than a guess.
const BETTER_LINE_PLIES: usize = 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Grade {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Grade {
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
    /// After it, for White.
    pub score: Score,
    /// In expected points, against the best move.
    pub loss: f64,
    pub grade: Option<Grade>,
    /// These two are empty unless there is a grade.
    pub better: Vec<Move>,
    pub reasons: Vec<Reason>,
}

impl Verdict {
    /// `best` is the best play before `mv`, and `reply` the best after it.
    pub fn new(position: &Position, mv: Move, best: &Line, reply: &Line) -> Self {
        let (before, after) = (best.score, -reply.score);
        let is_best = best.moves.first().is_none_or(|&first| first == mv);
        let loss = if is_best { 0.0 } else { (chances(before) - chances(after)).max(0.0) };
        let by_loss = GRADES.iter().find(|&&(_, least)| loss >= least).map(|&(grade, _)| grade);
        let is_plain = |it: Score| it.mate_moves().is_some_and(|it| it.abs() <= PLAIN_MATE_MOVES);
        let misses_mate = before > Score::DRAW && is_plain(before) && !after.is_mate();
        let allows_mate = after < Score::DRAW && is_plain(after) && !before.is_mate();
        let by_mate = (!is_best && (misses_mate || allows_mate)).then_some(Grade::Inaccuracy);
        let grade = by_loss.or(by_mate);

        let (mut better, mut reasons) = (Vec::new(), Vec::new());
        if grade.is_some() {
            reasons = motifs::find(position, mv, &best.moves, &reply.moves);
            let plies = if before.is_mate() { usize::MAX } else { BETTER_LINE_PLIES };
            better.extend(best.moves.iter().take(plies));
        }
        let score = if position.turn() == Color::White { after } else { -after };
        Self { position: position.clone(), mv, score, loss, grade, better, reasons }
    }

    /// Out of 100.
    pub fn accuracy(&self) -> f64 {
        100.0 * (-self.loss / HALVING_LOSS).exp2()
    }
}

/// The points to expect.
fn chances(score: Score) -> f64 {
    1.0 / (1.0 + (-f64::from(score.centipawns()) / CENTIPAWNS_PER_LOGIT).exp())
}
