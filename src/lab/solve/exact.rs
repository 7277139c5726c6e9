//! Solving a record by exact search.

use crate::formats::suite::Record;
use crate::search::exact::{Answer, Goal, Proof, Prover, Value};
use crate::work::{Budget, Control};

pub fn budget(nodes: Option<u64>) -> Budget {
    Budget::new(nodes, Control::default())
}

/// The record's `dm`, else its `acd`, else `depth`.
pub fn goal(record: &Record, depth: Option<u32>) -> Result<Option<Goal>, String> {
    let depth = record.mated_in.map(|moves| moves.saturating_mul(2)).or(record.acd).or(depth);
    match record.dm.map(Goal::Mate).or(depth.map(Goal::Depth)) {
        Some(goal) if !goal.is_valid() => Err(format!(
            "exact search goes up to mate {} and depth {}, but the record needs {goal}",
            Goal::MAX_MATE,
            Goal::MAX_DEPTH
        )),
        goal => Ok(goal),
    }
}

/// Whether `proof` ends with the record's answer.
pub fn solves(
    prover: &mut Prover,
    record: &Record,
    goal: Goal,
    proof: &Proof,
    nodes: Option<u64>,
) -> bool {
    let Some(mv) = proof.best else { return false };
    if record.mated_in.is_some() && !matches!(proof.answer, Some(Answer::Exact(Value::Mate(..0)))) {
        return false;
    }
    // A mate search stops at the first mate that it meets. If a record's move mates too, then the
    // record has left a solution out, which is no fault of the ordering.
    let is_second_solution = proof.answer == Some(Answer::Mate) && !record.am.contains(&mv);
    let mates = |&listed| {
        prover.answer_for(&record.position, listed, goal, budget(nodes)) == Some(Answer::Mate)
    };
    record.accepts(mv) || (is_second_solution && record.bm.iter().any(mates))
}
