//! `tension experiment`.

use std::fs;
use std::path::PathBuf;

use crate::common::{Run, run_with_input};
use serde_json::{Value, json};

const SUITE: &str = include_str!("../../positions/examples.epd");
const FORK: &str = "r3k3/6pp/8/3N4/8/8/6PP/4K3 w - -";
/// Enough for a verdict, and no play.
const BRIEF: &str = "--no-play --ordering=standard,tension";

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("out").join(name)
    }

    fn try_run(&self, input: &str, options: &str) -> Run {
        let out = self.path("");
        let command = ["experiment", "-", "--out", out.to_str().unwrap()];
        let arguments: Vec<_> = command.into_iter().chain(options.split(' ')).collect();
        run_with_input(&arguments, input.as_bytes())
    }

    fn run(&self, input: &str, options: &str) -> Run {
        let run = self.try_run(input, options);
        assert_eq!(run.status, 0, "{}", run.stderr);
        run
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn summary(&self) -> Value {
        serde_json::from_str(&self.text("summary.json")).unwrap()
    }

    fn group(&self, split: Option<&str>, category: Option<&str>) -> Value {
        let groups = self.summary()["groups"].take();
        let is_wanted =
            |it: &&Value| it["split"] == json!(split) && it["category"] == json!(category);
        groups.as_array().unwrap().iter().find(is_wanted).cloned().unwrap_or_default()
    }

    fn rows(&self) -> Vec<Value> {
        let text = self.text("rows.jsonl");
        text.lines().skip(1).map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Puts `rows` under the journal's heading, so that the next run reports on them.
    fn replace_rows(&self, rows: &[Value]) {
        let heading = self.text("rows.jsonl").lines().next().unwrap().to_owned();
        let lines = rows.iter().fold(heading, |text, row| format!("{text}\n{row}"));
        fs::write(self.path("rows.jsonl"), lines + "\n").unwrap();
    }

    fn csv(&self, name: &str) -> Vec<std::collections::HashMap<String, String>> {
        csv::Reader::from_path(self.path(name)).unwrap().deserialize().map(Result::unwrap).collect()
    }
}

#[test]
fn a_run_takes_every_measure_under_every_ordering() {
    let folder = Folder::new();
    let printed = folder.run(SUITE, "--quick").stdout;
    for words in ["Verdicts, held-out", "Selective on", "Selective off", "c5 does not advance"] {
        assert!(printed.contains(words), "{words}: {printed}");
    }
    let held_out = folder.group(Some("held-out"), None);
    let orderings = held_out["orderings"].as_array().unwrap();
    assert!(orderings.len() >= 7);
    for measures in orderings {
        for search in ["exact", "play", "play_unselective"] {
            assert_eq!(measures["solved"][search]["10000"]["solved"], 4, "{measures}");
        }
        assert_eq!([&measures["pruning"]["verified"], &measures["pruning"]["refused"]], [4, 0]);
        assert!(measures["pruning"]["unsearched_moves"].as_u64().unwrap() > 0);
        let regret = &measures["regret"];
        assert_eq!([&regret["mate_positions"], &regret["material_positions"]], [2, 2]);
    }
    assert_eq!(folder.group(Some("dev"), Some("fork"))["positions"], 1);
    assert_eq!(folder.group(None, Some("mate"))["positions"], 3);
    assert_eq!(folder.csv("positions.csv").len(), 6 * orderings.len());

    let page = folder.text("report.html");
    for plot in ["Solved against budget", "against the baselines", "by category", "against time"] {
        assert!(page.contains(&format!("{plot}, held-out</h2>")), "{plot}");
    }
    assert!(["src=", "href=", "<script", "NaN", "inf\""].iter().all(|text| !page.contains(text)));
}

#[test]
fn its_counts_are_those_of_solve() {
    let folder = Folder::new();
    folder.run(SUITE, "--quick --ordering=c5");
    let solve = |option: &[&str]| -> Vec<Value> {
        let arguments =
            [&["solve", "-", "--json", "--ordering=c5", "--nodes=10000"], option].concat();
        let lines = run_with_input(&arguments, SUITE.as_bytes()).stdout;
        lines
            .lines()
            .map(|line| serde_json::from_str::<Value>(line).unwrap()["probes"].take())
            .collect()
    };
    let measured = |path| -> Vec<Value> {
        folder.rows().iter().map(|row| row["trials"][0].pointer(path).unwrap().clone()).collect()
    };
    assert_eq!(measured("/exact/probes"), solve(&["--exact"]));
    assert_eq!(measured("/play/1/solution/probes"), solve(&[]));
    assert_eq!(measured("/play/3/solution/probes"), solve(&["--no-selective"]));
}

/// Rows in which `tension` takes half the nodes of `standard`, many probes, and `time` times as long.
fn rows_with_time(folder: &Folder, time: impl Fn(usize) -> f64) -> Vec<Value> {
    let mut rows = folder.rows();
    for (index, row) in rows.iter_mut().enumerate() {
        for (trial, costs) in [(0, (100, 0, 1.0)), (1, (50, 350, time(index)))] {
            let run = &mut row["trials"][trial]["exact"];
            (run["nodes"], run["probes"], run["seconds"]) =
                (json!(costs.0), json!(costs.1), json!(costs.2));
        }
    }
    rows
}

#[test]
fn a_verdict_needs_the_whole_held_out_interval_below_one() {
    let folder = Folder::new();
    folder.run(SUITE, BRIEF);
    // The first and the fifth positions are dev, and the others held out.
    for (times, advances) in
        [([99.0, 0.5, 0.6, 0.7, 99.0, 0.8], true), ([0.1, 0.2, 0.3, 2.0, 0.1, 2.0], false)]
    {
        folder.replace_rows(&rows_with_time(&folder, |index| times[index]));
        let printed = folder.run(SUITE, BRIEF).stdout;
        assert_eq!(printed.contains("tension advances against standard"), advances);
        let verdict = &folder.summary()["verdicts"][0];
        assert_eq!(
            verdict["advances"],
            json!({ "nodes": true, "nodes_and_probes": false, "time": advances })
        );
        let ratio = |cost: &str| verdict["ratio"][cost]["ratio"].as_f64().unwrap();
        assert!((ratio("nodes") - 0.5).abs() + (ratio("nodes_and_probes") - 4.0).abs() < 1e-9);
        assert!(ratio("time") < 1.0);
        let lines = folder.csv("summary.csv");
        let line =
            lines.iter().find(|it| it["measure"] == "verdict.standard.advances.time").unwrap();
        assert_eq!([&line["ordering"], &line["value"]], ["tension", &advances.to_string()]);
    }
}

#[test]
fn a_changed_value_or_a_refused_certificate_fails_the_run() {
    let folder = Folder::new();
    folder.run(SUITE, BRIEF);
    let sound = rows_with_time(&folder, |_| 0.5);
    for (path, message, advances) in [
        ("/certificate/refusal", "a certificate was refused: \"fork\" under tension", true),
        ("/value", "different values for \"fork\"", false),
    ] {
        let mut rows = sound.clone();
        *rows[3]["trials"][1]["exact"].pointer_mut(path).unwrap() = json!("9");
        folder.replace_rows(&rows);
        let run = folder.try_run(SUITE, BRIEF);
        assert!(run.status == 1 && run.stderr.contains(message), "{run:?}");
        assert_eq!(folder.summary()["verdicts"][0]["advances"]["time"], advances);
    }
}

#[test]
fn an_exhausted_run_enters_at_the_budget() {
    let folder = Folder::new();
    folder.run(
        &format!("{SUITE}{FORK} bm Nc7; acd 12; c0 deep; c2 held-out"),
        &format!("{BRIEF} --nodes=5000"),
    );
    let cost = &folder.group(None, Some("deep"))["orderings"][1]["cost"];
    assert!((cost["geometric_mean"]["nodes"].as_f64().unwrap() - 5000.0).abs() < 1e-6);
    let pooled = &folder.group(Some("held-out"), None)["orderings"][1];
    assert_eq!([&pooled["cost"]["positions"], &pooled["cost"]["exhausted"]], [5, 1]);
    let against = &pooled["against"]["standard"];
    assert_eq!(against["finished"], 4);
    assert_ne!(against["ratio"]["time"], against["finished_ratio"]["time"]);
}

#[test]
fn hot_decoys_stay_out_of_the_pooled_hotspot_rate() {
    let folder = Folder::new();
    let input: Vec<_> =
        SUITE.lines().filter(|it| it.contains("scholar") || it.contains("decoy")).collect();
    folder.run(&input.join("\n"), BRIEF);
    let rate = |category| folder.group(None, category)["false_hotspots"].take();
    let expected = json!({ "positions": 1, "best_move_rate": 1, "random_move_rate": 20.0 / 21.0 });
    assert_contains(&rate(Some("hot-decoy")), &expected);
    assert_eq!(rate(None), rate(Some("mate")));
}

#[test]
fn an_interrupted_run_keeps_its_rows_and_goes_on() {
    let folder = Folder::new();
    folder.run(SUITE, BRIEF);
    let (rows, journal) = (folder.rows(), folder.text("rows.jsonl"));
    fs::write(folder.path("rows.jsonl"), &journal[..journal.find("\"fork\"").unwrap()]).unwrap();
    assert!(folder.run(SUITE, BRIEF).stderr.contains("3 of 6"));
    let resumed = folder.rows();
    assert_eq!(resumed[..3], rows[..3], "even the times are kept");
    let nodes = |rows: &[Value]| -> Vec<_> {
        rows.iter().map(|row| row["trials"][1]["exact"]["nodes"].clone()).collect()
    };
    assert_eq!(nodes(&resumed), nodes(&rows));
}

#[test]
fn the_rows_of_another_experiment_are_neither_used_nor_lost() {
    let folder = Folder::new();
    folder.run(SUITE, BRIEF);
    let journal = folder.text("rows.jsonl");
    let (other_answer, other_seed) = (SUITE.replace("Nc7+", "Nf6+"), format!("{BRIEF} --seed=2"));
    for (input, options, found, message) in [
        (&*other_answer, BRIEF, journal.clone(), "other positions"),
        (SUITE, &other_seed, journal.clone(), "other settings"),
        (SUITE, BRIEF, journal.replace(" build ", " build 0"), "another build"),
        (SUITE, BRIEF, journal.replace("\"rook\"", "\"rock\""), "damaged at line 3"),
        (SUITE, BRIEF, "my notes".into(), "not a file of experiment rows"),
    ] {
        fs::write(folder.path("rows.jsonl"), &found).unwrap();
        let run = folder.try_run(input, options);
        assert!(run.status == 1 && run.stderr.contains(message), "{message}: {run:?}");
        assert_eq!(folder.text("rows.jsonl"), found);
    }
    assert_eq!(folder.try_run(SUITE, &format!("{BRIEF} --restart")).status, 1);
    assert_eq!(folder.text("rows.jsonl"), "my notes");
    fs::write(folder.path("rows.jsonl"), &journal).unwrap();
    folder.run(SUITE, &format!("{BRIEF} --restart --split=dev"));
    assert_eq!(folder.rows().len(), 2);
}

#[test]
fn a_folder_in_use_is_refused() {
    let folder = Folder::new();
    folder.run(SUITE, BRIEF);
    let journal = fs::File::open(folder.path("rows.jsonl")).unwrap();
    journal.lock().unwrap();
    assert!(folder.try_run(SUITE, BRIEF).stderr.contains("another experiment is writing"));
}

#[test]
fn rows_of_version_1_give_the_summary_of_version_1() {
    let folder = Folder::new();
    let options = "--quick --ordering=standard,tension --split=held-out";
    folder.run(SUITE, options);
    let read = |text: &str| serde_json::from_str::<Value>(text).unwrap();
    let sample: Vec<_> =
        include_str!("../samples/experiment-rows-1.jsonl").lines().map(read).collect();
    folder.replace_rows(&sample[1..]);
    folder.run(SUITE, options);
    let (found, expected) =
        (folder.summary(), read(include_str!("../samples/experiment-summary-1.json")));
    assert_eq!([&found["version"], &sample[0]["version"]], [1, 1]);
    for field in ["format", "verdicts", "groups"] {
        assert_contains(&found[field], &expected[field]);
    }
}

/// Later builds may add fields, and round in the last place.
fn assert_contains(found: &Value, expected: &Value) {
    match expected {
        Value::Object(fields) => {
            fields.iter().for_each(|(name, it)| assert_contains(&found[name], it));
        }
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(at, it)| assert_contains(&found[at], it));
        }
        Value::Number(number) => {
            let (found, expected) = (found.as_f64().unwrap(), number.as_f64().unwrap());
            assert!((found - expected).abs() <= 1e-9 * expected.abs(), "{found} is not {expected}");
        }
        _ => assert_eq!(found, expected),
    }
}

#[test]
fn records_without_a_goal_get_play_only_and_no_verdict() {
    let folder = Folder::new();
    let input = format!("{FORK} bm Nc7; c2 held-out\n{FORK} bm Qh5");
    let printed = folder.run(&input, "--quick --ordering=standard,tension").stdout;
    assert!(printed.contains("No verdict") && printed.contains("Invalid records: 1"), "{printed}");
    let measures = &folder.group(None, Some("uncategorised"))["orderings"][0];
    assert!(measures["cost"].is_null() && measures["solved"]["play"]["10000"]["solved"] == 1);
    folder.run(&input, &format!("{BRIEF} --depth=3 --restart"));
    assert_eq!(folder.rows()[0]["goal"], "depth 3");
    let run = folder.try_run(&input, "--split=dev");
    assert!(run.status == 1 && run.stderr.contains("no position to measure in the dev split"));
}

#[test]
fn users_text_stays_text() {
    let folder = Folder::new();
    let input = format!("{FORK} bm Nc7; acd 3; id \"=1+1,<script>\"; c0 \"@</svg><b>\u{1b}[2J\"");
    assert!(!folder.run(&input, BRIEF).stdout.contains('\u{1b}'));
    let page = folder.text("report.html");
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script") && !page.contains("<b>"));
    assert_eq!(folder.csv("positions.csv")[0]["id"], "'=1+1,<script>");
    assert!(folder.csv("summary.csv").last().unwrap()["category"].starts_with("'@"));
    assert_eq!(folder.rows()[0]["id"], "=1+1,<script>");
}

#[test]
fn an_ablation_compares_each_part_with_its_whole() {
    let folder = Folder::new();
    let printed = folder.run(SUITE, "--ablation --ordering=standard,tension").stdout;
    assert!(printed.contains("Ablation") && !printed.contains("c5-no-"), "{printed}");
    let group = folder.group(None, None);
    let measures = |name: &str| {
        group["orderings"].as_array().unwrap().iter().find(|it| it["ordering"] == name).unwrap()
    };
    let nodes = |name| measures(name)["cost"]["geometric_mean"]["nodes"].as_f64().unwrap();
    let ratio = &measures("tension-no-policy")["against"]["tension"]["ratio"]["nodes"]["ratio"];
    let expected = nodes("tension-no-policy") / nodes("tension");
    assert!((ratio.as_f64().unwrap() - expected).abs() < 1e-9 && (expected - 1.0).abs() > 1e-3);
    assert_eq!(folder.summary()["disagreements"], json!([]));
    assert!(folder.text("report.html").contains("the whole policy"));

    let printed = folder.run(&format!("{FORK} bm Nc7+; acd 3;"), "--ablation --restart").stdout;
    assert!(printed.contains("c5-no-flips") && !printed.contains("forcing"), "{printed}");
}

#[test]
fn a_bare_position_is_measured_at_a_given_depth_and_has_no_best_move() {
    let folder = Folder::new();
    assert!(folder.try_run(FORK, BRIEF).stderr.contains("the record has no answer"));
    folder.run(FORK, "--ordering=standard,tension --depth=3 --quick");
    let trial = &folder.rows()[0]["trials"][1];
    assert_eq!(
        (&trial["exact"]["move"], &trial["exact"]["solved"]),
        (&json!("d5c7"), &json!(true))
    );
    assert_eq!((&trial["ranking"]["rank"], &trial["play"]), (&Value::Null, &json!([])));
}

#[test]
fn tension_proves_the_dev_positions_in_fewer_nodes_than_standard() {
    for (goal, most) in [(" dm ", 0.5), (" acd 3;", 0.85)] {
        let dev =
            include_str!("../../positions/dev.epd").lines().filter(|line| line.contains(goal));
        let folder = Folder::new();
        folder.run(&dev.collect::<Vec<_>>().join("\n"), &format!("{BRIEF} --quick"));
        let against = folder.group(None, None)["orderings"][1]["against"].take();
        let ratio = against["standard"]["ratio"]["nodes"]["ratio"].as_f64().unwrap();
        assert!(ratio < most, "{goal}: {ratio}");
    }
}
