//! The files that a match reads and writes.

use std::fs;

use super::{FOOLS_MATE, assert_refused, common, mock, openings, play};

#[test]
fn bad_finished_and_duplicate_openings_are_reported_and_left_out() {
    let engine = mock(FOOLS_MATE);
    let epd = format!("8/8/8/8/8/8/8/K7 w - -\nk7/8/8/8/8/8/8/K7 w - -\n{}", openings(1).repeat(2));
    let pgn = "1. e5 *\n1. f3 e5 2. g4 Qh4# 0-1\n1. f3 *\n1. f3 *\n";
    for (book, fault) in [(epd.as_str(), "Black has no king"), (pgn, "move 1. \"e5\" is not")] {
        let played = play(&engine, &engine, book, "--nodes 9 --games 4");
        assert_eq!(played.score(), [1, 0, 1]);
        for message in [&format!("book:1: {fault}"), "book:2: this is no opening", "1 of 2"] {
            assert!(played.stderr.contains(message), "{message}: {}", played.stderr);
        }
    }
}

#[test]
fn whole_games_can_be_cut_to_openings() {
    let engine = mock(FOOLS_MATE);
    let played =
        play(&engine, &engine, "1. f3 e6 2. e4 *", "--nodes 9 --games 2 --opening-plies 2");
    assert_eq!(played.count("1. f3 {book} 1... e6 {book} 2. g4 {+0.00/1 "), 2, "{}", played.pgn);
}

#[test]
fn files_are_neither_lost_nor_misread() {
    let folder = tempfile::tempdir().unwrap();
    let [kept, saved] = ["kept", "saved.epd"].map(|name| folder.path().join(name));
    let [kept, saved] = [&kept, &saved].map(|path| path.to_str().unwrap());
    let engine = mock(&["crash"; 9].join(" "));
    let with = |flags: &[&'static str], path| {
        [&[&engine, &engine, "--nodes", "9", "--games", "4"][..], flags, &[path]].concat()
    };
    fs::write(kept, "precious").unwrap();
    assert_refused(&with(&["--pgn"], kept), 1, "exists; --overwrite replaces it");
    assert_refused(&with(&["--save-openings"], kept), 1, "exists");
    assert_refused(&with(&["--openings"], kept), 1, "has no usable record");
    assert_refused(&with(&["--openings"], saved), 1, "cannot read");
    let both = [with(&["--overwrite", "--pgn"], kept), vec!["--openings", kept]].concat();
    assert_refused(&both, 1, "is named for two purposes");
    assert_eq!(fs::read_to_string(kept).unwrap(), "precious");

    let flags = with(&["--overwrite", "--pgn"], kept);
    common::stdout(&[&["match", "--save-openings", saved], &flags[..]].concat());
    assert_eq!(fs::read_to_string(kept).unwrap().matches("[Event ").count(), 4);
    let saved = fs::read_to_string(saved).unwrap();
    let again = play(&engine, &engine, &saved, "--nodes 9 --games 4");
    assert_eq!((saved.lines().count(), again.score()), (2, [2, 0, 2]));

    fs::write(kept, "1r4kr/8/8/8/8/8/8/1R4KR w KQkq -").unwrap();
    assert_refused(&with(&["--openings"], kept), 1, "does not play Chess960");
}

#[test]
#[ignore = "needs TENSION_REFERENCE"]
fn published_books_and_games_load_without_a_bad_record() {
    for file in [
        "openings/chess960.epd",
        "openings/eight-moves.pgn",
        "openings/three-moves.epd",
        "openings/unbalanced.epd",
        "games/lichess.pgn",
    ] {
        let book = fs::read_to_string(common::reference(&format!("data/{file}"))).unwrap();
        let played = play("standard", "forcing", &book, "--nodes 50 --games 2 --seed 1");
        assert_eq!(played.result["games"], 2);
        let is_expected = |line: &str| line.contains("duplicates") || line.contains("game is over");
        assert!(played.stderr.lines().all(is_expected), "{file}: {}", played.stderr);
    }
}
