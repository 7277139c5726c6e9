//! Moves, scores and principal variations. Every answer also passes the checks in `session`.

use std::collections::HashSet;

use crate::session::{MATE_IN_TWO, MIDDLEGAME, START, Session, for_each_ordering};

#[test]
fn promotions_are_lower_case() {
    let mut engine = Session::new();
    assert_eq!(engine.position("8/5P1k/5K2/8/8/8/8/8 w - -", "").go("mate 2").best, "f7f8r");
}

#[test]
fn castling_is_spelled_for_the_variant() {
    let mut engine = Session::new();
    engine.position("4k3/8/8/8/8/8/8/4K2R w K -", "").set("MultiPV", "40");
    assert!(engine.go("depth 2").ranking().iter().any(|line| line.pv[0] == "e1g1"));
    engine.position("r3k3/8/8/8/8/8/8/4K2R w Kq -", "e1g1");
    assert_eq!(engine.go("depth 2 searchmoves e8c8").best, "e8c8");

    engine.set("UCI_Chess960", "true");
    for (fen, castling) in [
        ("4k3/8/8/8/8/8/8/4K2R w H -", "e1h1"),
        ("4k3/8/8/8/8/8/8/6KR w H -", "g1h1"),
        ("4k3/8/8/8/8/8/8/1RK5 w Q -", "c1b1"),
    ] {
        let answer = engine.position(fen, "").go("depth 2");
        assert!(answer.ranking().iter().any(|line| line.pv[0] == castling), "{fen}");
        engine.position(fen, castling).go("depth 2");
    }
}

#[test]
fn with_no_finished_iteration_the_line_has_depth_0_and_one_move() {
    for_each_ordering(|engine| {
        let last = engine.position(MIDDLEGAME, "").go("nodes 0").last;
        assert_eq!((last.depth, last.nodes, last.pv.len()), (0, 0, 1));
        assert!(last.score.starts_with("cp "));
    });
}

#[test]
fn a_mate_line_ends_in_mate_with_a_warm_table_too() {
    for_each_ordering(|engine| {
        for (moves, score) in [("", "mate 2"), ("f6g6", "mate -1"), ("", "mate 2")] {
            assert_eq!(engine.position(MATE_IN_TWO, moves).go("depth 12").last.score, score);
        }
        for limits in ["nodes 20000", "nodes 300", "depth 1", "nodes 5000"] {
            engine.position("8/8/8/8/8/2k5/7Q/K7 w - -", "").go(limits);
            engine.position("6k1/8/8/5K2/8/8/8/RR6 w - -", "").go(limits);
        }
    });
}

#[test]
fn a_line_stops_at_a_draw() {
    for_each_ordering(|engine| {
        for (fen, plies) in [("7k/8/8/8/8/8/8/KR6 w - - 97 90", 3), ("7k/8/8/8/8/8/r7/K7 w - -", 1)]
        {
            let answer = engine.position(fen, "").go("depth 6");
            assert_eq!(answer.last.score, "cp 0");
            assert!(answer.infos.iter().all(|info| info.pv.len() <= plies), "{answer:?}");
        }
    });
}

#[test]
fn a_finished_game_has_a_score_and_no_move() {
    let mut engine = Session::new();
    for (fen, score) in
        [("R6k/8/6K1/8/8/8/8/8 b - -", "mate 0"), ("7k/5Q2/8/8/8/8/8/K7 b - -", "cp 0")]
    {
        for limits in ["depth 3", "nodes 0", "wtime 100 btime 100"] {
            let answer = engine.position(fen, "").go(limits);
            assert_eq!((answer.best.as_str(), answer.last.score.as_str()), ("0000", score));
        }
    }
}

#[test]
fn a_root_that_is_already_drawn_still_gets_a_move() {
    for_each_ordering(|engine| {
        for (fen, moves) in [
            (START, "g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1 f6g8"),
            ("7k/8/8/8/8/8/8/KR6 w - - 120 90", ""),
            ("7k/8/8/8/8/8/8/KN6 w - -", ""),
        ] {
            assert_ne!(engine.position(fen, moves).go("depth 3").best, "0000");
        }
    });
}

#[test]
fn mate_outranks_the_fifty_move_rule() {
    for_each_ordering(|engine| {
        let answer = engine.position("6k1/5ppp/8/8/8/8/8/R3K3 w - - 99 80", "").go("depth 4");
        assert_eq!((answer.best.as_str(), answer.last.score.as_str()), ("a1a8", "mate 1"));
    });
}

#[test]
fn the_table_does_not_carry_a_mate_past_the_fifty_move_rule() {
    for_each_ordering(|engine| {
        assert_eq!(engine.position(MATE_IN_TWO, "").go("depth 12").last.score, "mate 2");
        let late = MATE_IN_TWO.replace("0 1", "98 90");
        assert_eq!(engine.position(&late, "").go("depth 8").last.score, "cp 0");
    });
}

#[test]
fn a_double_push_that_cannot_be_taken_does_not_hide_a_repetition() {
    for_each_ordering(|engine| {
        let moves = "e2e4 e8d8 g1f3 d8e8 f3g1 e8d8 g1f3 d8e8";
        let last = engine.position("q3k3/8/8/8/8/8/4P3/4K1N1 w - - 0 1", moves).go("depth 4").last;
        assert_eq!((last.score.as_str(), last.pv.join(" ").as_str()), ("cp 0", "f3g1"));
    });
}

#[test]
fn multipv_gives_distinct_moves_in_order_and_no_more_than_are_legal() {
    for_each_ordering(|engine| {
        for (threads, wanted, expected) in [("1", "3", 3), ("1", "200", 20), ("2", "200", 20)] {
            let answer = engine.set("Threads", threads).set("MultiPV", wanted).go("depth 3");
            let lines = answer.ranking();
            assert!(lines.iter().map(|line| line.rank).eq(1..=expected), "{lines:?}");
            assert!(lines.iter().all(|line| line.depth == 3 && line.pv.len() > 1), "{lines:?}");
            let moves: HashSet<_> = lines.iter().map(|line| &line.pv[0]).collect();
            assert_eq!(moves.len(), lines.len());
            assert!(lines.is_sorted_by_key(|line| -line.score[3..].parse::<i32>().unwrap()));
        }
    });
}

#[test]
fn searchmoves_confines_one_search() {
    for_each_ordering(|engine| {
        engine.position(crate::common::FIXTURE, "").set("MultiPV", "5");
        for limits in ["searchmoves a2a3 h5h3 depth 3", "nodes 0 searchmoves h5h3 a2a3 h5h3"] {
            let answer = engine.go(limits);
            assert!(answer.ranking().len() <= 2);
            assert!(answer.infos.iter().all(|line| ["a2a3", "h5h3"].contains(&&*line.pv[0])));
        }
        assert_eq!(engine.go("depth 2").best, "h5f7");
    });
}

#[test]
fn a_position_with_more_than_218_moves_is_searched() {
    for_each_ordering(|engine| {
        engine.position("2Q2Q2/Q6Q/1Q4Q1/3Q4/Q4Q1Q/2Q4Q/pp2Q3/knQ3QK w - -", "");
        assert_eq!(engine.go("depth 2").last.score, "mate 1");
    });
}

#[test]
fn a_long_search_names_the_move_in_hand_and_its_bounds() {
    let mut engine = Session::new();
    // The win here takes many iterations to see, and each step towards it fails high.
    engine.position("8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w - -", "").send("go infinite");
    let line = engine.until(" currmove ").pop().unwrap();
    assert!(line.contains(" currmove a1") && line.contains(" currmovenumber "), "{line}");
    let line = engine.until("bound ").pop().unwrap();
    assert!(line.contains(" score cp ") && line.contains(" pv a1"), "{line}");
    engine.send("stop").answer();
}
