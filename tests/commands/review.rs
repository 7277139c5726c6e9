//! `tension review`, run as a user runs it.

use crate::common::{Run, reference, run, run_with_input};
use serde_json::{Value, json};

const SCHOLAR: &str = "[Event \"A lesson\"]\n[Variant \"Standard\"]\n\n\
    1. e4 {[%clk 0:05:00]} e5 2. Bc4 Nc6 3. Qh5 Nf6 {Careless} (3... Qe7 $1) 4. Qxf7# 1-0\n\n";
const QUEEN: &str = "1. e4 e5 2. Nf3 Qg5!? {[%eval 77.7]} 3. Nxg5 *\n\n";

fn review(input: &str, options: &[&str]) -> Run {
    run_with_input(&[&["review", "-", "--nodes", "3000"], options].concat(), input.as_bytes())
}

fn flowed(run: &Run) -> String {
    run.stdout.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn verdict(fen: &str, mv: &str, options: &[&str]) -> Value {
    let game = format!("[FEN \"{fen} - - 0 1\"] {mv} *");
    let run = run_with_input(&[&["review", "-", "--json"], options].concat(), game.as_bytes());
    serde_json::from_str::<Value>(&run.stdout).unwrap()["moves"][0].take()
}

#[test]
fn a_mistake_gets_its_glyph_reason_and_both_lines_and_the_rest_is_kept() {
    let text = flowed(&review(SCHOLAR, &[]));
    for part in [
        "[Event \"A lesson\"] [Variant \"Standard\"] [Result \"1-0\"] [WhiteAccuracy ",
        " [%clk 0:05:00]} 1... e5 {[%eval ",
        "3... Nf6?? {[%eval #1] Blunder. Allows mate in 1 with Qxf7#. ",
        "[%cal Rh5f7] [%csl Re8] Careless} (3... Qe7!)",
        "({[%line refutation 2]} 3... Nf6 4. Qxf7#) 4. Qxf7# 1-0",
    ] {
        assert!(text.contains(part), "{part} in {text}");
    }
    assert_eq!(text.matches("[%eval ").count(), 6, "a mating move has no score");
}

#[test]
fn a_marked_move_has_one_verdict_and_keeps_the_users_glyph_in_its_comment() {
    let text = flowed(&review(QUEEN, &[]));
    assert!(text.contains("Qg5?? {[%eval ") && text.contains("[%was !?]}"), "{text}");
    assert_eq!((text.matches("[%eval ").count(), text.contains("77.7")), (5, false));
}

#[test]
fn an_earlier_review_is_replaced_and_the_users_notes_stay() {
    let lichess = "3... Nf6? { (0.1 → Mate in 1) Checkmate is now unavoidable. g6 was best. } \
        { [%eval #1] [%clk 0:01:00] mine } (3... g6)";
    let database = "3... Nf6? { [%eval #1] [%clk 0:01:00] mine } (3... g6)";
    let first_release = "3... Nf6?? {[%eval #1] Blunder. Allows mate in 1 with Qxf7#. g6 was better. \
        [%better g7g6] [%cal Rh5f7] [%csl Re8] [%clk 0:01:00] mine} (3... g6)";
    for earlier in [lichess, database, first_release] {
        let text = flowed(&review(&format!("1. e4 e5 2. Bc4 Nc6 3. Qh5 {earlier} *"), &[]));
        let remarks = text.split_once("Nf6?? {").unwrap().1.split_once('}').unwrap().0;
        for once in ["[%eval", "Blunder", "g6 was ", "[%cal", "[%clk 0:01:00] mine"] {
            assert_eq!(remarks.matches(once).count(), 1, "{once} in {text}");
        }
        assert!(text.contains("(3... g6)") && !text.contains(['$', '→']), "{text}");
    }
}

#[test]
fn another_programs_mark_on_a_good_move_is_set_aside() {
    let text = flowed(&review("1. e4? {[%eval -2.0]} e5? *", &[]));
    assert!(text.contains("1. e4 {") && text.contains("[%was ?]} 1... e5? {"), "{text}");
}

#[test]
fn the_result_is_the_same_on_a_second_review_and_on_any_number_of_cores() {
    let drawn = "1. e4 e5 2. Nf3 Qh4 3. Nc3 {[%cal Rf3h4] [%csl Rh4]} *\n\n";
    let games = [SCHOLAR, QUEEN, drawn].concat();
    let first = review(&games, &["--jobs", "1"]).stdout;
    assert_eq!(review(&games, &["--jobs", "3"]).stdout, first);
    assert_eq!(review(&first, &[]).stdout, first);
}

#[test]
fn json_has_each_moves_verdict_and_each_sides_accuracy() {
    let game: Value = serde_json::from_str(&review(SCHOLAR, &["--json"]).stdout).unwrap();
    let blunder = &game["moves"][5];
    assert_eq!((&blunder["move"], &blunder["score"]), (&json!("g8f6"), &json!({ "mate": 1 })));
    assert_eq!(blunder["refutation"], json!(["h5f7"]));
    assert_eq!(blunder["reasons"][0]["motif"], "mate-allowed");
    let accuracy = |side| game["accuracy"][side].as_f64().unwrap();
    assert!(accuracy("black") < 60.0 && accuracy("white") > 75.0, "{game}");
}

/// A position, a mistake, and the motif and some words of its main reason.
#[rustfmt::skip]
const MISTAKES: [[&str; 4]; 10] = [
    ["rnb1kbnr/pppp1ppp/8/4p3/4P2q/5N2/PPPP1PPP/RNBQKB1R w", "Nc3", "hanging", "Misses Nxh4, which wins the queen on h4"],
    ["r3k2r/1pp5/1p1p1p2/4p1pN/1PPPq1P1/P7/6PN/R4RK1 w", "dxe5", "fork", "Misses Nxf6+, which forks the king on e8 and the queen on e4"],
    ["r2qkbnr/ppP2ppp/8/4p3/1nB3b1/5N2/PPPP1PPP/RNBQK2R b", "Nc6", "en-prise", "Leaves the queen on d8 to be taken by the pawn on c7"],
    ["1r4k1/3b2pp/1B1b4/3P4/5P2/1P4P1/6KP/2R5 w", "Bc7", "pin", "Allows Rc8, which pins the bishop on c7"],
    ["8/8/8/8/p3K3/8/8/7k w", "Kf3", "pawn-race", "the pawn on a4 queens"],
    ["7k/8/5K2/8/8/8/8/6Q1 w", "Qg6", "stalemate", "Stalemates the king on h8"],
    ["r1b2rk1/p4qpp/2pb4/3pn1B1/Q2Np3/2P3P1/PP3PBP/R4RK1 w", "Nxc6", "pin", "Qe8, which pins the knight on c6"],
    ["6r1/p1p1rkN1/1pb2n2/4pP2/7P/2NP2R1/PPP1B1P1/6K1 w", "Ne4", "outnumbered", "the knight on g7"],
    ["6k1/5ppp/8/8/8/8/5PPP/R2Q2K1 w", "h3", "mate-missed", "Misses mate in 1"],
    ["3rk3/8/8/8/8/8/PPP2PPP/RNBQKBNR w", "Qd4", "hanging", "Leaves the queen on d4 undefended"],
];

#[test]
fn the_main_reason_is_the_nearest_cause() {
    for [fen, mv, motif, words] in MISTAKES {
        // Only the pins need the default budget to be seen.
        let nodes = if motif == "pin" { "100000" } else { "20000" };
        let reason = &verdict(fen, mv, &["--nodes", nodes])["reasons"][0];
        let is_told = reason["sentence"].as_str().is_some_and(|it| it.contains(words));
        assert!(is_told && reason["motif"] == motif, "{mv} in {fen}: {reason}");
    }
}

#[test]
fn a_loss_that_both_lines_have_or_an_even_trade_is_no_reason() {
    for (fen, mv, pawn) in [
        ("2rq3r/5pk1/pp2n1p1/3NPn1p/1P3P2/7P/P4QP1/3RR1K1 b", "Qe8", "pawn on b6"),
        ("r2qk2r/pp1n1p2/4p1p1/2ppPn1p/2PP4/1PNQ1N1P/P4PP1/R4RK1 w", "dxc5", "pawn on c5"),
    ] {
        let reasons = verdict(fen, mv, &["--nodes=20000"])["reasons"].to_string();
        assert!(reasons.starts_with('[') && !reasons.contains(pawn), "{reasons}");
    }
}

const DRAWS_KEPT: [(&str, &str); 2] =
    [("8/8/6k1/8/8/5PK1/8/8 b", "Kf7"), ("8/8/8/8/8/K1k5/2P5/8 b", "Kc4")];

#[test]
fn a_move_that_keeps_the_draw_is_not_marked() {
    for (fen, mv) in DRAWS_KEPT {
        assert_eq!(verdict(fen, mv, &[]).get("grade"), Some(&Value::Null), "{mv} in {fen}");
    }
}

#[test]
#[ignore = "needs TENSION_REFERENCE"]
fn the_tables_decide_a_mark_however_small_the_budget() {
    let tables = reference("data/syzygy");
    let options = ["--nodes", "100", "--syzygy", tables.to_str().unwrap()];
    for (fen, mv) in DRAWS_KEPT {
        assert_eq!(verdict(fen, mv, &options).get("grade"), Some(&Value::Null), "{mv} in {fen}");
    }
    assert_eq!(verdict(DRAWS_KEPT[0].0, "Kh7", &options)["grade"], "blunder");
}

#[test]
#[ignore = "needs TENSION_REFERENCE"]
fn a_queen_hung_on_each_side_brings_both_accuracies_down() {
    let games = std::fs::read_to_string(reference("data/games/lichess.pgn")).unwrap();
    let tenth = format!("[Event {}", games.split("[Event ").nth(10).unwrap());
    let game: Value = serde_json::from_str(&review(&tenth, &["--json"]).stdout).unwrap();
    for side in ["white", "black"] {
        let accuracy = game["accuracy"][side].as_f64().unwrap();
        assert!((50.0..70.0).contains(&accuracy), "{side}: {accuracy}");
    }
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
    assert!(review(QUEEN, &["--syzygy", "src"]).stderr.contains("no Syzygy tables in src"));
}
