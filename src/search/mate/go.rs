//! `go mate`: the solver's findings as the reports of a search.

use super::solver::{Question, Resources, Solution, solve};
use crate::search::{Line, Report, Score};

/// With no mate, the answer is the play search's.
pub fn go_mate(resources: Resources, moves: u32, on_iteration: &mut dyn FnMut(&Report)) -> Report {
    let mut shown = None;
    let mut show_news = |solution: &Solution| {
        let report = report(solution);
        let news = (report.depth, report.lines[0].score);
        if report.depth > 0 && shown.replace(news) != Some(news) {
            on_iteration(&report);
        }
    };
    report(&solve(resources, Question::mate_within(moves), &mut show_news))
}

fn report(Solution { proof, play, work, elapsed, is_settled, .. }: &Solution) -> Report {
    let mut report = play.clone().unwrap_or_else(|| Report {
        depth: 0,
        selective_depth: 0,
        work: *work,
        elapsed: *elapsed,
        table_permille: 0,
        tablebase_hits: 0,
        is_root_in_tables: false,
        lines: vec![Line { score: Score::DRAW, moves: Vec::new() }],
    });
    (report.work, report.elapsed) = (*work, *elapsed);
    let Some(proof) = proof else { return report };
    let best = Line { score: -Score::mated_at(proof.plies.into()), moves: proof.line() };
    // A shorter mate of the play search stands, as it would after a plain `go`, unless it is refuted.
    if *is_settled || best.score >= report.lines[0].score {
        let (count, first) = (report.lines.len(), best.moves.first().copied());
        report.lines.retain(|line| line.moves.first() != first.as_ref());
        report.lines.insert(0, best);
        report.lines.truncate(count);
        report.depth = proof.plies.into();
        report.selective_depth = report.selective_depth.max(proof.plies.into());
    }
    report
}
