//! Certificates and field reports.

use crate::chess::Position;
use crate::ordering::Ordering;
use crate::search::exact::{Goal, Prover};
use crate::verify::{Verified, verify};
use crate::work::{Budget, Control};

const NODES: u64 = 20_000;

/// Whatever claim the verifier lets through must be the one that the search proves.
pub fn claim(input: &[u8]) {
    let Ok(Verified::Certificate(proved)) = verify(input) else { return };
    // The verifier takes some armies that the engine refuses.
    let Ok(position) = proved.fen.parse::<Position>() else { return };
    let (kind, length) = proved.goal.split_once(' ').expect("a goal has two words");
    let goal = if kind == "mate" { Goal::Mate } else { Goal::Depth };
    let goal = goal(length.parse().expect("a number"));
    let budget = Budget::new(Some(NODES), Control::default());
    if let Some(answer) = Prover::new(Ordering::STANDARD).prove(&position, goal, budget).answer {
        assert_eq!(answer.to_string(), proved.claim);
    }
}
