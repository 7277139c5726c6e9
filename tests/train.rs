//! `tension train`, as a user runs it.

#![cfg(feature = "train")]

mod common;

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use common::{run, stdout};

const GAMES: [&str; 2] = ["tests/samples/games-v1", "tests/samples/games-v2"];

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

/// The errors that each epoch printed.
fn epochs(report: &str) -> Vec<Vec<f64>> {
    let figures = |line: &str| line.split_whitespace().map(|word| word.parse().ok()).collect();
    report.lines().filter_map(figures).collect()
}

fn play_games(data: &Path, games: &str, more: &[&str]) -> String {
    stdout(&[&["train", "games", text(data), "--games", games, "--nodes", "100"], more].concat())
}

/// What the engine makes of a position with `net`, in pawns.
fn static_score(net: &Path, fen: &str) -> f64 {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tension"));
    let mut engine = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let input = format!("setoption name EvalFile value {}\nposition fen {fen}\neval\n", text(net));
    engine.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = String::from_utf8(engine.wait_with_output().unwrap().stdout).unwrap();
    assert!(!output.contains("error"), "{output}");
    output.split_whitespace().last().unwrap().parse().unwrap()
}

#[test]
fn games_resume_to_the_same_data_and_a_net_learns_from_them() {
    let folder = tempfile::tempdir().unwrap();
    let (data, net) = (folder.path().join("data"), folder.path().join("my.net"));
    let (summary, second) = (play_games(&data, "300", &[]), data.join("000001.bin"));
    let bytes = fs::read(&second).unwrap();
    assert_ne!(bytes, fs::read(data.join("000000.bin")).unwrap());
    fs::remove_file(&second).unwrap();
    assert_eq!((play_games(&data, "300", &[]), fs::read(&second).unwrap()), (summary, bytes));

    for inputs in [&[][..], &["--no-field"]] {
        let train = ["train", "net", text(&data), "--out", text(&net), "--epochs", "4"];
        let errors = epochs(&stdout(&[&train[..], inputs].concat()));
        assert!(errors[3][1] < errors[0][1] / 2.0, "{errors:?}");
        let queen_up = "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR";
        let [ours, theirs] =
            ["w", "b"].map(|turn| static_score(&net, &format!("{queen_up} {turn} - -")));
        assert!(ours > theirs, "{ours} {theirs}");
    }
    for other in [["--seed", "2"], ["--net", text(&net)]] {
        let foreign =
            run(&[&["train", "games", text(&data), "--nodes", "100"], &other[..]].concat());
        assert!(foreign.status == 1 && foreign.stderr.contains("\"seed\":1"), "{foreign:?}");
    }

    let model = stdout(&["train", "wdl", text(&data)]);
    let loss: f64 = model.split_whitespace().last().unwrap().parse().unwrap();
    assert!(model.contains("midpoint") && loss < 3f64.ln(), "{model}");
}

#[test]
fn an_interrupted_run_goes_on_to_the_same_net() {
    let folder = tempfile::tempdir().unwrap();
    let [whole, resumed] = ["whole.net", "resumed.net"].map(|name| folder.path().join(name));
    let train =
        |out, seed| ["train", "net", GAMES[1], "--out", out, "--epochs", "20", "--seed", seed];
    stdout(&train(text(&whole), "1"));

    // The next epoch's line meets a closed pipe, which ends the run.
    let mut command = Command::new(env!("CARGO_BIN_EXE_tension"));
    let mut child =
        command.args(train(text(&resumed), "1")).stdout(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).lines().nth(2).unwrap().unwrap();
    child.wait().unwrap();
    assert!(!resumed.exists());

    let foreign = run(&train(text(&resumed), "2"));
    assert!(
        foreign.status == 1 && foreign.stderr.contains("resumed.net.checkpoint"),
        "{foreign:?}"
    );
    assert!(epochs(&stdout(&train(text(&resumed), "1"))).len() < 20);
    assert!(fs::read(&resumed).unwrap() == fs::read(&whole).unwrap());
    stdout(&train(text(&resumed), "2"));
    assert!(fs::read(&resumed).unwrap() != fs::read(&whole).unwrap());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn damaged_data_is_named_and_the_old_net_stays() {
    let folder = tempfile::tempdir().unwrap();
    let (data, out) = (folder.path().join("cut.bin"), folder.path().join("my.net"));
    fs::write(data, &include_bytes!("samples/games-v1/000000.bin")[..70]).unwrap();
    fs::write(&out, "tension-net 1").unwrap();
    let refused = run(&["train", "net", text(folder.path()), "--out", text(&out)]);
    assert!(refused.status == 1 && refused.stderr.contains("cut.bin: position 3: it is cut off"));
    assert_eq!(fs::read_to_string(out).unwrap(), "tension-net 1");
}

#[test]
fn data_of_every_version_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("my.net");
    for (sample, size) in GAMES.into_iter().zip(["118 positions, and 2", "294 positions, and 6"]) {
        let report = stdout(&["train", "net", sample, "--out", text(&out), "--epochs", "1"]);
        assert!(report.contains(size), "{report}");
    }
}

#[test]
fn a_policy_is_learned_from_its_samples_and_the_seed_decides_it() {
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
