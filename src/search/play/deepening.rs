//! Iterative deepening: search one ply deeper each time, until a limit is met.

use std::cmp::Reverse;
use std::time::Instant;

use rayon::ThreadPool;

use super::parameters::{MATE_CONFIRMATION_DEPTH, MAX_DEPTH};
use super::root::{Interrupted, Team};
use super::searcher::{Memory, Task, static_score};
use crate::chess::Move;
use crate::field::LazyField;
use crate::search::table::Table;
use crate::search::{Limits, Line, Report, Score};
use crate::work::Budget;

/// Runs one whole search, with a thread for each of `memories`.
pub fn deepen<'a>(
    task: &Task<'a>,
    memories: &'a mut [Memory],
    pool: Option<&'a ThreadPool>,
    on_iteration: &mut dyn FnMut(&Report),
) -> Report {
    let started = Instant::now();
    let Task { limits, control, settings, .. } = *task;
    let deadlines = limits.deadlines(settings.move_overhead);
    let budget = Budget::new(limits.nodes, control.clone())
        .charging_probes(settings.count_probes)
        .within(deadlines.hard);
    let mut team = Team::new(task, memories, pool, budget);
    let report = |team: &Team, depth, lines| Report {
        depth,
        selective_depth: team.furthest_ply(),
        work: team.work(),
        elapsed: started.elapsed(),
        table_permille: task.table.fill_permille(),
        lines,
    };

    let moves = root_moves(task);
    let mut lines = vec![unsearched_line(task, &moves)];
    let mut reached = 0;
    while !moves.is_empty() && reached < last_depth(limits) {
        let previous = if reached == 0 { &[] } else { &lines[..] };
        match iterate(&mut team, &moves, previous, settings.multi_pv, reached + 1) {
            Ok(found) => (lines, reached) = (found, reached + 1),
            Err(Interrupted { improvement }) => {
                if let Some(line) = improvement.filter(|_| reached > 0 && lines.len() == 1) {
                    lines = vec![line];
                }
                break;
            }
        }
        on_iteration(&report(&team, reached, lines.clone()));
        let is_forced = limits.clock.is_some() && moves.len() == 1;
        let is_late = deadlines.soft.is_some_and(|soft| control.has_used(soft));
        if is_forced || is_late || is_settled(&lines, limits, reached) {
            break;
        }
    }
    report(&team, reached, lines)
}

fn root_moves(task: &Task) -> Vec<Move> {
    let chosen = &task.limits.root_moves;
    let mut moves = task.game.position().legal_moves();
    moves.retain(|mv| chosen.is_empty() || chosen.contains(mv));
    moves
}

fn last_depth(limits: &Limits) -> u32 {
    let for_mate = limits.mate.map(|moves| moves.saturating_mul(2).saturating_sub(1));
    limits.depth.into_iter().chain(for_mate).fold(MAX_DEPTH, u32::min)
}

/// The answer when there is no time to search: the table's move, else the best safe capture.
fn unsearched_line(task: &Task, moves: &[Move]) -> Line {
    let root = task.game.position();
    let entry = task.table.probe(Table::key(root, root.key()), 0);
    let hash_move = entry.and_then(|entry| entry.best_move);
    let promise = |&mv: &Move| (Some(mv) == hash_move, root.exchange_reaches(mv, 0), root.gain(mv));
    match moves.iter().copied().max_by_key(promise) {
        Some(mv) => Line { score: static_score(root, &LazyField::new(root)), moves: vec![mv] },
        None if root.in_check() => Line { score: Score::mated_at(0), moves: Vec::new() },
        None => Line { score: Score::DRAW, moves: Vec::new() },
    }
}

/// The `wanted` best lines at `depth`, each found among the moves that the ones before it left.
fn iterate(
    team: &mut Team,
    moves: &[Move],
    previous: &[Line],
    wanted: usize,
    depth: u32,
) -> Result<Vec<Line>, Interrupted> {
    let mut left = moves.to_vec();
    let mut lines = Vec::new();
    while lines.len() < wanted && !left.is_empty() {
        let favourite = previous.iter().map(|line| line.moves[0]).find(|mv| left.contains(mv));
        let line = team.best_line(&left, favourite, depth as i32)?;
        left.retain(|&mv| mv != line.moves[0]);
        lines.push(line);
    }
    lines.sort_by_key(|line| Reverse(line.score));
    Ok(lines)
}

/// Whether deeper search has nothing to add: the mate asked for is found, or every line is a mate
/// that has stood for long enough.
fn is_settled(lines: &[Line], limits: &Limits, depth: u32) -> bool {
    let found = lines[0].score.mate_moves().and_then(|moves| u32::try_from(moves).ok());
    let confirmed = |plies| depth >= 2 * plies + MATE_CONFIRMATION_DEPTH;
    found.zip(limits.mate).is_some_and(|(found, asked)| found <= asked)
        || lines.iter().all(|line| line.score.mate_plies().is_some_and(confirmed))
}
