//! `tension decisions`.

use std::collections::BTreeSet;

use serde_json::Value;
use tension::Position;

use crate::common::{FIXTURE, json, run_with_input, stdout};

const POSITIONS: &str = "r1bq1rk1/pp2bppp/2n1pn2/3p4/2PP4/2N2N2/PP2BPPP/R2QKB1R w KQ -
8/5pk1/6p1/3R4/r6P/5PK1/8/8 b - -
";

fn parse(lines: &str) -> Vec<Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn decisions(options: &[&str]) -> Vec<Value> {
    let command = [&["decisions", "-", "--nodes", "4000"], options].concat();
    parse(&run_with_input(&command, POSITIONS.as_bytes()).stdout)
}

fn list<'a>(node: &'a Value, field: &str) -> &'a [Value] {
    node[field].as_array().unwrap()
}

#[test]
fn a_node_lists_every_legal_move_and_the_one_that_cut_off() {
    let (nodes, terms) = (decisions(&[]), json(&["decisions", "--terms"]));
    assert!(nodes.iter().filter(|node| node["cutoff"] == true).count() > 10);
    for node in &nodes {
        let position: Position = node["fen"].as_str().unwrap().parse().unwrap();
        let mut legal: Vec<_> = position.legal_moves().iter().map(|&mv| position.uci(mv)).collect();
        let mut listed: Vec<_> = list(node, "move").iter().filter_map(Value::as_str).collect();
        legal.sort_unstable();
        listed.sort_unstable();
        assert_eq!(listed, legal);
        for field in ["rank", "prior", "quiet", "nodes", "works", "move_inputs"] {
            assert_eq!(list(node, field).len(), legal.len(), "{field}");
        }
        let mut inputs = list(node, "move_inputs").iter().flat_map(|it| it.as_array().unwrap());
        assert!(inputs.all(|input| input.as_u64() < terms["inputs"].as_u64()));
        assert!(node["terms"] == terms["name"] && node["depth"].as_i64() >= Some(2));
        if node["cutoff"] == true && !node["best_move"].is_null() {
            // The search stops at the move that cuts off.
            let last = list(node, "nodes").iter().rposition(|nodes| *nodes != 0).unwrap();
            assert!(node["move"][last] == node["best_move"] && node["works"][last] == true);
        }
    }
}

#[test]
fn every_move_can_be_given_a_result() {
    let is_unknown = |node: &Value| list(node, "works").iter().any(Value::is_null);
    assert!(decisions(&[]).iter().any(is_unknown));
    let nodes = decisions(&["--every-move"]);
    assert!(nodes.len() > 10 && !nodes.iter().any(is_unknown));
}

#[test]
fn the_hash_move_comes_first_and_only_orderings_with_histories_export_them() {
    let nodes = decisions(&[]);
    let with_hash_move: Vec<_> = nodes.iter().filter(|it| !it["hash_move"].is_null()).collect();
    assert!(with_hash_move.len() > 10 && with_hash_move.len() < nodes.len());
    assert!(with_hash_move.iter().all(|node| node["move"][0] == node["hash_move"]));

    let signs = |nodes: &[Value]| -> BTreeSet<i64> {
        let histories = nodes.iter().flat_map(|node| list(node, "history"));
        histories.map(|it| it.as_i64().unwrap().signum()).collect()
    };
    assert_eq!(signs(&nodes), [-1, 0, 1].into());
    assert_eq!(signs(&decisions(&["--ordering", "forcing"])), [0].into());
}

#[test]
fn long_searches_give_deeper_nodes() {
    let deepest = |options: &[&str]| {
        let command = [&["decisions", "--games", "2", "--nodes", "100"], options].concat();
        parse(&stdout(&command)).iter().filter_map(|node| node["depth"].as_i64()).max().unwrap()
    };
    assert!(deepest(&["--long-nodes", "10000"]) > deepest(&[]) + 1);
}

#[test]
fn the_seed_decides_the_lines() {
    let of = |seed| stdout(&["decisions", "--games", "2", "--nodes", "100", "--seed", seed]);
    assert!(of("1") == of("1") && of("1") != of("2"));
}

#[test]
fn a_bad_record_is_named_and_the_rest_go_on() {
    let input = format!("{FIXTURE}\nnonsense\n{POSITIONS}");
    let run = run_with_input(&["decisions", "-", "--one-in", "1"], input.as_bytes());
    assert!(run.stderr.contains(":2"), "{}", run.stderr);
    assert!(parse(&run.stdout).iter().any(|node| node["source"] == 3));
}
