//! What each ordering spends on the bench, and the mate solver on a few mates. A slip in a heuristic
//! leaves every result right, and shows only here. A change that is meant to move the counts replaces
//! the sample.

use std::fmt::Write;

use super::Settings;
use super::bench::{Bench, positions};
use super::exact::{Goal, Prover};
use super::mate::Question;
use super::mate::tests::{LASKER, solved};
use crate::ordering::Ordering;
use crate::testing::position;
use crate::work::{Budget, Control, Work};

const SAMPLE: &str = include_str!("../../tests/samples/node-counts.txt");
const MATES: [&str; 2] = [LASKER, "8/3k4/8/8/8/B3K3/8/1Q6 w - -"];

#[test]
fn no_search_changes_unnoticed() {
    let mut counts = String::new();
    for (name, depth) in [
        ("forcing", 2),
        ("standard", 6),
        ("threats", 8),
        ("c5-hash", 2),
        ("exchange", 4),
        ("tension", 10),
    ] {
        let ordering: Ordering = name.parse().unwrap();
        let settings = Settings { ordering, hash_mb: 1, ..Settings::default() };
        let play = Bench::run(settings, depth, |_, _| ()).unwrap().work;
        let mut prover = Prover::new(ordering);
        let [to_depth, to_mate] = [Goal::Depth(depth.min(4)), Goal::Mate(2)].map(|goal| {
            let budget = || Budget::new(Some(20_000), Control::default());
            positions().map(|position| prover.prove(&position, goal, budget()).work).sum()
        });
        for (search, Work { nodes, probes }) in
            [("play", play), ("depth", to_depth), ("mate", to_mate)]
        {
            writeln!(counts, "{name} {search}: {nodes} nodes, {probes} probes").unwrap();
        }
    }
    for fen in MATES {
        let Work { nodes, .. } = solved(&position(fen), Question::mate_within(8)).work;
        writeln!(counts, "mate solver, {fen}: {nodes} nodes").unwrap();
    }
    assert!(counts.lines().eq(SAMPLE.lines()), "tests/samples/node-counts.txt would be:\n{counts}");
}
