//! What people type at the console.

use crate::common::FIXTURE;
use crate::session::{MIDDLEGAME, Session, count_answers};

#[test]
fn go_perft_counts_each_move_and_the_total() {
    let lines = Session::new().send("position startpos moves e2e4\ngo perft 3").hang_up();
    assert!(lines.contains(&"e7e5: 835".into()), "{lines:?}");
    assert!(lines.last().unwrap().ends_with("13160"), "{lines:?}");
    assert_eq!(count_answers(&lines), 0);
}

#[test]
fn each_extra_describes_the_current_position() {
    let output = |fen, command| Session::new().position(fen, "").ask(command).join("\n");
    for command in ["d", "eval", "field", "order"] {
        let text = output(FIXTURE, command);
        assert!(text != output(MIDDLEGAME, command) && !text.contains('\x1b'), "{command}: {text}");
    }
    assert!(output(FIXTURE, "d").contains(FIXTURE));
    assert!(output(FIXTURE, "order").contains("Qxf7#"));
}

#[test]
fn help_names_the_commands() {
    let help = Session::new().ask("help").join(" ");
    for command in ["position", "go", "setoption", "d", "eval", "field", "order", "bench"] {
        assert!(help.split(|c: char| !c.is_alphabetic()).any(|word| word == command), "{command}");
    }
}

#[test]
fn bench_ends_with_its_signature() {
    let last = Session::new().send("bench").until(" nodes ").pop().unwrap();
    let words: Vec<_> = last.split(' ').collect();
    assert!(
        matches!(words[..], [nodes, "nodes", _, "nps"] if nodes.parse::<u64>().is_ok()),
        "{last}"
    );
}
