//! Certificates and field reports.

use crate::chess::Position;
use crate::ordering::Ordering;
use crate::search::exact::{Answer, Goal, Prover, Value};
use crate::verify::{Verified, verify};
use crate::work::{Budget, Control};

const NODES: u64 = 20_000;

/// Whatever claim the verifier lets through must be the one that the search proves.
pub fn claim(input: &[u8]) {
    let Ok(Verified::Certificate(proved)) = verify(input) else { return };
    // The verifier takes some armies that the engine refuses.
    let Ok(position) = proved.fen.parse::<Position>() else { return };
    let (kind, length) = proved.goal.split_once(' ').expect("a goal has two words");
    let length: u32 = length.parse().expect("a number");
    let goal = match kind {
        "mate" => Goal::Mate(length),
        "mated" => Goal::Depth((2 * length).max(1)),
        _ => Goal::Depth(length),
    };
    let budget = Budget::new(Some(NODES), Control::default());
    let proof =
        goal.is_valid().then(|| Prover::new(Ordering::STANDARD).prove(&position, goal, budget));
    match proof.and_then(|proof| proof.answer) {
        Some(answer) if kind == "mated" => {
            assert!(matches!(answer, Answer::Exact(Value::Mate(..=0))));
        }
        Some(answer) => assert_eq!(answer.to_string(), proved.claim),
        None => {}
    }
}
