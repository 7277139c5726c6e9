//! `tension stats`.

use crate::common::{FIXTURE, run_with_input, stdout};
use serde_json::Value;

#[test]
fn there_is_a_line_for_each_ordering_in_the_order_asked() {
    let input =
        format!("{FIXTURE}\n7k/5Q2/6K1/8/8/8/8/8 b - -\n8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -\n");
    let arguments = ["stats", "-", "--ordering", "tension,random", "--nodes", "5000", "--json"];
    let run = run_with_input(&arguments, input.as_bytes());
    assert_eq!(
        (run.status, run.stderr.as_str()),
        (0, "warn: stdin:2: the position has no legal move\n")
    );
    let lines: Vec<Value> =
        run.stdout.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
    let [tension, random] = &lines[..] else { panic!("{lines:?}") };
    assert_eq!([&tension["ordering"], &random["ordering"]], ["tension", "random"]);
    assert_eq!(tension["positions"], 2);
    assert!(tension["first_move_cutoffs"].as_f64() > random["first_move_cutoffs"].as_f64());
    assert!(tension["priors"].is_object() && random["priors"].is_null());
}

#[test]
fn a_search_too_short_for_a_cutoff_has_gaps_and_no_nonsense() {
    let table = stdout(&["stats", "positions/examples.epd", "--nodes", "1"]);
    let row = table.lines().find(|line| line.contains("branching")).unwrap();
    assert!(row.ends_with(" -") && !table.contains("NaN"), "{table}");
}
