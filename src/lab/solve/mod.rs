//! Nodes-to-solve: what it costs an ordering to find a record's answer.

pub mod batch;
pub mod exact;
pub mod play;
pub mod totals;

use crate::chess::Move;
use crate::formats::suite::Record;
use crate::ordering::Ordering;
use crate::search::exact::{Goal, Prover};
use crate::search::{Engine, Limits, Settings, SetupError};
use crate::work::Work;
use play::Trace;

/// One ordering's try at one position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Attempt {
    pub solved: bool,
    pub mv: Option<Move>,
    /// What it took to solve, or all that was spent if unsolved.
    pub work: Work,
    pub seconds: f64,
}

#[derive(Debug, thiserror::Error)]
pub enum SolveError {
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error("cannot start threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
}

pub fn require_moves(record: &Record) -> Result<(), String> {
    let has_none = record.position.legal_moves().is_empty();
    if has_none { Err("the position has no legal move".into()) } else { Ok(()) }
}

/// Refuses a record that no search could solve.
pub fn require_answer(record: &Record) -> Result<(), String> {
    require_moves(record)?;
    if !record.has_answer() {
        Err("the record has no answer: it needs bm, am or dm".into())
    } else if !record.position.legal_moves().into_iter().any(|mv| record.accepts(mv)) {
        Err("am rules out every move that would solve the record".into())
    } else {
        Ok(())
    }
}

/// A record with an answer, and its goal if it is to be solved exactly.
pub struct Problem {
    pub record: Record,
    goal: Option<Goal>,
}

/// How every position is searched.
pub struct Method {
    pub orderings: Vec<Ordering>,
    pub exact: bool,
    /// Exact search heeds only the threads and whether probes are charged.
    pub settings: Settings,
    pub nodes: Option<u64>,
    /// The limit in play; in exact search, the goal of a record that has none.
    pub depth: Option<u32>,
}

impl Method {
    pub fn admit(&self, record: Record) -> Result<Problem, String> {
        require_answer(&record)?;
        let missing = "exact search needs dm or acd in the record, or --depth";
        let goal = self.exact.then(|| exact::goal(&record, self.depth)?.ok_or(missing.to_owned()));
        Ok(Problem { goal: goal.transpose()?, record })
    }
}

/// The tables of one worker, which it clears before each search.
pub struct Solver<'a> {
    method: &'a Method,
    searches: Searches,
}

enum Searches {
    Play(Box<Engine>),
    /// One for each ordering.
    Exact(Vec<Prover>),
}

impl<'a> Solver<'a> {
    pub fn new(method: &'a Method) -> Result<Self, SolveError> {
        let prover = |&ordering| Prover::with_threads(ordering, method.settings.threads);
        let searches = if method.exact {
            Searches::Exact(method.orderings.iter().map(prover).collect::<Result<_, _>>()?)
        } else {
            Searches::Play(Engine::new(method.settings.clone())?.into())
        };
        Ok(Self { method, searches })
    }

    /// One attempt for each ordering.
    pub fn solve(
        &mut self,
        Problem { record, goal }: &Problem,
    ) -> Result<Vec<Attempt>, SolveError> {
        let Method { ref orderings, ref settings, nodes, depth, .. } = *self.method;
        match &mut self.searches {
            Searches::Play(engine) => {
                let limits = Limits { nodes, depth, ..Limits::default() };
                let attempt = |&ordering| {
                    engine.configure(Settings { ordering, ..settings.clone() })?;
                    Ok(Trace::record(engine, record, &limits).attempt())
                };
                orderings.iter().map(attempt).collect()
            }
            Searches::Exact(provers) => {
                let budget = || exact::budget(nodes).charging_probes(settings.count_probes);
                let attempt = |prover: &mut Prover| {
                    let proof = prover.prove(&record.position, (*goal)?, budget());
                    let solved = exact::solves(prover, record, (*goal)?, &proof, nodes);
                    let seconds = proof.elapsed.as_secs_f64();
                    Some(Attempt { solved, mv: proof.best, work: proof.work, seconds })
                };
                Ok(provers.iter_mut().filter_map(attempt).collect())
            }
        }
    }
}
