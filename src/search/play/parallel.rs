//! The two ways to put a search's threads to work.

use std::sync::Arc;

use rayon::ThreadPool;

use super::iterative_deepening::{assist, deepen};
use super::parameters::PARALLEL_MIN_DEPTH;
use super::quick;
use super::root::Team;
use super::searcher::{Task, ThreadData};
use crate::search::Report;
use crate::search::settings::Parallel;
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
            pool.install(|| deepen(task, Team::new(task, threads, &budget), on_iteration))
        }
        (None, _) => deepen(task, Team::new(task, threads, &budget), on_iteration),
    }
}

/// Every thread searches the whole root by itself. The first speaks for all, and the others help it
/// only by what they leave in the table.
fn share_table<'a>(
    task: &'a Task<'a>,
    threads: &'a mut [ThreadData],
    pool: &ThreadPool,
    budget: &Arc<Budget>,
    on_iteration: &mut dyn FnMut(&Report),
) -> Report {
    let (first, others) = threads.split_at_mut(1);
    let mut helpers = others.chunks_mut(1).map(|data| Team::new(task, data, budget));
    let report = pool.in_place_scope(|scope| {
        let report = deepen(task, Team::new(task, first, budget), &mut |report| {
            on_iteration(report);
            // Any sooner, and they could take all of a small node budget from the first thread.
            if report.depth as i32 + 1 == PARALLEL_MIN_DEPTH {
                helpers.by_ref().for_each(|helper| scope.spawn(|_| assist(task, helper)));
            }
        });
        budget.close();
        report
    });
    Report { work: budget.spent(), ..report }
}
