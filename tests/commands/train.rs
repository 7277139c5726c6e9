//! `tension train`, as a user runs it.

#![cfg(feature = "train")]

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use crate::common::{run, stdout};

const GAMES: [&str; 3] =
    ["tests/samples/games-v1", "tests/samples/games-v2", "tests/samples/games-v3"];

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

/// The errors that each epoch printed.
fn epochs(report: &str) -> Vec<Vec<f64>> {
    let figures = |line: &str| line.split_whitespace().map(|word| word.parse().ok()).collect();
    report.lines().filter_map(figures).collect()
}

fn play_games(data: &Path, games: &str, more: &[&str]) -> String {
    stdout(&[&["train", "games", text(data), "--games", games, "--nodes", "30"], more].concat())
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
    let (summary, second) = (play_games(&data, "300", &[]), data.join("000001.vf"));
    let bytes = fs::read(&second).unwrap();
    assert_ne!(bytes, fs::read(data.join("000000.vf")).unwrap());
    fs::remove_file(&second).unwrap();
    assert_eq!((play_games(&data, "300", &[]), fs::read(&second).unwrap()), (summary, bytes));

    for inputs in [&[][..], &["--no-field"], &["--wide"]] {
        let train = ["train", "net", text(&data), "--out", text(&net), "--epochs", "4"];
        let errors = epochs(&stdout(&[&train[..], inputs].concat()));
        assert!(errors[3][1] < errors[0][1] / 2.0, "{errors:?}");
        let queen_up = "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR";
        let [ours, theirs] =
            ["w", "b"].map(|turn| static_score(&net, &format!("{queen_up} {turn} - -")));
        assert!(ours > theirs, "{ours} {theirs}");
        let version = if inputs == ["--wide"] { "tension-net 2" } else { "tension-net 1" };
        assert!(fs::read(&net).unwrap().starts_with(version.as_bytes()));
    }
    for other in [["--seed", "2"], ["--net", text(&net)]] {
        let foreign =
            run(&[&["train", "games", text(&data), "--nodes", "30"], &other[..]].concat());
        assert!(foreign.status == 1 && foreign.stderr.contains("\"seed\":1"), "{foreign:?}");
    }

    let model = stdout(&["train", "wdl", text(&data)]);
    let loss: f64 = model.split_whitespace().last().unwrap().parse().unwrap();
    assert!(model.contains("midpoint") && loss < 3f64.ln(), "{model}");
}

#[test]
fn a_loop_goes_on_from_any_step_and_keeps_only_a_net_that_wins() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let run_to = |generations, rate| {
        let options =
            "--games 100 --nodes 20 --epochs 1 --test-games 12 --test-nodes 100".split(' ');
        let command = ["train", "loop", text(folder.path()), "--generations", generations];
        stdout(&[&command[..], &["--learning-rate", rate], &options.collect::<Vec<_>>()].concat())
    };
    // So large a step ruins the net.
    let report = run_to("1", "0.9");
    assert!(report.contains("and is not kept"), "{report}");
    assert!(fs::read(path("best.net")).unwrap() == include_bytes!("../../src/eval/net.bin"));

    let after_first = fs::read(path("loop.json")).unwrap();
    let report = run_to("2", "0.0001");
    assert!(!report.contains("Generation 1") && report.contains("Generation 2"), "{report}");
    let (net, ledger) = (fs::read(path("2.net")).unwrap(), fs::read(path("loop.json")).unwrap());
    let generations = &serde_json::from_slice::<serde_json::Value>(&ledger).unwrap()["generations"];
    let pairs: [u32; 5] = serde_json::from_value(generations[1]["pairs"].clone()).unwrap();
    let has_won = 2 * pairs[4] + pairs[3] > 2 * pairs[0] + pairs[1];
    assert_eq!(fs::read(path("best.net")).unwrap() == net, has_won);

    for lost in ["2.net", "2/000000.vf"] {
        fs::write(path("loop.json"), &after_first).unwrap();
        fs::remove_file(path(lost)).unwrap();
        run_to("2", "0.0001");
        assert!(
            fs::read(path("2.net")).unwrap() == net
                && fs::read(path("loop.json")).unwrap() == ledger
        );
    }
}

#[test]
fn training_from_a_net_keeps_what_the_data_does_not_speak_of() {
    let folder = tempfile::tempdir().unwrap();
    let (out, built_in) = (folder.path().join("my.net"), Path::new("src/eval/net.bin"));
    let train = ["train", "net", GAMES[2], "--from", text(built_in), "--out", text(&out)];
    stdout(&[&train[..], &["--epochs", "1", "--learning-rate", "0.0002"]].concat());
    let fen = "3r2k1/5ppp/8/8/8/8/1Q3PPP/6K1 w - -";
    let [before, after] = [built_in, &out].map(|net| static_score(net, fen));
    assert!(before > 2.0 && (before - after).abs() < 1.0, "{before} {after}");
    assert!(fs::read(out).unwrap() != fs::read(built_in).unwrap());
}

#[test]
#[ignore = "needs TENSION_REFERENCE"]
fn the_tables_score_the_endings_that_they_cover() {
    let folder = tempfile::tempdir().unwrap();
    let tables = crate::common::reference("data/syzygy");
    play_games(folder.path(), "100", &["--four-men", "--syzygy", text(&tables)]);
    let bytes = fs::read(folder.path().join("000000.vf")).unwrap();
    let (mut rest, mut results) = (&bytes[..], Vec::new());
    while let Some((header, moves)) = rest.split_first_chunk::<32>() {
        let moves: Vec<_> =
            moves.as_chunks::<4>().0.iter().take_while(|&&mv| mv != [0; 4]).collect();
        rest = &rest[36 + 4 * moves.len()..];
        assert_eq!(header[..8].iter().map(|byte| byte.count_ones()).sum::<u32>(), 4);
        let sign = i16::from(header[30]) - 1;
        assert!(moves.iter().all(|mv| i16::from_le_bytes([mv[2], mv[3]]).signum() == sign));
        results.push(sign);
    }
    assert!([-1, 0, 1].iter().all(|sign| results.contains(sign)), "{results:?}");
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
    fs::write(data, &include_bytes!("../samples/games-v1/000000.bin")[..70]).unwrap();
    fs::write(&out, "tension-net 1").unwrap();
    let refused = run(&["train", "net", text(folder.path()), "--out", text(&out)]);
    assert!(refused.status == 1 && refused.stderr.contains("cut.bin: position 3: it is cut off"));
    assert_eq!(fs::read_to_string(out).unwrap(), "tension-net 1");
}

#[test]
fn data_of_every_version_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("my.net");
    for (sample, size) in GAMES.into_iter().zip([
        "118 positions, and 2",
        "294 positions, and 6",
        "5044 positions, and 102",
    ]) {
        let report = stdout(&["train", "net", sample, "--out", text(&out), "--epochs", "1"]);
        assert!(report.contains(size), "{report}");
    }
}

/// The samples were written by the first release: a run of two epochs after its first, and the net
/// that it came to.
#[test]
fn a_checkpoint_and_a_net_of_version_1_open_whole() {
    let folder = tempfile::tempdir().unwrap();
    let [theirs, out] = ["net-1", "my.net"].map(|name| folder.path().join(name));
    for (sample, name) in [("net-1", "net-1"), ("checkpoint-1", "my.net.checkpoint")] {
        let packed = fs::File::open(format!("tests/samples/{sample}.xz")).unwrap();
        let mut file = fs::File::create(folder.path().join(name)).unwrap();
        std::io::copy(&mut lzma_rust2::XzReader::new(BufReader::new(packed), false), &mut file)
            .unwrap();
    }
    let train = ["train", "net", GAMES[0], "--out", text(&out), "--epochs", "2", "--no-field"];
    assert_eq!(epochs(&stdout(&train)).len(), 1);
    for (fen, score) in [
        ("rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - -", 3.41),
        ("3r2k1/5ppp/8/8/8/8/1Q3PPP/6K1 b - -", 0.52),
    ] {
        assert!((static_score(&theirs, fen) - score).abs() < 0.001);
        assert!((static_score(&out, fen) - score).abs() < 0.03);
    }
}

#[test]
fn a_loop_of_version_1_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy("tests/samples/loop-1.json", folder.path().join("loop.json")).unwrap();
    fs::copy("src/eval/net.bin", folder.path().join("0.net")).unwrap();
    let report = stdout(&["train", "loop", text(folder.path())]);
    assert!(
        report.contains(
            "1: 2168390 positions. Net 74913f25e14f scored -22 Elo [-53, +10] in 400 games"
        ),
        "{report}"
    );
}

#[test]
fn a_policy_is_learned_from_its_samples_and_the_seed_decides_it() {
    let folder = tempfile::tempdir().unwrap();
    let train = |course: &str, games: &str, file: &str| {
        let report =
            stdout(&["train", "policy", course, "--games", games, "--out", text(folder.path())]);
        let line = report.lines().find(|line| line.starts_with(file)).unwrap();
        let figures: Vec<f64> = line.split_whitespace().filter_map(|it| it.parse().ok()).collect();
        assert!(figures[0] >= 40.0 && figures[3] < figures[1], "{report}");
        fs::read(folder.path().join(file)).unwrap()
    };
    let play = train("play", "8", "play.bin");
    assert_eq!(play.len(), include_bytes!("../../src/ordering/tension/weights/play.bin").len());
    assert_eq!(play, train("play", "8", "play.bin"));
    train("depth", "16", "depth.bin");
    train("mate", "48", "attack.bin");
}
