//! `tension review`, run as a user runs it.

use crate::common::{Run, run, run_with_input};
use serde_json::{Value, json};

const SCHOLAR: &str = "[Event \"A lesson\"]\n[Variant \"Standard\"]\n\n\
    1. e4 {[%clk 0:05:00]} e5 2. Bc4 Nc6 3. Qh5 Nf6 {Careless} (3... Qe7 $1) 4. Qxf7# 1-0\n\n";
const QUEEN: &str = "1. e4 e5 2. Nf3 Qg5!? {[%eval 9.9]} 3. Nxg5 *\n\n";

fn review(input: &str, options: &[&str]) -> Run {
    run_with_input(&[&["review", "-", "--nodes", "3000"], options].concat(), input.as_bytes())
}

fn flowed(run: &Run) -> String {
    run.stdout.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn a_mistake_gets_its_glyph_reason_and_better_line_and_the_rest_is_kept() {
    let text = flowed(&review(SCHOLAR, &[]));
    for part in [
        "[Event \"A lesson\"] [Variant \"Standard\"] [Result \"1-0\"] [WhiteAccuracy ",
        " [%clk 0:05:00]} 1... e5 {[%eval ",
        "3... Nf6?? {[%eval #1] Blunder. Allows mate in 1 with Qxf7#. ",
        "[%cal Rh5f7] [%csl Re8] Careless} (3... Qe7!)",
        "4. Qxf7# {[%eval #0]} 1-0",
    ] {
        assert!(text.contains(part), "{part} in {text}");
    }
    assert_eq!(text.matches("[%eval ").count(), 7);
}

#[test]
fn a_glyph_or_an_evaluation_that_is_there_is_not_joined_by_another() {
    let text = flowed(&review(QUEEN, &[]));
    let remark = "Qg5!? {Blunder. Leaves the queen on g5 attacked and undefended.";
    assert!(text.contains(remark) && text.contains("[%eval 9.9]} (2... "), "{text}");
    assert_eq!((text.matches("[%eval ").count(), text.contains("$4")), (5, false));
}

#[test]
fn the_result_is_the_same_on_a_second_review_and_on_any_number_of_cores() {
    let games = [SCHOLAR, QUEEN].concat();
    let first = review(&games, &["--jobs", "1"]).stdout;
    assert_eq!(review(&games, &["--jobs", "3"]).stdout, first);
    assert_eq!(review(&first, &[]).stdout, first);
}

#[test]
fn json_has_each_moves_verdict_and_each_sides_accuracy() {
    let game: Value = serde_json::from_str(&review(SCHOLAR, &["--json"]).stdout).unwrap();
    let blunder = &game["moves"][5];
    assert_eq!((&blunder["move"], &blunder["score"]), (&json!("g8f6"), &json!({ "mate": 1 })));
    assert_eq!(blunder["reasons"][0]["motif"], "mate-allowed");
    let accuracy = |side| game["accuracy"][side].as_f64().unwrap();
    assert!(accuracy("black") < 70.0 && accuracy("white") > 75.0, "{game}");
}

#[test]
fn a_stalemate_throws_away_the_win() {
    let text = flowed(&review("[FEN \"7k/8/6K1/8/8/8/8/5Q2 w - - 0 1\"] Qf7 1/2-1/2", &[]));
    assert!(text.contains("Qf7?? {[%eval 0.00] Blunder. Misses mate in 1. Qf8# was"), "{text}");
}

#[test]
fn a_bad_game_is_named_and_spares_the_others() {
    let run = review(&format!("1. e4 Ke3 *\n\n{QUEEN}1. d4 -- 2. c4 *"), &[]);
    assert_eq!((run.status, run.stdout.matches("[Result").count()), (1, 2));
    assert!(flowed(&run).ends_with("1... -- 2. c4 *"), "{}", run.stdout);
    for cause in ["stdin:1: move 1... \"Ke3\"", "stdin:5: the review stops", "1 of 3 games"] {
        assert!(run.stderr.contains(cause), "{}", run.stderr);
    }
}

#[test]
fn a_missing_or_empty_file_is_an_error() {
    let missing = run(&["review", "tests/browser/games.pgn", "missing.pgn"]);
    assert_eq!((missing.status, missing.stdout.as_str()), (1, ""));
    assert!(missing.stderr.contains("cannot read missing.pgn"), "{}", missing.stderr);
    assert!(review("\n", &[]).stderr.contains("stdin has no game"));
}
