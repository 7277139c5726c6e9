//! `tension corpus`, as a user runs it.

use std::path::Path;

use crate::common::{BINARY, run, stdout};

/// Légal's mate, in which Nxe5 is not forced mate but Bxf7+ is.
const GAME: &str =
    "1. e4 e5 2. Nf3 d6 3. Bc4 Bg4 4. Nc3 g6 5. Nxe5 Bxd1 6. Bxf7+ Ke7 7. Nd5# 1-0\n\n";

fn records(folder: &Path) -> Vec<String> {
    let text = |name| std::fs::read_to_string(folder.join(name)).unwrap();
    let both = text("dev.epd") + &text("held-out.epd");
    both.lines().filter(|line| !line.starts_with('#')).map(String::from).collect()
}

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

#[test]
fn a_game_gives_one_position_however_often_it_comes_and_the_corpus_is_then_frozen() {
    let folder = tempfile::tempdir().unwrap();
    let (pgn, out) = (folder.path().join("games.pgn"), folder.path().join("out"));
    std::fs::write(&pgn, format!("{GAME}1. e4 Ke3 *\n\n{GAME}")).unwrap();
    let command = ["corpus", text(&pgn), "--out", text(&out), "--referee", BINARY];
    let first = run(&command);
    assert!(first.status == 0 && first.stderr.contains("games.pgn:3"), "{first:?}");
    let found = records(&out);
    assert!(found.len() == 1 && found[0].contains("bm Bxf7+; dm 2;"), "{found:?}");

    let second = run(&command);
    assert!(second.status == 1 && second.stderr.contains("never overwritten"), "{second:?}");
    assert_eq!(records(&out), found);
}

#[test]
fn the_engines_own_games_give_positions_that_solve() {
    let folder = tempfile::tempdir().unwrap();
    stdout(&["corpus", "--out", text(folder.path()), "--games", "4"]);
    let all = folder.path().join("all.epd");
    std::fs::write(&all, records(folder.path()).join("\n")).unwrap();
    let lines = stdout(&["solve", text(&all), "--exact", "--json"]);
    assert!(lines.lines().count() > 1 && lines.lines().all(|it| it.contains("\"solved\":true")));
}

#[test]
fn adoption_keeps_only_the_answers_that_are_proved_in_three_plies_or_more() {
    let folder = tempfile::tempdir().unwrap();
    let (suite, out) = (folder.path().join("suite.epd"), folder.path().join("out"));
    let lines = [
        "r3k3/6pp/8/3N4/8/8/6PP/4K3 w - - bm Nc7+; id fork",
        "r3k3/6pp/8/3N4/8/8/6PP/4K3 w - - bm Nf6+; id wrong",
        "7k/8/5K2/8/8/8/8/R7 w - - dm 2; id rook",
        "6k1/5ppp/8/8/8/8/8/R3K3 w - - dm 1; id short",
        "6k1/5ppp/8/8/8/8/8/1N2K3 w - - dm 2; id false",
    ];
    std::fs::write(&suite, lines.join("\n")).unwrap();
    let summary = stdout(&["corpus", "--adopt", text(&suite), "--out", text(&out)]);
    assert!(summary.contains("Froze 2 positions from 5 records"), "{summary}");
    let found = records(&out).concat();
    assert!(found.contains("acd 3; id \"fork\"") && found.contains("dm 2; id \"rook\""), "{found}");
}

#[test]
fn a_draft_from_other_settings_is_refused_and_kept() {
    let folder = tempfile::tempdir().unwrap();
    let draft = folder.path().join("draft.epd");
    std::fs::write(&draft, "# something else\n").unwrap();
    let refused = run(&["corpus", "--out", text(folder.path()), "--games", "1"]);
    assert!(refused.status == 1 && refused.stderr.contains("draft.epd"), "{refused:?}");
    assert_eq!(std::fs::read_to_string(draft).unwrap(), "# something else\n");
}

#[test]
fn a_corpus_of_version_1_opens_whole() {
    let lines = stdout(&["solve", "tests/samples/corpus-v1.epd", "--exact", "--json"]);
    assert_eq!(lines.matches("\"solved\":true").count(), 2, "{lines}");
}
