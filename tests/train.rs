//! `tension train`, as a user runs it.

#![cfg(feature = "train")]

mod common;

use std::fs;
use std::path::Path;

use common::{run, stdout};

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

/// The pairs under a term's name in a file of weights.
fn weights(source: &str, term: &str) -> Vec<i32> {
    let line =
        source.lines().skip_while(|line| line.trim() != format!("// {term}")).nth(1).unwrap();
    let words = line.split(|c: char| !c.is_ascii_digit() && c != '-');
    words.filter_map(|word| word.parse().ok()).collect()
}

#[test]
fn games_resume_to_the_same_data_and_the_tuner_learns_from_them() {
    let folder = tempfile::tempdir().unwrap();
    let (data, out) = (folder.path().join("data"), folder.path().join("weights.rs"));
    let games = ["train", "games", text(&data), "--games", "200", "--nodes", "100"];
    let (summary, second) = (stdout(&games), data.join("000001.bin"));
    let bytes = fs::read(&second).unwrap();
    assert_ne!(bytes, fs::read(data.join("000000.bin")).unwrap());
    fs::remove_file(&second).unwrap();
    assert_eq!((stdout(&games), fs::read(&second).unwrap()), (summary, bytes));

    let foreign = run(&[&games[..], &["--seed", "2"]].concat());
    assert!(foreign.status == 1 && foreign.stderr.contains("\"seed\":1"), "{foreign:?}");

    let report = stdout(&["train", "weights", text(&data), "--out", text(&out)]);
    let errors: Vec<f64> = report.split_whitespace().filter_map(|word| word.parse().ok()).collect();
    assert!(errors[2] < errors[0], "{report}");
    let material = weights(&fs::read_to_string(&out).unwrap(), "Material");
    let [pawn, knight, rook, queen] = [1, 3, 7, 9].map(|endgame| material[endgame]);
    assert!([0, pawn, knight, rook, queen].is_sorted() && pawn != 100, "{material:?}");

    let model = stdout(&["train", "wdl", text(&data)]);
    let loss: f64 = model.split_whitespace().last().unwrap().parse().unwrap();
    assert!(model.contains("midpoint") && loss < 3f64.ln(), "{model}");
}

#[test]
fn damaged_data_is_named_and_the_old_weights_stay() {
    let folder = tempfile::tempdir().unwrap();
    let (data, out) = (folder.path().join("cut.bin"), folder.path().join("weights.rs"));
    fs::write(data, &include_bytes!("samples/games-v1/000000.bin")[..70]).unwrap();
    fs::write(&out, "old").unwrap();
    let refused = run(&["train", "weights", text(folder.path()), "--out", text(&out)]);
    assert!(refused.status == 1 && refused.stderr.contains("cut.bin: position 3: it is cut off"));
    assert_eq!(fs::read_to_string(out).unwrap(), "old");
}

#[test]
fn data_of_version_1_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    let (sample, out) = ("tests/samples/games-v1", folder.path().join("weights.rs"));
    assert!(
        stdout(&["train", "games", sample, "--games", "100", "--seed", "2"])
            .contains("holds 120 positions")
    );
    stdout(&["train", "weights", sample, "--out", text(&out), "--epochs", "0"]);
    let material = weights(&fs::read_to_string(out).unwrap(), "Material");
    assert_eq!(material[..4], [100, 100, 300, 300]);
}

#[test]
fn a_policy_is_learned_from_its_lessons_and_the_seed_decides_it() {
    let folder = tempfile::tempdir().unwrap();
    let train = |course: &str, games: &str, file: &str| {
        let report =
            stdout(&["train", "policy", course, "--games", games, "--out", text(folder.path())]);
        let line = report.lines().find(|line| line.starts_with(file)).unwrap();
        let figures: Vec<f64> = line.split_whitespace().filter_map(|it| it.parse().ok()).collect();
        assert!(figures[0] >= 40.0 && figures[2] < figures[1], "{report}");
        fs::read(folder.path().join(file)).unwrap()
    };
    let play = train("play", "8", "play.bin");
    assert_eq!(play.len(), include_bytes!("../src/ordering/tension/weights/play.bin").len());
    assert_eq!(play, train("play", "8", "play.bin"));
    train("depth", "16", "depth.bin");
    train("mate", "48", "attack.bin");
}
