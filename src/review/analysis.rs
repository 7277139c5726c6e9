//! The searches behind a verdict: a quick one of every position, and a deep one around each mistake.

use std::cell::RefCell;
use std::sync::OnceLock;

use super::explain::explain;
use super::verdict::{Verdict, grade};
use crate::chess::{Game, Move, Outcome, Position};
use crate::search::{Engine, Limits, Line, Score};
use crate::work::Control;

// Each search's share of the budget.
const QUICK: f64 = 0.4;
const DEEP: f64 = 2.0;
/// With so few pieces the score is often far off until the search has seen the ending out.
const DEEPEST: f64 = 16.0;
const DEEPEST_MAX_PIECES: u32 = 5;
const SIDE_LINE: f64 = 0.5;
const THREAT: f64 = 0.1;
const CONTINUATION: f64 = 0.04;

/// A deep search's line is continued to this length, so that two lines can be compared.
const LINE_PLIES: usize = 16;

/// One engine, and the budget of the review.
pub struct Analyst<'a> {
    pub engine: &'a mut Engine,
    pub nodes: u64,
    pub control: &'a Control,
}

impl Analyst<'_> {
    /// The best line that starts with one of `root_moves`, or with any move if there are none.
    pub fn search(&mut self, game: &Game, share: f64, root_moves: Vec<Move>) -> Line {
        self.engine.clear();
        self.search_on(game, share, root_moves)
    }

    fn search_on(&mut self, game: &Game, share: f64, root_moves: Vec<Move>) -> Line {
        let limits = Limits { root_moves, ..Limits::nodes((self.nodes as f64 * share) as u64) };
        self.engine.search(game, &limits, self.control, &mut |_| {}).lines.swap_remove(0)
    }

    fn deep_line(&mut self, game: Game) -> Line {
        let is_sparse = game.position().occupied().len() <= DEEPEST_MAX_PIECES;
        self.long_line(game, if is_sparse { DEEPEST } else { DEEP }, Vec::new())
    }

    fn long_line(&mut self, mut game: Game, share: f64, root_moves: Vec<Move>) -> Line {
        let mut line = self.search(&game, share, root_moves);
        line.moves.iter().for_each(|&mv| game.play(mv));
        let plies = line.score.mate_plies().map_or(LINE_PLIES, |plies| plies as usize);
        while line.moves.len() < plies && game.outcome().is_none() && !self.control.is_stopped() {
            for mv in self.search_on(&game, CONTINUATION, Vec::new()).moves {
                game.play(mv);
                line.moves.push(mv);
            }
        }
        line
    }

    /// The opponent's best line if the side to move could pass.
    fn threat(&mut self, position: &Position) -> Option<Line> {
        Some(self.search(&Game::new(position.after_pass()?), THREAT, Vec::new()))
    }
}

/// Moves to judge. Neighbouring moves have a position in common, which is searched only once.
pub struct Analysis {
    start: Game,
    moves: Vec<Move>,
    /// For the position after each number of plies.
    quick: Vec<OnceLock<Line>>,
    deep: Vec<OnceLock<Line>>,
}

impl Analysis {
    pub fn new(start: Game, moves: Vec<Move>) -> Self {
        let quick = vec![OnceLock::new(); moves.len() + 1];
        Self { start, moves, deep: quick.clone(), quick }
    }

    pub fn game_at(&self, ply: usize) -> Game {
        self.start.after(&self.moves[..ply])
    }

    /// Later positions are always asked for first, as another thread may be busy with the earlier.
    pub fn verdict(&self, ply: usize, analyst: &mut Analyst) -> Verdict {
        let (game, mv) = (self.game_at(ply), self.moves[ply]);
        let position = game.position();
        let [mut reply, mut best] = [ply + 1, ply].map(|ply| self.line(ply, analyst));
        if grade(position, mv, best, reply).is_some() {
            [reply, best] = [ply + 1, ply].map(|ply| self.deep(ply, analyst));
        }
        let mut verdict = Verdict::new(position, mv, best, reply);
        if verdict.grade.is_some() {
            let threat = analyst.threat(position);
            let analyst = RefCell::new(analyst);
            let search = |game: &Game, moves| {
                Some(analyst.borrow_mut().long_line(game.clone(), SIDE_LINE, moves))
            };
            let reasons = explain(&game, mv, best, reply, threat.as_ref(), &search);
            verdict.set_lines(best, reply, reasons);
        }
        verdict
    }

    /// The deep line if the move before or after looks like a mistake, so that both use one score.
    fn line(&self, ply: usize, analyst: &mut Analyst) -> &Line {
        let mut neighbours = (ply.saturating_sub(1)..self.moves.len().min(ply + 1)).rev();
        let is_suspect = neighbours.any(|ply| {
            let [reply, best] = [ply + 1, ply].map(|ply| self.quick(ply, analyst));
            grade(self.game_at(ply).position(), self.moves[ply], best, reply).is_some()
        });
        if is_suspect { self.deep(ply, analyst) } else { self.quick(ply, analyst) }
    }

    fn quick(&self, ply: usize, analyst: &mut Analyst) -> &Line {
        self.quick[ply].get_or_init(|| self.best(ply, |it| analyst.search(&it, QUICK, Vec::new())))
    }

    fn deep(&self, ply: usize, analyst: &mut Analyst) -> &Line {
        self.deep[ply].get_or_init(|| self.best(ply, |game| analyst.deep_line(game)))
    }

    fn best(&self, ply: usize, search: impl FnOnce(Game) -> Line) -> Line {
        let game = self.game_at(ply);
        // A draw that nobody claimed does not count.
        match game.outcome().filter(|_| ply == self.moves.len()) {
            None | Some(Outcome::Checkmate { .. }) => search(game),
            Some(_) => Line { score: Score::DRAW, moves: Vec::new() },
        }
    }
}
