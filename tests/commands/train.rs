//! `tension train`, as a user runs it.

#![cfg(feature = "train")]

use std::fs;
use std::io::Read;
use std::path::Path;
use std::process::Command;

use crate::common::{run, stdout};

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

fn play_games(data: &Path, games: &str, more: &[&str]) -> String {
    stdout(&[&["train", "games", text(data), "--games", games, "--nodes", "30"], more].concat())
}

fn other_net() -> Vec<u8> {
    let (packed, mut bytes) = (&include_bytes!("../samples/net-1.xz")[..], Vec::new());
    lzma_rust2::XzReader::new(packed, false).read_to_end(&mut bytes).unwrap();
    bytes
}

#[test]
fn games_resume_to_the_same_data_and_give_the_chances_of_a_win() {
    let folder = tempfile::tempdir().unwrap();
    let (data, net) = (folder.path().join("data"), folder.path().join("my.net"));
    let (summary, second) = (play_games(&data, "300", &[]), data.join("000001.vf"));
    let bytes = fs::read(&second).unwrap();
    assert_ne!(bytes, fs::read(data.join("000000.vf")).unwrap());
    fs::remove_file(&second).unwrap();
    assert_eq!((play_games(&data, "300", &[]), fs::read(&second).unwrap()), (summary, bytes));

    fs::write(&net, other_net()).unwrap();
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
fn the_chances_of_a_win_are_fitted_to_a_match_and_a_bad_game_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let pgn = folder.path().join("games.pgn");
    stdout(&[
        "match",
        "tension",
        "threats",
        "--nodes",
        "300",
        "--games",
        "20",
        "--pgn",
        text(&pgn),
    ]);
    let model = stdout(&["train", "wdl", text(&pgn)]);
    let loss: f64 = model.split_whitespace().last().unwrap().parse().unwrap();
    assert!(model.contains("midpoint") && loss < 3f64.ln(), "{model}");

    for (moves, cause) in
        [("e4 {+0.20/3} Ke7", "games.pgn:3: "), ("e4 e5", "games.pgn: it has no finished game")]
    {
        fs::write(&pgn, format!("[Result \"1-0\"]\n\n1. {moves} 1-0\n")).unwrap();
        let refused = run(&["train", "wdl", text(&pgn)]);
        assert!(refused.status == 1 && refused.stderr.contains(cause), "{refused:?}");
    }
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
fn damaged_data_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let data = folder.path().join("cut.bin");
    fs::write(data, &include_bytes!("../samples/games-v1/000000.bin")[..70]).unwrap();
    let refused = run(&["train", "positions", text(folder.path())]);
    assert!(refused.status == 1 && refused.stderr.contains("cut.bin: position 3: it is cut off"));
}

#[test]
fn games_are_added_only_to_a_folder_that_the_same_command_filled() {
    for (sample, has_recipe) in [("games-v2", true), ("games-v2", false), ("games-v3", false)] {
        let folder = tempfile::tempdir().unwrap();
        for entry in fs::read_dir(Path::new("tests/samples").join(sample)).unwrap().flatten() {
            if has_recipe || entry.file_name() != "recipe.json" {
                fs::copy(entry.path(), folder.path().join(entry.file_name())).unwrap();
            }
        }
        let refused = run(&["train", "games", text(folder.path()), "--games", "200"]);
        assert!(refused.status == 1 && refused.stderr.contains("another folder"), "{refused:?}");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1 + usize::from(has_recipe));
    }
}

#[test]
fn data_of_every_version_opens_whole() {
    for (sample, count) in [("games-v1", 120), ("games-v2", 300), ("games-v3", 5146)] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tension"));
        command.args(["train", "positions", &format!("tests/samples/{sample}")]);
        let output = command.output().unwrap().stdout;
        assert_eq!(output.strip_prefix(b"tension-positions 1\n").unwrap().len(), 56 * count);
    }
}
