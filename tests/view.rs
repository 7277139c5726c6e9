//! `tension field` and `tension serve`, run as a user runs them.

mod common;

use common::FIXTURE;
use serde_json::Value;

#[test]
#[ignore = "needs TENSION_REFERENCE"]
fn every_reference_field_matches() {
    let vectors = std::fs::read_to_string(common::reference("vectors/field.jsonl")).unwrap();
    assert!(!vectors.is_empty());
    for line in vectors.lines() {
        let expected: Value = serde_json::from_str(line).unwrap();
        let [fen, rays] = ["fen", "rays"].map(|name| expected[name].as_str().unwrap());
        let actual = common::json(&["field", fen, "--rays", rays, "--json"]);
        for (name, value) in expected.as_object().unwrap() {
            assert_eq!(&actual[name], value, "{name} of {fen} under {rays} rays");
        }
    }
}

#[test]
fn the_terminal_board_reads_without_colour() {
    let board = common::stdout(&["field", FIXTURE]);
    assert!(!board.contains('\x1b'));
    let seventh = board.lines().find(|line| line.starts_with('7')).unwrap();
    assert_eq!(seventh.split('|').nth(6), Some(" p![2:1]"));
    assert!(board.contains("10 contested"), "{board}");
    assert!(board.contains("Total tension  16"), "{board}");
    assert!(board.contains("Black pawn f7"), "{board}");
}
