//! Nodes-to-solve: what it costs an ordering or another engine to find a record's answer.

pub mod exact;
pub mod play;
pub mod points;
pub mod tables;
pub mod totals;

use std::time::Duration;

use super::matches::{External, Fault, Side};
use crate::chess::Move;
use crate::formats::suite::Record;
use crate::ordering::Ordering;
use crate::search::exact::{Goal, Prover};
use crate::search::{Engine, Limits, Settings, SetupError};
use crate::work::Work;
use play::Trace;

/// One solver's try at one position.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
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
    /// Other engines, which come after the orderings.
    pub programs: Vec<Side>,
    pub exact: bool,
    /// Exact search heeds only the threads and whether probes are charged.
    pub settings: Settings,
    pub nodes: Option<u64>,
    /// The limit in play; in exact search, the goal of a record that has none.
    pub depth: Option<u32>,
    /// With this limit, solvers are compared by time.
    pub move_time: Option<Duration>,
}

impl Method {
    /// Those of the orderings, then those of the programs.
    pub fn names(&self) -> Vec<String> {
        let programs = self.programs.iter().map(|program| program.name.clone());
        self.orderings.iter().map(Ordering::to_string).chain(programs).collect()
    }

    fn limits(&self) -> Limits {
        Limits {
            nodes: self.nodes,
            depth: self.depth,
            move_time: self.move_time,
            ..Limits::default()
        }
    }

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
    /// Each starts when first needed, and afresh after a fault.
    programs: Vec<Option<External>>,
}

/// What became of one position.
pub struct Outcome {
    pub record: Record,
    /// One for each solver.
    pub attempts: Vec<Attempt>,
    /// The programs that failed, by their place among the solvers. Their attempts are empty.
    pub faults: Vec<(usize, Fault)>,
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
        Ok(Self { method, searches, programs: method.programs.iter().map(|_| None).collect() })
    }

    pub fn solve(&mut self, problem: Problem) -> Result<Outcome, SolveError> {
        let (mut attempts, mut faults) = (self.try_orderings(&problem)?, Vec::new());
        for (side, running) in self.method.programs.iter().zip(&mut self.programs) {
            let trace =
                running.take().map_or_else(|| side.start_program(), Ok).and_then(|mut it| {
                    let trace = Trace::of_program(&mut it, &problem.record, &self.method.limits());
                    trace.inspect(|_| *running = Some(it))
                });
            let trace = trace.map_err(|fault| faults.push((attempts.len(), fault)));
            attempts.push(trace.map(|it| it.attempt()).unwrap_or_default());
        }
        Ok(Outcome { record: problem.record, attempts, faults })
    }

    fn try_orderings(
        &mut self,
        Problem { record, goal }: &Problem,
    ) -> Result<Vec<Attempt>, SolveError> {
        let Method { ref orderings, ref settings, nodes, .. } = *self.method;
        match &mut self.searches {
            Searches::Play(engine) => {
                let limits = self.method.limits();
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
