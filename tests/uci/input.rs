//! The greeting, options, and whatever else clients send.

use crate::session::{MATE_IN_ONE, MIDDLEGAME, START, Session, assert_no_lines};

#[track_caller]
fn assert_complains(lines: &[String], about: &str) {
    let is_complaint = |line: &String| line.starts_with("info string ") && line.contains(about);
    assert!(lines.iter().any(is_complaint), "nothing about {about:?} in {lines:?}");
}

#[test]
fn the_greeting_declares_every_option() {
    let lines = Session::new().ask("uci");
    assert!(lines[0].starts_with("id name Tension") && lines[1].starts_with("id author "));
    assert_eq!(lines.last().unwrap(), "uciok");
    for option in [
        "Hash type spin",
        "Clear Hash type button",
        "Threads type spin default 1",
        "Parallel type combo",
        "Ordering type combo default tension",
        "Count Probes type check default false",
        "Selective type check default true",
        "MultiPV type spin default 1",
        "Ponder type check",
        "Move Overhead type spin",
        "UCI_Chess960 type check default false",
        "SyzygyPath type string default <empty>",
        "EvalFile type string default <empty>",
        "UCI_ShowWDL type check default false",
        "UCI_LimitStrength type check default false",
        "UCI_Elo type spin default 1500",
    ] {
        let declaration = format!("option name {option}");
        assert!(lines.iter().any(|line| line.starts_with(&declaration)), "{option}");
    }
}

#[test]
fn what_is_unknown_is_skipped() {
    let mut engine = Session::new();
    assert_eq!(engine.ask(b"xboard\n\n\xff\xfe\x00 junk\nuci\r").last().unwrap(), "uciok");
    engine.send(b"joho \xe9 isready").until("readyok");
    engine.send("\tposition  startpos\tmoves e2e4   e7e5 \r").expect_position(START, "e2e4 e7e5");
    assert_eq!(engine.go(" fast\tdepth  2\r").last.depth, 2);
}

#[test]
fn options_apply_in_any_case_and_with_spaces() {
    let mut engine = Session::new();
    engine.set("hAsH", "8").set("Move Overhead", "25").set("multipv", "2").position(MIDDLEGAME, "");
    let cold = engine.go("depth 5");
    assert_eq!(cold.ranking().len(), 2);
    assert_ne!(engine.go("depth 5"), cold);
    assert_eq!(engine.set("Clear Hash", "").go("depth 5"), cold);
}

#[test]
fn a_bad_value_is_reported_and_the_old_one_stays() {
    let mut engine = Session::new();
    let before = engine.set("Hash", "1").set("Ordering", "standard").go("depth 7");
    for (name, value) in [
        ("Hash", ""),
        ("Hash", "abc"),
        ("Hash", "-1"),
        ("Hash", "1048576"),
        ("Hash", "99999999999999999999"),
        ("Threads", "0"),
        ("Selective", "maybe"),
        ("Nonesuch", "1"),
    ] {
        assert_complains(&engine.ask(format!("setoption name {name} value {value}")), name);
    }
    assert_complains(&engine.ask("setoption name Ordering value best"), "best");
    assert_eq!(engine.send("ucinewgame").go("depth 7"), before);
}

#[test]
fn an_option_set_during_a_search_is_not_lost() {
    let mut engine = Session::new();
    engine.send("go infinite\nsetoption name MultiPV value 2\nstop").answer();
    assert_eq!(engine.go("depth 2").ranking().len(), 2);
}

#[test]
fn a_game_of_6000_plies_fits_on_a_line() {
    let moves = "g1f3 g8f6 f3g1 f6g8 ".repeat(1499) + "f2f3 e7e5 g2g4";
    assert_eq!(Session::new().position(START, &moves).go("depth 3").best, "d8h4");
}

#[test]
fn after_a_bad_position_no_move_is_given_until_a_good_one() {
    let mut engine = Session::new();
    for (position, named) in [
        ("startpos moves e2e2", "e2e2"),
        ("startpos moves e2e4x", "e2e4x"),
        ("startpos moves e2é4", "e2é4"),
        ("startpos moves e2e4 e2e4", "e2e4"),
        ("fen 8/8/8/8/8/8/4k3/4K3 w - - 0 1", "adjacent"),
        ("fen 4k3/8/8/8/8/8/4K3 w - - 0 1", "eight ranks"),
        ("fen", "FEN"),
        ("", "position"),
    ] {
        assert_complains(&engine.ask(format!("position {position}")), named);
        for go in ["go depth 2", "go wtime 100 btime 100", "go infinite\nstop"] {
            assert_eq!(engine.send(go).until("bestmove").last().unwrap(), "bestmove 0000");
        }
        assert_eq!(engine.position(MATE_IN_ONE, "").go("depth 2").best, "a1a8");
    }
    assert_no_lines(&engine.hang_up());
}

#[test]
fn impossible_rights_are_dropped_with_a_note() {
    let mut engine = Session::new();
    let notes = engine.position("6k1/5ppp/8/8/8/8/8/R3K3 w KQ e6", "").ask("");
    assert_complains(&notes, "castling");
    assert_complains(&notes, "en passant");
    assert_eq!(engine.go("depth 2").best, "a1a8");
}
