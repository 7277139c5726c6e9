//! Starting, stopping, pondering and leaving.

use std::io::Write;
use std::time::Duration;

use crate::session::{
    MATE_IN_ONE, MIDDLEGAME, START, Session, assert_exits, assert_no_lines, count_answers,
    for_each_ordering, spawn,
};

/// Gives a wrong answer time to come. On a slow machine that makes the test weaker, not flaky.
fn assert_no_answer_yet(engine: &mut Session) {
    std::thread::sleep(Duration::from_millis(200));
    assert_eq!(count_answers(&engine.ask("")), 0);
}

#[test]
fn an_open_search_holds_its_answer_even_with_mate_in_one() {
    for (go, release) in [
        ("go infinite", "stop"),
        ("go", "stop"),
        ("go ponder wtime 10 btime 10", "stop"),
        ("go ponder wtime 10 btime 10", "ponderhit"),
        ("go ponder depth 1", "ponderhit"),
    ] {
        let mut engine = Session::new();
        assert_no_answer_yet(engine.position(MATE_IN_ONE, "").send(go));
        assert_eq!(engine.send(release).until("bestmove").last().unwrap(), "bestmove a1a8");
        assert_no_lines(&engine.ask("stop"));
    }
}

#[test]
fn an_open_search_holds_its_answer_in_a_finished_game() {
    let mut engine = Session::new();
    assert_no_answer_yet(engine.position(MATE_IN_ONE, "a1a8").send("go infinite"));
    assert_eq!(engine.send("stop").until("bestmove").last().unwrap(), "bestmove 0000");
}

#[test]
fn after_a_ponder_hit_the_clock_ends_the_search() {
    for threads in ["1", "2"] {
        let mut engine = Session::new();
        let first = engine.set("Ponder", "true").set("Threads", threads).go("depth 5");
        engine.position(START, &format!("{} {}", first.best, first.ponder.unwrap()));
        assert_no_answer_yet(engine.send("go ponder wtime 100 btime 100"));
        engine.send("ponderhit").answer();
        engine.send("go ponder wtime 100 btime 100\nponderhit").answer();
    }
}

#[test]
fn no_answer_is_stray_or_lost() {
    for_each_ordering(|engine| {
        assert_no_lines(&engine.ask("stop\nponderhit\nstop"));
        for threads in ["1", "2", "1", "2"] {
            engine.set("Threads", threads).position(MIDDLEGAME, "");
            engine.send(format!("go infinite\nstop\nstop\nposition fen {MATE_IN_ONE}\ngo depth 3"));
            engine.answer();
            let second = engine.expect_position(MATE_IN_ONE, "").answer();
            assert_eq!(second.last.score, "mate 1");
        }
        assert_no_lines(&engine.hang_up());
    });
}

#[test]
fn isready_is_answered_while_the_search_goes_on() {
    let mut engine = Session::new();
    engine.send("go infinite").until("depth 2 ");
    let mut lines = engine.ask("");
    lines.extend(engine.until(" pv "));
    assert_no_answer_yet(&mut engine);
    assert_eq!(count_answers(&lines), 0);
    engine.send("stop").answer();
}

#[test]
fn go_during_a_search_ends_it_and_starts_another() {
    let mut engine = Session::new();
    engine.send("go\ngo nodes 1000000000000\ngo depth 3").answer();
    engine.answer();
    assert_eq!(engine.answer().last.depth, 3);
    assert_no_lines(&engine.hang_up());
}

#[test]
fn closed_input_or_quit_ends_an_open_search() {
    for go in ["go infinite", "go ponder wtime 1000 btime 1000"] {
        assert!(count_answers(&Session::new().send(go).hang_up()) <= 1);
    }
    for go in ["go infinite", "go ponder", "go depth 99"] {
        assert!(count_answers(&Session::new().send(go).send("quit").last_words()) <= 1);
    }
}

#[test]
fn quit_ends_a_long_perft() {
    assert_eq!(count_answers(&Session::new().send("go perft 12\nquit").last_words()), 0);
}

#[test]
fn a_limited_search_that_is_piped_in_finishes() {
    let lines = Session::new().send("go depth 8").hang_up();
    let [.., info, answer] = &lines[..] else { panic!("{lines:?}") };
    assert!(info.starts_with("info depth 8 ") && answer.starts_with("bestmove "), "{lines:?}");
}

#[test]
fn closed_output_ends_the_engine() {
    let mut child = spawn(&[]);
    drop(child.stdout.take());
    child.stdin.as_ref().unwrap().write_all(b"go infinite\n").unwrap();
    assert_exits(&mut child);
}
