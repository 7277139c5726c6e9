//! `tension solve` with other engines.

use serde_json::{Value, json};

use super::common::{BINARY, Run, run_with_input};
use super::mock;

const SUITE: &str = r#"6k1/5ppp/8/8/8/8/8/3R2K1 w - - bm Rd8#; id "Back rank.1"; c0 "Rd8#=10, Rd7=4";
r3k3/6pp/8/3N4/8/8/3R2PP/4K3 w - - bm Nc7+; id "Forks.1"; c0 "Nc7+=10";
"#;

fn solve(engines: &[&str], flags: &str) -> Run {
    let engines = engines.iter().flat_map(|engine| ["--engine", engine]);
    let arguments = ["solve", "-"].into_iter().chain(engines).chain(flags.split(' '));
    run_with_input(&arguments.collect::<Vec<_>>(), SUITE.as_bytes())
}

fn lines(run: &Run) -> Vec<Value> {
    run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn our_own_program_over_uci_takes_the_nodes_of_its_ordering() {
    let run = solve(
        &[BINARY],
        "--ordering standard --engine-option Ordering=standard --nodes 900 --json",
    );
    let lines = lines(&run);
    assert_eq!((run.status, lines.len()), (0, 4), "{}", run.stderr);
    for [inside, outside] in lines.as_chunks().0 {
        for field in ["id", "solved", "move", "nodes", "points"] {
            assert_eq!(inside[field], outside[field], "{field}");
        }
        assert_eq!([&inside["engine"], &outside["engine"]], [&Value::Null, &json!(BINARY)]);
    }
}

#[test]
fn a_program_that_fails_is_named_and_started_again_and_costs_no_other_row() {
    let run =
        solve(&[&mock("crash"), &mock("hang"), &mock("d1d8")], "--nodes 900 --timeout 2 --json");
    assert!(run.status == 1 && run.stderr.contains("count as unsolved: 5"), "{run:?}");
    assert!(run.stderr.contains("Forks.1: Mock \"1\" (B) hangs: no bestmove"), "{}", run.stderr);
    let lines = lines(&run);
    let solved: Vec<_> = lines.iter().map(|line| line["solved"] == true).collect();
    assert_eq!(solved, [true, false, false, true, true, false, false, false]);
    assert!(lines[5]["error"].as_str().unwrap().starts_with("crashes"));
    assert!(lines[7]["error"].as_str().unwrap().contains("illegal move"));
    assert!(solve(&["no-such-engine"], "--json").stderr.contains("there is no program"));
}

#[test]
fn several_solvers_are_set_against_each_other_with_their_points() {
    let run = solve(&[&mock("d1d7")], "--nodes 900");
    let rows: Vec<_> =
        run.stdout.lines().map(|it| it.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    for row in
        ["Back rank 10 10 (100.0%) 4 (40.0%)", "all 20 20 (100.0%) 4 (20.0%)", "100 nodes 2 0"]
    {
        assert!(rows.contains(&row.into()), "{row}: {}", run.stdout);
    }
    assert!(run.stdout.contains("solved by only some: 2"));
    let timed = solve(&[BINARY], "--movetime 20").stdout;
    assert!(timed.starts_with("time to solve") && timed.contains("mean time"), "{timed}");
}
