//! `perft`, `order` and `bench`, and what all commands have in common.

use std::process::{Command, Stdio};

use crate::common::{BINARY, FIXTURE, json, reference, run, stdout};

/// Deeper counts in the perft files are checked when `TENSION_PERFT_LEAVES` is raised above this.
const USUAL_PERFT_LEAVES: u64 = 2_000_000;

fn perft(depth: &str, fen: &str) -> String {
    stdout(&["perft", depth, fen]).lines().last().unwrap().into()
}

#[test]
fn perft_lists_each_move_and_ends_with_the_total() {
    let text = stdout(&["perft", "2", "4k3/8/8/8/8/8/8/4K2R", "w", "K", "-"]);
    assert!(text.contains("e1g1: 3\n") && text.ends_with("\n66\n"), "{text}");
    assert_eq!(stdout(&["perft", "4"]).lines().last(), Some("197281"));
    assert_eq!(perft("0", FIXTURE), "1");
}

#[test]
#[ignore = "needs TENSION_REFERENCE"]
fn both_perft_files_match() {
    let limit =
        std::env::var("TENSION_PERFT_LEAVES").map_or(USUAL_PERFT_LEAVES, |n| n.parse().unwrap());
    for (file, positions) in [("standard", 174), ("chess960", 964)] {
        let text = std::fs::read_to_string(reference(&format!("data/perft/{file}.epd"))).unwrap();
        let records: Vec<_> = text
            .lines()
            .filter_map(|line| line.trim_end_matches(['\0', ' ']).split_once(';'))
            .collect();
        assert_eq!(records.len(), positions);
        for (fen, counts) in records {
            let mut counts: Vec<_> =
                counts.split(';').filter_map(|it| it.trim().split_once(' ')).collect();
            counts.retain(|(_, leaves)| leaves.trim().parse::<u64>().unwrap() <= limit);
            if let Some((depth, leaves)) = counts.last() {
                assert_eq!(perft(&depth[1..], fen), leaves.trim(), "{fen}");
            }
        }
    }
}

#[test]
#[ignore = "needs TENSION_REFERENCE"]
fn every_order_vector_matches() {
    let text = std::fs::read_to_string(reference("vectors/order.jsonl")).unwrap();
    assert!(text.lines().count() > 100);
    for line in text.lines() {
        let expected: serde_json::Value = serde_json::from_str(line).unwrap();
        let fen = expected["fen"].as_str().unwrap();
        assert_eq!(json(&["order", fen, "--json"])["moves"], expected["moves"], "{fen}");
    }
}

#[test]
fn order_says_why_each_move_ranks_where_it_does() {
    let row = |ordering, san: &str| {
        let table = stdout(&["order", FIXTURE, "--ordering", ordering]);
        let row = table.lines().find(|row| row.split_whitespace().nth(1) == Some(san)).unwrap();
        row.split_whitespace().collect::<Vec<_>>().join(" ")
    };
    assert_eq!(row("c5", "Qxf7#"), "1 Qxf7# - 1 0 0 0 0 1 1 1 1 1 0 4 28 2 terminal");
    assert_eq!(row("c5", "Bxf7+"), "2 Bxf7+ Ke7 0 1 -1 2 15 0 1 1 1 1 0 1 27 2 material");
    assert!(row("forcing", "Qxe5+").ends_with("takes a pawn with check"));
    assert!(row("standard", "Qxh7").contains("but loses material"));
    assert!(row("threats", "Qf3").contains("escapes"));
    let mate = row("tension", "Qxf7#");
    assert!(mate.contains("% gives checkmate") && !mate.contains("C5 key"), "{mate}");
    let table = stdout(&["order", FIXTURE, "--ordering", "tension"]);
    let promoted: Vec<_> = table.lines().filter(|row| row.contains("by the C5 key")).collect();
    assert!(matches!(promoted[..], [row] if row.contains("a quiet move")), "{table}");
    assert!(row("tension", "Qh6").contains("ranked down for safety or check on the new square"));
}

#[test]
fn bench_repeats_its_count_in_the_form_that_frameworks_read() {
    let count = || {
        let text = stdout(&["bench", "--depth", "4"]);
        let words: Vec<_> = text.lines().last().unwrap().split(' ').collect();
        let [nodes, "nodes", speed, "nps"] = words[..] else { panic!("{words:?}") };
        assert!(speed.parse::<u64>().unwrap() > 0);
        nodes.parse::<u64>().unwrap()
    };
    assert_eq!(count(), count());
}

#[test]
fn every_command_has_help_with_an_example() {
    let overview = stdout(&["--help"]);
    let listing = overview.split("Commands:\n").nth(1).unwrap().split("\n\n").next().unwrap();
    let rows = listing.lines().filter(|row| !row.starts_with("   "));
    let commands: Vec<_> = rows.filter_map(|row| row.split_whitespace().next()).collect();
    assert!(commands.len() > 10);
    for command in commands.into_iter().filter(|&command| command != "help") {
        assert!(
            stdout(&[command, "--help"]).contains(&format!("  tension {command}")),
            "{command}"
        );
    }
}

#[test]
fn refused_input_is_status_one_and_wrong_usage_is_two() {
    let refused = run(&["order", "8/8/8/8/8/8/4k3/4K3 w - -"]);
    assert_eq!((refused.status, refused.stdout.as_str()), (1, ""));
    assert!(refused.stderr.contains("the kings are adjacent"));
    let misused = run(&["order", "--ordering", "best"]);
    assert_eq!(misused.status, 2);
    assert!(misused.stderr.contains("choose from unordered, random"));
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = Command::new(BINARY).arg("order").stdout(writer).stderr(Stdio::piped()).output();
    let output = output.unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
}

#[test]
fn each_shell_is_told_of_the_commands_and_their_flags() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = stdout(&["completions", shell]);
        assert!(script.contains("experiment") && script.contains("count-probes"), "{shell}");
    }
    assert_eq!(run(&["completions", "csh"]).status, 2);
}
