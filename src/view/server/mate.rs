//! The mate solver, for a player who walks through a proof move by move.

use std::time::Duration;

use serde_json::{Value, json};

use super::place::describe_line;
use super::stream::Reporter;
use crate::chess::{Game, Move, Position, color_name};
use crate::search::mate::{self, MAX_MOVES, Proof, Question, Solution};
use crate::search::{Engine, Limits, Line, Score};

/// It keeps its last proof, with the game that led to it, so that a step within it needs no search.
#[derive(Default)]
pub struct Solver(Option<(Game, Proof)>);

impl Solver {
    pub fn solve(&mut self, engine: &mut Engine, game: Game, time: Duration, reporter: &Reporter) {
        let position = game.position();
        if let Some((root, proof)) = &self.0
            && root.start() == game.start()
            && game.moves().starts_with(root.moves())
            && proof.at(position).0 > 0
        {
            let known = Solution { proof: Some(proof.clone()), ..Solution::default() };
            return reporter.send(&describe(position, &known, true));
        }
        let question =
            Question { is_mated_within: Some(MAX_MOVES), ..Question::mate_within(MAX_MOVES) };
        let limits = Limits { move_time: Some(time), ..Limits::default() };
        let mut show = |solution: &Solution| reporter.send(&describe(position, solution, false));
        let solution = engine
            .lend(&game, &limits, &reporter.control, |it| mate::solve(it, question, &mut show));
        reporter.send(&describe(position, &solution, true));
        if let Some(proof) = solution.proof {
            self.0 = Some((game, proof));
        }
    }
}

/// The key move, or every defence with the longest first.
fn describe(position: &Position, solution: &Solution, has_ended: bool) -> Value {
    let Solution { proof, is_settled, work, .. } = solution;
    let lines = proof.iter().flat_map(|proof| {
        let moves = proof.longest_first(position).into_iter();
        moves.filter_map(move |mv| describe_line(position, &line(proof, position, mv)))
    });
    let verdict = match proof.as_ref().map(|proof| proof.at(position).0) {
        Some(plies) => {
            let (winner, next) = if plies % 2 == 1 {
                (position.turn(), "Play the move to see the defences")
            } else {
                (!position.turn(), "These are all the defences")
            };
            let doubt = if *is_settled || plies < 3 { "" } else { " or sooner" };
            format!("{} mates in {}{doubt}. {next}.", color_name(winner), plies.div_ceil(2))
        }
        None if *is_settled => "Neither side can force a mate.".into(),
        None if has_ended => "No mate was found.".into(),
        None => "No mate yet.".into(),
    };
    let (lines, ended) = (lines.collect::<Value>(), has_ended.then_some("complete"));
    json!({ "nodes": work.nodes, "lines": lines, "ended": ended, "verdict": verdict })
}

/// From `first` to the mate, against the longest defence.
fn line(proof: &Proof, position: &Position, first: Move) -> Line {
    let (mut moves, mut next) = (vec![first], position.after(first));
    let plies = usize::from(proof.at(&next).0) + 1;
    while let Some(&mv) = proof.longest_first(&next).first() {
        moves.push(mv);
        next = next.after(mv);
    }
    let mated = Score::mated_at(plies);
    Line { score: if plies % 2 == 1 { -mated } else { mated }, moves }
}
