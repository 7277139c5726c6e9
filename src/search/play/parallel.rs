//! The two ways to put a search's threads to work.

use std::sync::Arc;

use rayon::ThreadPool;

use super::abdada::BusyMoves;
use super::iterative_deepening::{assist, deepen};
use super::parameters::{PARALLEL_MIN_DEPTH, VOTE_BASE};
use super::quick;
use super::root::RootSearch;
use super::searcher::{Task, ThreadData};
use crate::search::settings::Parallel;
use crate::search::{Line, Report};
use crate::work::{Budget, Meter};

/// Runs one whole search, with a thread for each of `threads`.
pub fn search<'a>(
    task: &'a Task<'a>,
    threads: &'a mut [ThreadData],
    pool: Option<&ThreadPool>,
    on_iteration: &mut (dyn FnMut(&Report) + Send),
) -> Report {
    let nodes = task.limits.nodes.into_iter().chain(task.handicap.map(|it| it.nodes)).min();
    let budget = Budget::new(nodes, task.control.clone())
        .charging_probes(task.settings.count_probes)
        .within(task.deadlines.hard);
    let budget = Arc::new(budget);
    if let Some(soft_nodes) = task.limits.soft_nodes {
        return quick::search(task, &mut threads[0], Meter::new(budget), soft_nodes);
    }
    match (pool, task.settings.parallel) {
        (Some(pool), Parallel::Shared) => share_table(task, threads, pool, &budget, on_iteration),
        // Led from inside the pool, no step waits for a thread to wake: on a busy machine the
        // leader takes back the work that no other has begun.
        (Some(pool), Parallel::Root) => {
            let busy = BusyMoves::new(threads.len());
            let search = RootSearch::new(task, threads, &budget).deferring(&busy);
            pool.install(|| deepen(task, search, on_iteration))
        }
        (None, _) => deepen(task, RootSearch::new(task, threads, &budget), on_iteration),
    }
}

/// Every thread searches the whole root by itself. The first reports and keeps the time, and the others
/// help it by what they leave in the table. At the end they vote on the move.
fn share_table<'a>(
    task: &'a Task<'a>,
    threads: &'a mut [ThreadData],
    pool: &ThreadPool,
    budget: &Arc<Budget>,
    on_iteration: &mut dyn FnMut(&Report),
) -> Report {
    let (first, others) = threads.split_at_mut(1);
    let mut helpers = others.chunks_mut(1).map(|data| RootSearch::new(task, data, budget).silent());
    let (sender, results) = crossbeam_channel::unbounded();
    let report = pool.in_place_scope(|scope| {
        let report = deepen(task, RootSearch::new(task, first, budget), &mut |report| {
            on_iteration(report);
            // Any sooner, and they could take all of a small node budget from the first thread.
            if report.depth as i32 + 1 == PARALLEL_MIN_DEPTH {
                for helper in helpers.by_ref() {
                    scope.spawn(|_| drop(sender.send(assist(task, helper))));
                }
            }
        });
        budget.close();
        report
    });
    let mut report = Report { work: budget.spent(), ..report };
    if let [line] = &mut report.lines[..] {
        let own = (report.depth, line.clone());
        let results: Vec<_> = results.try_iter().flatten().collect();
        if let Some((depth, winner)) = vote(&own, &results) {
            (report.depth, *line) = (report.depth.max(*depth), winner.clone());
        }
    }
    report
}

/// Thread voting: the deepest line of the move with the most votes, if that is not the first thread's
/// `own` move. A known result is not put to the vote.
fn vote<'a>(own: &(u32, Line), others: &'a [(u32, Line)]) -> Option<&'a (u32, Line)> {
    let all = || others.iter().chain([own]);
    let lowest = all().map(|(_, line)| line.score.centipawns()).min()?;
    let votes = |line: &Line| -> i32 {
        let backers = all().filter(|(_, other)| other.moves.first() == line.moves.first());
        backers
            .map(|(depth, it)| *depth as i32 * (VOTE_BASE + it.score.centipawns() - lowest))
            .sum()
    };
    let winner = others.iter().max_by_key(|(depth, line)| (votes(line), *depth))?;
    let is_open = all().all(|(_, line)| !line.score.is_decisive());
    (is_open && votes(&winner.1) > votes(&own.1)).then_some(winner)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Score;

    #[test]
    fn deeper_and_more_hopeful_threads_outvote_the_first_unless_it_has_seen_a_mate() {
        let result =
            |depth, mv: &str, score| (depth, Line { score, moves: vec![mv.parse().unwrap()] });
        let own = result(10, "e2e4", Score::DRAW + 20);
        let deeper = [result(11, "d2d4", Score::DRAW + 20)];
        assert_eq!(vote(&own, &deeper), Some(&deeper[0]));
        assert_eq!(vote(&own, &[result(11, "d2d4", Score::DRAW)]), None);
        let two = [8, 9].map(|depth| result(depth, "d2d4", Score::DRAW + 20));
        assert_eq!(vote(&own, &two), Some(&two[1]));
        assert_eq!(vote(&result(10, "e2e4", Score::mated_at(8)), &deeper), None);
    }
}
