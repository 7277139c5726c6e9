//! Exact answers that owe nothing to any one ordering.

use crate::chess::{Color, Move, Position};
use crate::field::{Field, Rays};
use crate::lab::solve::exact::budget;
use crate::ordering::Ordering;
use crate::search::exact::{Answer, Goal, Prover, Value};
use crate::work::Budget;

/// A question counts as answered if any of these finishes it within [`NODE_CAP`].
const PANEL: [Ordering; 3] = [Ordering::STANDARD, Ordering::FORCING, Ordering::C5];
const NODE_CAP: u64 = 10_000_000;
/// No answer is recorded at a lesser depth.
const LEAST_DEPTH: u32 = 3;
/// Stands for a mate among values in pawns.
const MATE_PAWNS: i32 = 1000;

/// The most [`branching`] at which each depth is tried. The position sets it, not an ordering.
const DEPTH_BY_BRANCHING: [(usize, u32); 5] = [(30, 10), (50, 9), (90, 8), (180, 7), (400, 6)];
const USUAL_DEPTH: u32 = 5;
const MATE_BY_BRANCHING: [(usize, u32); 2] = [(260, 5), (1000, 4)];
const USUAL_MATE: u32 = 3;

pub struct Provers([Prover; PANEL.len()]);

impl Default for Provers {
    fn default() -> Self {
        Self(PANEL.map(Prover::new))
    }
}

impl Provers {
    fn ask<T>(&mut self, question: impl Fn(&mut Prover, Budget) -> Option<T>) -> Option<T> {
        self.0.iter_mut().find_map(|prover| question(prover, budget(Some(NODE_CAP))))
    }

    /// The answer, and a move that attains it.
    pub fn prove(&mut self, position: &Position, goal: Goal) -> Option<(Answer, Option<Move>)> {
        self.ask(|prover, budget| {
            let proof = prover.prove(position, goal, budget);
            Some((proof.answer?, proof.best))
        })
    }

    /// The value at `depth`, in pawns.
    pub fn value(&mut self, position: &Position, depth: u32) -> Option<i32> {
        self.prove(position, Goal::Depth(depth)).map(|(answer, _)| pawns(answer))
    }

    /// Whether `mv` is worth at least `pawns` at `depth`.
    pub fn reaches(
        &mut self,
        position: &Position,
        mv: Move,
        depth: u32,
        pawns: i32,
    ) -> Option<bool> {
        self.ask(|prover, budget| prover.reaches(position, mv, (depth, pawns), budget))
    }

    pub fn best_moves(&mut self, position: &Position, goal: Goal) -> Option<Vec<Move>> {
        self.ask(|prover, budget| prover.best_moves(position, goal, budget)).map(|(_, moves)| moves)
    }

    /// The least depth, from three, at which the best moves are just those that `accepts`.
    pub fn proof_depth(
        &mut self,
        position: &Position,
        accepts: impl Fn(Move) -> bool,
    ) -> Option<u32> {
        let mut answer = position.legal_moves();
        answer.retain(|&mv| accepts(mv));
        for depth in LEAST_DEPTH..=deepest(position) {
            // One proof is cheaper than all the best moves, and usually says no.
            let (_, first) = self.prove(position, Goal::Depth(depth))?;
            if first.is_some_and(&accepts)
                && self.best_moves(position, Goal::Depth(depth))? == answer
            {
                return Some(depth);
            }
        }
        None
    }

    /// The fewest moves in which the side to move forces mate.
    pub fn shortest_mate(&mut self, position: &Position) -> Option<u32> {
        for moves in 1..=by_branching(position, &MATE_BY_BRANCHING, USUAL_MATE) {
            if self.prove(position, Goal::Mate(moves))?.0 == Answer::Mate {
                return Some(moves);
            }
        }
        None
    }
}

/// The greatest depth at which `position` is searched.
pub fn deepest(position: &Position) -> u32 {
    by_branching(position, &DEPTH_BY_BRANCHING, USUAL_DEPTH)
}

fn by_branching(position: &Position, table: &[(usize, u32)], otherwise: u32) -> u32 {
    let branching = branching(position);
    table.iter().find(|&&(most, _)| branching <= most).map_or(otherwise, |&(_, value)| value)
}

/// The product of the two sides' mobilities.
fn branching(position: &Position) -> usize {
    let field = Field::new(position, Rays::Geometric);
    Color::ALL.map(|color| field.mobility(position, color) as usize).iter().product()
}

pub fn pawns(answer: Answer) -> i32 {
    match answer {
        Answer::Exact(Value::Pawns(pawns)) => pawns,
        Answer::Mate | Answer::Exact(Value::Mate(1..)) => MATE_PAWNS,
        Answer::Exact(Value::Mate(_)) => -MATE_PAWNS,
        Answer::NoMate => 0,
    }
}
