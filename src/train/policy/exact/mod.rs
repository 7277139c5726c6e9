//! Fitting the policies of exact search.
//!
//! Self-play gives `problems`. While the ordering searches one, a `reservoir` keeps some of the
//! batches of moves that it ranks. Each becomes a `sample` once a search has tried every move in it,
//! and `fit` finds the weights that would have made those samples cheapest. Each round learns from
//! the searches of the one before, and the first from those of a blank policy.

mod collector;
mod fit;
mod problems;
mod reservoir;
mod sample;

use rayon::prelude::*;

use super::{Fitted, TrainError};
use crate::ordering::tension::exact::policy::{Policies, Role};
use collector::Collector;
pub use collector::Task;
use sample::Sample;

/// Each round has this share of the games.
const ROUNDS: [f64; 3] = [0.02, 0.08, 0.9];
/// Games that share one set of tables.
const GAMES_PER_JOB: u64 = 4;

/// The policies that `task` needs.
pub fn train(
    task: Task,
    games: u64,
    seed: u32,
    on_games: impl Fn(u64) + Sync,
) -> Result<Vec<Fitted>, TrainError> {
    let roles: &[Role] =
        if task == Task::Depth { &[Role::Depth] } else { &[Role::Attack, Role::Defence] };
    let (mut policies, mut fitted, mut jobs) = (Policies::default(), Vec::new(), 0..0);
    for share in ROUNDS {
        // Pickers may not borrow, and there are only three rounds.
        let last = &*Box::leak(Box::new(policies.clone()));
        jobs = jobs.end..jobs.end + (share * games as f64 / GAMES_PER_JOB as f64).ceil() as u64;
        let collect = |job: u64| {
            let samples =
                Collector::new(last, u64::from(seed) << 32 | job)?.collect(task, GAMES_PER_JOB);
            on_games(GAMES_PER_JOB);
            Ok(samples)
        };
        let collected: Result<Vec<Vec<Sample>>, TrainError> =
            jobs.clone().into_par_iter().map(collect).collect();
        let samples: Vec<Sample> = collected?.into_iter().flatten().collect();
        let fit_role = |&role: &Role| {
            let samples: Vec<&Sample> = samples.iter().filter(|it| it.role == role).collect();
            let (policy, losses) = fit::fit(&samples);
            let bytes = policy.to_bytes();
            policies[role as usize] = policy;
            Fitted { bytes, samples: samples.len(), losses, accuracy: None }
        };
        fitted = roles.iter().map(fit_role).collect();
    }
    Ok(fitted)
}
