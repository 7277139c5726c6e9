//! Files as they are published: compressed, cut off, or in a form that people really write.

use std::fs;

use crate::common::{FIXTURE, Run, run, run_with_input, stdout};
use serde_json::Value;

/// Each holds [`PLAIN`], as its usual program packs it. All but the zip are two streams joined.
const PACKED: [&str; 5] = ["zst", "gz", "bz2", "xz", "zip"];
const PLAIN: &str = "tests/samples/puzzles.csv";

fn packed(kind: &str) -> String {
    format!("tests/samples/packed/puzzles.csv.{kind}")
}

fn solve(input: &[u8]) -> Run {
    run_with_input(&["solve", "-", "--nodes", "300", "--json"], input)
}

/// The id and move of each row.
fn rows(run: &Run) -> Vec<String> {
    let row = |line| serde_json::from_str::<Value>(line).unwrap();
    run.stdout
        .lines()
        .map(row)
        .map(|it| format!("{} {}", it["id"], it["move"]).replace('"', ""))
        .collect()
}

fn gzip(text: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut packer, text).unwrap();
    packer.finish().unwrap()
}

#[test]
fn a_packed_file_gives_the_result_of_the_plain_one() {
    let plain = rows(&solve(&fs::read(PLAIN).unwrap()));
    assert!(plain.len() > 1);
    for kind in PACKED {
        let by_name = run(&["solve", &packed(kind), "--nodes", "300", "--json"]);
        for run in [by_name, solve(&fs::read(packed(kind)).unwrap())] {
            assert_eq!(
                (run.status, run.stderr.as_str(), rows(&run)),
                (0, "", plain.clone()),
                "{kind}"
            );
        }
    }
}

#[test]
fn an_archive_that_is_cut_off_or_damaged_is_an_error() {
    for kind in PACKED {
        let whole = fs::read(packed(kind)).unwrap();
        let mut damaged = whole.clone();
        damaged[whole.len() / 4] ^= 0x10;
        for input in [&whole[..whole.len() - 2], &whole[..whole.len() / 3], &damaged] {
            let run = solve(input);
            assert!(
                run.status == 1 && run.stderr.contains("cut off or damaged"),
                "{kind}: {run:?}"
            );
        }
    }
}

#[test]
fn what_comes_before_the_cut_is_kept() {
    // The comments fill several of zstd's blocks.
    let filler: Vec<_> = (0..40_000_u64).map(|n| format!("# {}", n * n * n)).collect();
    let text = format!("{FIXTURE} bm Qxf7#; id \"first\";\n{}", filler.join("\n"));
    let level = ruzstd::encoding::CompressionLevel::Fastest;
    for whole in [gzip(text.as_bytes()), ruzstd::encoding::compress_to_vec(text.as_bytes(), level)]
    {
        let run = solve(&whole[..whole.len() / 3]);
        assert_eq!((run.status, rows(&run)), (1, vec!["first h5f7".into()]), "{}", run.stderr);
    }
}

#[test]
fn every_reader_unpacks_and_its_limit_is_on_what_is_unpacked() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str, contents: &[u8]| {
        let path = folder.path().join(name);
        fs::write(&path, gzip(contents)).unwrap();
        path.to_str().unwrap().to_owned()
    };
    let report = file("field.gz", stdout(&["field", "--json"]).as_bytes());
    assert!(stdout(&["verify", &report]).starts_with("verified"));
    let book = file("book.gz", b"1. d4 d5 2. c4 e6 3. Nc3 Z0 4. cxd5 *");
    let play = ["match", "standard", "threats", "--nodes=20", "--games=2", "--openings", &book];
    assert!(stdout(&[&play[..], &["--opening-plies=4"]].concat()).contains("Games  2"));
    assert!(run(&play).stderr.contains("book.gz:1: the main line has a null move"));
    let out = folder.path().join("corpus");
    assert!(run(&["corpus", &book, "--out", out.to_str().unwrap()]).stderr.contains("null move"));
    let bomb = file("bomb.gz", &vec![b' '; 65 << 20]);
    assert!(run(&["serve", &bomb]).stderr.contains("the limit for a file is 64 MiB"));
    let tar = file("suites.tar.gz", &[&[0; 257][..], b"ustar"].concat());
    assert!(run(&["stats", &tar]).stderr.contains("it is a tar archive"));
}

#[test]
fn suites_are_read_as_people_write_them() {
    let back_rank = "6k1/1p3ppp/8/8/8/8/8/3R2K1";
    for (text, row) in [
        ("8/2P5/8/8/8/7k/8/7K w - - bm c8 = Q+;".into(), "stdin:1 c7c8q"),
        (format!("Id;FEN;Moves\nRank, easy;{back_rank} b - - 0 1;b7b6 d1d8"), "Rank, easy d1d8"),
        (format!("c,{back_rank} b – – 0 1,b7b6 d1d8"), "c d1d8"),
        (format!("\"a;b\",{back_rank} b - - 0 1,b7b6 d1d8"), "a;b d1d8"),
        (format!("{{Mates}}\n[FEN \"{back_rank} w - - 0 1\"]\n\n1. ♖d8#+- 1-0"), "stdin:2 d1d8"),
    ] {
        let run = solve(text.as_bytes());
        assert_eq!((run.stderr.as_str(), rows(&run)), ("", vec![row.into()]), "{text}");
        assert!(run.stdout.contains("\"solved\":true"), "{text}");
    }
}

#[test]
fn a_wrong_format_is_named_once_and_a_stray_line_still_has_its_warning() {
    for text in ["{\"fen\": 1}\n", "[Event \"A game\"]\n\n1. e4 e5 *\n\n"] {
        let run = solve(text.repeat(300).as_bytes());
        assert_eq!((run.status, run.stderr.lines().count()), (1, 1), "{}", run.stderr);
        assert!(run.stderr.contains("a suite is EPD, puzzle CSV, or PGN with FEN tags"));
    }
    let run = solve(format!("A title\n{FIXTURE} bm Qxf7#;").as_bytes());
    assert!(run.status == 0 && run.stderr.starts_with("warn: stdin:1: this is neither"));
}

#[test]
fn a_faulty_answer_does_not_matter_where_only_the_position_is_used() {
    let run =
        run_with_input(&["stats", "-", "--nodes=50"], format!("{FIXTURE} bm Qa8;").as_bytes());
    assert_eq!((run.status, run.stderr.as_str()), (0, ""));
}
