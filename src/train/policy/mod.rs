//! Fitting the policies of `tension`.
//!
//! Self-play gives `problems`. While the ordering searches one, a `notebook` keeps some of the
//! batches of moves that it ranks. Each becomes a `lesson` once a search has tried every move in it,
//! and `fit` finds the weights that would have made those lessons cheapest. Each round learns from
//! the searches of the one before, and the first from those of a blank policy.

mod fit;
mod lesson;
mod notebook;
mod problems;
mod tutor;

use rayon::prelude::*;

use super::TrainError;
use crate::ordering::tension::policy::Policies;
pub use crate::ordering::tension::policy::{Policy, Role};
pub use fit::Losses;
use lesson::Lesson;
use tutor::Tutor;

/// Each round has this share of the games.
const ROUNDS: [f64; 3] = [0.02, 0.08, 0.9];
const LEAST_LESSONS: usize = 40;
/// Games that share one set of tables.
const GAMES_PER_TASK: u64 = 4;

/// A kind of search, whose policies are fitted together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Course {
    /// The search in play
    Play,
    /// Exact search to a fixed depth
    Depth,
    /// Both sides of a mate proof
    Mate,
}

impl Course {
    fn roles(self) -> &'static [Role] {
        match self {
            Self::Play => &[Role::Play],
            Self::Depth => &[Role::Depth],
            Self::Mate => &[Role::Attack, Role::Defence],
        }
    }
}

pub struct Fitted {
    pub role: Role,
    pub policy: Policy,
    pub lessons: usize,
    pub losses: Losses,
}

/// The course's policies, from about so many `games`. The result does not depend on the threads.
pub fn train(
    course: Course,
    games: u64,
    seed: u32,
    on_games: impl Fn(u64) + Sync,
) -> Result<Vec<Fitted>, TrainError> {
    let (mut fitted, mut tasks) = (Vec::<Fitted>::new(), 0..0);
    for share in ROUNDS {
        let mut policies = Policies::default();
        for Fitted { role, policy, .. } in fitted {
            policies[role as usize] = policy;
        }
        // Pickers may not borrow, and there are only three rounds.
        let policies = &*Box::leak(Box::new(policies));
        tasks = tasks.end..tasks.end + (share * games as f64 / GAMES_PER_TASK as f64).ceil() as u64;
        let study = |task: u64| {
            let lessons =
                Tutor::new(policies, u64::from(seed) << 32 | task)?.study(course, GAMES_PER_TASK);
            on_games(GAMES_PER_TASK);
            Ok(lessons)
        };
        let studied: Result<Vec<Vec<Lesson>>, TrainError> =
            tasks.clone().into_par_iter().map(study).collect();
        let lessons: Vec<Lesson> = studied?.into_iter().flatten().collect();
        let fit_role = |&role: &Role| {
            let lessons: Vec<&Lesson> = lessons.iter().filter(|it| it.role == role).collect();
            let (policy, losses) = fit::fit(&lessons);
            Fitted { role, policy, lessons: lessons.len(), losses }
        };
        fitted = course.roles().iter().map(fit_role).collect();
    }
    match fitted.iter().map(|it| it.lessons).min() {
        Some(lessons @ ..LEAST_LESSONS) => Err(TrainError::TooLittle(lessons)),
        _ => Ok(fitted),
    }
}
