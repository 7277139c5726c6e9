//! Solving a record in play.

use super::Attempt;
use crate::chess::Game;
use crate::formats::suite::Record;
use crate::lab::matches::{Evaluation, External, Fault, Reply};
use crate::search::{Engine, Limits, Report};
use crate::work::{Control, Work};

/// What one search would have answered after each iteration, and what it answered in the end.
pub struct Trace {
    iterations: Vec<Attempt>,
    end: Attempt,
}

impl Trace {
    /// Searches with cleared tables. The clearing is not timed.
    pub fn record(engine: &mut Engine, record: &Record, limits: &Limits) -> Self {
        engine.clear();
        let mut iterations = Vec::new();
        let game = Game::new(record.position.clone());
        let mut note = |report: &Report| iterations.push(judge(record, report));
        let report = engine.search(&game, limits, &Control::default(), &mut note);
        Self { iterations, end: judge(record, &report) }
    }

    /// The same for another engine, each of whose best lines counts as an iteration.
    pub fn of_program(
        engine: &mut External,
        record: &Record,
        limits: &Limits,
    ) -> Result<Self, Fault> {
        let mut iterations = Vec::new();
        let note = |line| iterations.push(judge_reply(record, line));
        let end = judge_reply(record, engine.analyse(&record.position, limits, note)?);
        Ok(Self { iterations, end })
    }

    /// Nodes-to-solve: the end of the first iteration from which the move stays right.
    pub fn attempt(&self) -> Attempt {
        let first = first_to_stay_right(&self.iterations).filter(|_| self.end.solved);
        Attempt { mv: self.end.mv, ..first.unwrap_or(self.end) }
    }

    /// What it took to solve, going by the iterations that finished within `nodes`. One search so
    /// stands for the searches at every smaller budget.
    pub fn solved_within(&self, nodes: u64) -> Option<(Work, f64)> {
        let finished = self.iterations.partition_point(|iteration| iteration.work.nodes <= nodes);
        first_to_stay_right(&self.iterations[..finished]).map(|first| (first.work, first.seconds))
    }
}

fn first_to_stay_right(iterations: &[Attempt]) -> Option<Attempt> {
    iterations.iter().rev().take_while(|iteration| iteration.solved).last().copied()
}

fn judge(record: &Record, report: &Report) -> Attempt {
    let (mv, mate) = (report.best_move(), report.lines[0].score.mate_moves());
    // Before the first iteration ends, a right move is luck.
    let solved = report.depth > 0 && mv.is_some_and(|mv| record.is_solved_by(mv, mate));
    Attempt { solved, mv, work: report.work, seconds: report.elapsed.as_secs_f64() }
}

fn judge_reply(record: &Record, Reply { mv, elapsed, info }: Reply) -> Attempt {
    let mate = if let Some(Evaluation::Mate(moves)) = info.score { Some(moves) } else { None };
    let work = Work { nodes: info.nodes.unwrap_or(0), probes: 0 };
    Attempt {
        solved: record.is_solved_by(mv, mate),
        mv: Some(mv),
        work,
        seconds: elapsed.as_secs_f64(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Iterations end at 10, 20, ... nodes, right where `verdicts` has a `+`. The last is the end.
    fn trace(verdicts: &str) -> Trace {
        let step = |(verdict, count)| {
            let work = Work { nodes: 10 * count, probes: 0 };
            Attempt { solved: verdict == '+', mv: None, work, seconds: 0.0 }
        };
        let mut iterations: Vec<_> = verdicts.chars().zip(1_u64..).map(step).collect();
        Trace { end: iterations.pop().unwrap(), iterations }
    }

    #[test]
    fn the_move_must_stay_right_until_the_budget_ends() {
        for (verdicts, expected) in [
            ("++++", (true, 10)),
            ("+-+++", (true, 30)),
            ("--+", (true, 30)),
            ("+++-", (false, 40)),
            ("-", (false, 10)),
        ] {
            let attempt = trace(verdicts).attempt();
            assert_eq!((attempt.solved, attempt.work.nodes), expected, "{verdicts}");
        }
    }

    #[test]
    fn a_smaller_budget_sees_only_the_iterations_within_it() {
        let nodes = |budget| trace("++-+++").solved_within(budget).map(|(work, _)| work.nodes);
        assert_eq!([9, 29, 30, 40, 99].map(nodes), [None, Some(10), None, Some(40), Some(40)]);
    }
}
