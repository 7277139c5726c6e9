//! The search's parameters as options.

use crate::session::{MIDDLEGAME, Session};

#[test]
fn a_parameter_is_offered_checked_and_used() {
    let mut engine = Session::new();
    let offer = "option name reduction_base type spin default ";
    assert!(engine.send("uci").until("uciok").iter().any(|line| line.starts_with(offer)));
    let refusal = engine.ask("setoption name reduction_base value 513").join("\n");
    assert!(refusal.contains("from 0 to 512"), "{refusal}");
    let mut nodes = |value| {
        engine.set("reduction_base", value).send("ucinewgame");
        engine.position(MIDDLEGAME, "").go("depth 8").last.nodes
    };
    assert!(nodes("0") > nodes("512"));
}
