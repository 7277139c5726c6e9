//! `tension mate`.

use crate::common::{json, run, run_with_input, stdout};
use serde_json::{Value, json};

const LASKER: &str = "rn3rk1/pbppq1pp/1p2pb2/4N2Q/3PN3/3B4/PPP2PPP/R3K2R w KQ - 0 11";
const ROOK: &str = "7k/8/5K2/8/8/8/8/R7 w - -";
const MATED: &str = "k7/8/1K6/8/8/8/8/7R b - -";

fn lines(arguments: &[&str], input: &str) -> Vec<Value> {
    let run = run_with_input(arguments, input.as_bytes());
    assert_eq!((run.status, run.stderr.as_str()), (0, ""));
    run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_mate_comes_with_a_certificate_and_says_whether_it_is_the_shortest() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("lasker.proof");
    let text = stdout(&["mate", LASKER, "--certificate", path.to_str().unwrap()]);
    assert!(text.starts_with("result   White mates in 7 or sooner\nline     Qxh7+ Kxh7"), "{text}");
    let proved = json(&["verify", path.to_str().unwrap(), "--json"]);
    assert_eq!([&proved["goal"], &proved["move"]], ["mate 7", "h5h7"]);
    assert!(stdout(&["mate", ROOK]).starts_with("result   White mates in 2, and no sooner"));
    assert_eq!(json(&["verify", "tests/samples/mate-v2.proof", "--json"])["goal"], "mate 4");
}

#[test]
fn a_closed_pipe_costs_no_certificate() {
    let folder = tempfile::tempdir().unwrap();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = std::process::Command::new(crate::common::BINARY);
    command.args(["mate", ROOK, "--certificate", "kept"]).current_dir(&folder).stdout(writer);
    assert!(command.status().unwrap().success() && folder.path().join("kept").exists());
}

#[test]
fn no_mate_is_told_from_no_answer_and_neither_writes_a_certificate() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("none.proof");
    for (limit, result) in [("--within=2", "no-mate"), ("--nodes=3000", "unknown")] {
        let run =
            run(&["mate", "startpos", limit, "--json", "--certificate", path.to_str().unwrap()]);
        assert_eq!(serde_json::from_str::<Value>(&run.stdout).unwrap()["result"], result);
        assert!(
            run.stderr.contains("was not written")
                && folder.path().read_dir().unwrap().count() == 0
        );
    }
}

#[test]
fn records_give_the_length_and_the_side_and_each_mate_its_own_certificate() {
    let folder = tempfile::tempdir().unwrap();
    let suite =
        format!("{MATED} bm #-1;\n{MATED} bm Kb8; dm -1;\n{ROOK} dm 1;\n{ROOK} dm 2;\n{MATED}\n");
    let found = lines(
        &["mate", "-", "--json", "--keys", "--certificates", folder.path().to_str().unwrap()],
        &suite,
    );
    let lengths: Value = found.iter().map(|line| line["mate"].clone()).collect();
    assert_eq!(lengths, json!([-1, -1, null, 2, -1]));
    assert_eq!(
        (found[3]["keys"].as_array().unwrap().len(), &found[3]["undecided"]),
        (2, &json!([]))
    );
    assert_eq!(folder.path().read_dir().unwrap().count(), 4);
    assert_eq!(
        json(&["verify", folder.path().join("5.proof").to_str().unwrap(), "--json"])["goal"],
        "mated 1"
    );
    let refused = run_with_input(&["mate", "-", "--certificate", "unused"], suite.as_bytes());
    assert!(refused.status == 1 && refused.stderr.contains("--certificates DIR"));
}

#[test]
fn solve_takes_records_in_which_the_side_to_move_is_mated() {
    let suite = format!("{MATED} bm #-1;\n{MATED} bm Kb8; dm -1;\n{ROOK} dm -1;\n");
    for search in ["--exact", "--nodes=2000"] {
        let solved: Value = lines(&["solve", "-", "--json", search], &suite)
            .iter()
            .map(|it| it["solved"].clone())
            .collect();
        assert_eq!(solved, json!([true, true, false]), "{search}");
    }
}

#[test]
fn the_defences_are_variations() {
    let pgn = stdout(&["mate", "8/7k/5K2/8/8/8/8/6R1 b - -", "--within", "-2", "--pgn"])
        .replace('\n', " ");
    assert!(pgn.contains("{Black is mated in 2, and no sooner} 1... Kh8 (1... Kh6 2. Rh1#) 2. Kf7 Kh7 3. Rh1# 1-0"), "{pgn}");
}

#[test]
fn bad_arguments_are_named() {
    for (arguments, status, message) in [
        (&["8/8/8/8/8/8/8/8 w - -"][..], 1, "bad FEN"),
        (&["no/such/folder/file.epd"], 1, "cannot read no/such"),
        (&[ROOK, "--within", "0"], 2, "expected 1 to 127 moves"),
    ] {
        let run = run(&[&["mate"], arguments].concat());
        assert!(run.status == status && run.stderr.contains(message), "{run:?}");
    }
}
