//! Iterative deepening: search one ply deeper each time, until a limit is met.

use std::cmp::Reverse;
use std::time::Instant;

use super::parameters as p;
use super::root::{Interrupted, RootSearch};
use super::searcher::Task;
use super::window::Window;
use crate::chess::Move;
use crate::search::tt::{Bound, TranspositionTable};
use crate::search::{Limits, Line, Report, Score};

/// Runs the iterations that the limits allow, and reports each.
pub fn deepen(
    task: &Task,
    mut search: RootSearch,
    on_iteration: &mut dyn FnMut(&Report),
) -> Report {
    let started = Instant::now();
    let Task { limits, control, moves, syzygy, .. } = task;
    let report = |search: &mut RootSearch, depth, lines: &[Line]| Report {
        depth,
        selective_depth: search.seldepth(),
        work: search.work(),
        elapsed: started.elapsed(),
        table_permille: task.tt.fill_permille(),
        tablebase_hits: syzygy.hits(),
        is_root_in_tables: moves.iter().any(|&mv| syzygy.grade(mv).is_some()),
        lines: lines.iter().map(|line| syzygy.annotate(task.game.position(), line)).collect(),
    };

    let mut lines = vec![unsearched_line(task)];
    let (mut reached, mut stability, mut fall) = (0, 0, 0);
    while !moves.is_empty() && reached < limits.depth.unwrap_or(u32::MAX).min(p::MAX_DEPTH) {
        let previous = if reached == 0 { &[] } else { &lines[..] };
        match iterate(task, &mut search, previous, reached + 1) {
            Ok(found) => {
                stability = if found[0].moves[0] == lines[0].moves[0] { stability + 1 } else { 0 };
                // What the last few iterations lost, the latest counting most.
                fall = fall / 2 + (lines[0].score.centipawns() - found[0].score.centipawns());
                fall *= i32::from(reached > 0);
                (lines, reached) = (found, reached + 1);
            }
            Err(Interrupted { improvement }) => {
                if let Some(line) = improvement.filter(|_| reached > 0 && lines.len() == 1) {
                    lines = vec![line];
                }
                avoid_refuted_move(task, &search, &mut lines);
                break;
            }
        }
        on_iteration(&report(&mut search, reached, &lines));
        let time_scale =
            time_scale(stability, search.root_moves.node_share(lines[0].moves[0]), fall);
        let is_late =
            task.deadlines.soft.is_some_and(|it| control.has_used(it.mul_f64(time_scale)));
        let is_forced = limits.clock.is_some() && moves.len() == 1;
        if is_forced || is_late || is_settled(&lines, limits, reached) {
            break;
        }
    }
    report(&mut search, reached, &lines)
}

/// If the unfinished iteration has shown that the best move so far loses, one that may not takes its
/// place. The score stays that of the last whole iteration.
fn avoid_refuted_move(task: &Task, search: &RootSearch, lines: &mut Vec<Line>) {
    let unrefuted = search.root_moves.unrefuted(&task.syzygy.best_of(&task.moves));
    let (score, is_unrefuted) = (lines[0].score, |line: &Line| unrefuted.contains(&line.moves[0]));
    if let Some(&mv) = unrefuted.first()
        && !is_unrefuted(&lines[0])
        && !score.is_decisive()
    {
        lines.retain(is_unrefuted);
        if lines.is_empty() {
            lines.push(Line { score, moves: vec![mv] });
        }
    }
}

/// Deepens in silence until the budget closes. Returns its last whole iteration's depth and best line.
pub fn assist(task: &Task, mut search: RootSearch) -> Option<(u32, Line)> {
    let (mut lines, mut reached) = (Vec::new(), 0);
    while reached < task.limits.depth.unwrap_or(u32::MAX).min(p::MAX_DEPTH)
        && let Ok(found) = iterate(task, &mut search, &lines, reached + 1)
    {
        (lines, reached) = (found, reached + 1);
    }
    Some((reached, task.syzygy.annotate(task.game.position(), lines.first()?)))
}

/// How many times the usual time a move deserves: more while the choice is unsettled, other moves
/// are hard to refute, or the score is on a `fall`.
fn time_scale(stability: usize, node_share: f64, fall: i32) -> f64 {
    let by_stability = p::TIME_BY_STABILITY[stability.min(p::TIME_BY_STABILITY.len() - 1)];
    let [with_none, with_all] = p::TIME_BY_NODE_SHARE;
    let by_share = with_none + (with_all - with_none) * node_share;
    let [least, most] = p::TIME_BY_TREND;
    let by_trend = f64::from(100 + 10 * fall / p::time_trend_divisor()).clamp(least, most);
    [by_stability, by_share, by_trend].iter().map(|percent| percent / 100.0).product()
}

/// The answer when there is no time to search: a mate, else the table's move, else the best safe capture.
pub fn unsearched_line(task: &Task) -> Line {
    let root = task.game.position();
    let entry = task.tt.probe(TranspositionTable::key(root, root.key()), 0);
    let hash_move = entry.and_then(|entry| entry.best_move);
    let promise = |&mv: &Move| {
        (root.after(mv).is_checkmate(), Some(mv) == hash_move, root.see_ge(mv, 0), root.gain(mv))
    };
    match task.syzygy.best_of(&task.moves).into_iter().max_by_key(promise) {
        Some(mv) => Line { score: task.settings.static_score(root), moves: vec![mv] },
        None if root.in_check() => Line { score: Score::mated_at(0), moves: Vec::new() },
        None => Line { score: Score::DRAW, moves: Vec::new() },
    }
}

/// The best lines at `depth`, each found among the moves that the ones before it left.
fn iterate(
    task: &Task,
    search: &mut RootSearch,
    previous: &[Line],
    depth: u32,
) -> Result<Vec<Line>, Interrupted> {
    search.iteration = depth as i32;
    let mut left = task.moves.clone();
    let mut lines = Vec::new();
    while lines.len() < task.settings.multi_pv && !left.is_empty() {
        let choices = task.syzygy.best_of(&left);
        let expected = previous.iter().find(|line| choices.contains(&line.moves[0]));
        let line = aspiration_search(task, search, &choices, expected)?;
        left.retain(|&mv| mv != line.moves[0]);
        lines.push(line);
    }
    lines.sort_by_key(|line| Reverse((task.syzygy.grade(line.moves[0]), line.score)));
    Ok(lines)
}

/// The best of `moves`, sought first in a narrow window round the `expected` line's score.
fn aspiration_search(
    task: &Task,
    search: &mut RootSearch,
    moves: &[Move],
    expected: Option<&Line>,
) -> Result<Line, Interrupted> {
    let mut previous_best = expected.map(|line| line.moves[0]);
    let (mut margin, mut reduction) = (p::aspiration_margin(), 0);
    let guess = expected.filter(|_| search.iteration >= p::ASPIRATION_MIN_DEPTH);
    let mut window = guess.map_or(Window::OPEN, |line| Window::around(line.score, margin));
    let mut failed_high = None;
    loop {
        let depth = search.iteration - reduction;
        let line = search.best_line(moves, previous_best, window, depth).map_err(|halted| {
            Interrupted { improvement: halted.improvement.or_else(|| failed_high.take()) }
        })?;
        margin += (margin * p::aspiration_growth() / 16).max(1);
        let wider = Window::around(line.score, margin);
        let (score, is_lower) = match window.bound_of(line.score) {
            Bound::Exact => return Ok(line),
            Bound::Upper => {
                if !window.alpha.is_decisive() && !window.beta.is_decisive() {
                    window.beta = window.alpha.midway(window.beta) + 1;
                }
                (std::mem::replace(&mut window.alpha, wider.alpha), false)
            }
            Bound::Lower => {
                let is_new = previous_best.replace(line.moves[0]) != Some(line.moves[0]);
                if is_new && !window.beta.is_loss() {
                    // Only the first move of a line that fails high means anything.
                    failed_high = Some(Line { score: window.beta, moves: vec![line.moves[0]] });
                }
                (std::mem::replace(&mut window.beta, wider.beta), true)
            }
        };
        let is_promising = is_lower && !line.score.is_decisive();
        reduction = if is_promising { p::ASPIRATION_MAX_REDUCTION.min(reduction + 1) } else { 0 };
        // A bound would pass for the first line's, for a whole mate, or for the tables' score.
        let is_shown = |&mv: &Move| {
            task.settings.multi_pv == 1 && !score.is_decisive() && task.syzygy.grade(mv).is_none()
        };
        if let Some(mv) = previous_best.filter(is_shown) {
            search.announce_bound(mv, score, is_lower);
        }
    }
}

/// Whether deeper search has nothing to add: the mate asked for is found, or every line is a mate
/// that has stood for long enough.
fn is_settled(lines: &[Line], limits: &Limits, depth: u32) -> bool {
    let found = lines[0].score.mate_moves().map(i32::unsigned_abs);
    let confirmed = |plies| depth >= 2 * plies + p::MATE_CONFIRMATION_DEPTH;
    found.zip(limits.mate).is_some_and(|(found, asked)| found <= asked)
        || lines.iter().all(|line| line.score.mate_plies().is_some_and(confirmed))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_doubtful_choice_gets_more_time_and_a_clear_one_less() {
        assert!(time_scale(0, 0.3, 0) > 2.0 && time_scale(20, 0.95, 0) < 0.7);
        let usual = time_scale(2, 0.6, 0);
        assert!(time_scale(1, 0.6, 0) > usual && usual > time_scale(2, 0.7, 0));
        assert!(time_scale(2, 0.6, 30) > usual && usual > time_scale(2, 0.6, -30));
    }
}
