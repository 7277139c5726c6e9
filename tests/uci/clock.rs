//! Time limits. A busy machine can delay any one answer, so the quickest of several is judged.

use std::time::{Duration, Instant};

use crate::session::{MIDDLEGAME, Session, for_each_ordering};

const ATTEMPTS: usize = 40;

fn assert_in_time(engine: &mut Session, limits: &str, milliseconds: u64) {
    engine.position(MIDDLEGAME, "");
    let is_in_time = |_| {
        let start = Instant::now();
        engine.send(format!("go {limits}")).answer();
        start.elapsed() < Duration::from_millis(milliseconds)
    };
    assert!((0..ATTEMPTS).any(is_in_time), "go {limits} always took {milliseconds} ms or more");
}

#[test]
fn odd_clocks_get_a_move_and_zero_is_not_no_limit() {
    for_each_ordering(|engine| {
        for limits in ["wtime -37 btime 900", "wtime 0 btime 0", "wtime 100", "movetime 0"] {
            assert_in_time(engine, limits, 100);
        }
    });
}

#[test]
fn an_increment_is_not_spent_before_it_is_earned() {
    for_each_ordering(|engine| {
        assert_in_time(engine, "wtime 1 winc 2000", 100);
        assert_in_time(engine, "wtime 200 btime 9000 winc 1000 binc 1000 movestogo 1", 200);
    });
}

#[test]
fn movetime_is_kept_under_every_ordering() {
    for_each_ordering(|engine| assert_in_time(engine, "movetime 100", 100));
}

#[test]
fn the_movers_clock_is_the_one_that_counts() {
    let mut engine = Session::new();
    engine.position(MIDDLEGAME, "e1g1").go("wtime 36000000 btime 50");
    assert_eq!(engine.go("wtime 1 btime 36000000 depth 4").last.depth, 4);
}

#[test]
fn the_move_overhead_comes_off_the_time() {
    assert_in_time(Session::new().set("Move Overhead", "400"), "movetime 800", 700);
}

#[test]
fn the_limits_that_parse_apply() {
    assert!(Session::new().go("wtime btime 500 movestogo 0 depth 2").last.depth <= 2);
    assert_eq!(Session::new().go("wtime btime 5000000 movestogo 0 depth 2").last.depth, 2);
    assert_eq!(Session::new().go("nodes many movetime 99999999999999999999 depth 3").last.depth, 3);
}
