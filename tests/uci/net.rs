//! The option `EvalFile`.

use std::fs;
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::session::{MIDDLEGAME, Session};

const BUILT_IN: &[u8] = include_bytes!("../../src/eval/net.bin");

fn load(engine: &mut Session, path: &Path) -> String {
    engine.ask(format!("setoption name EvalFile value {}", path.display())).join("\n")
}

/// The static score, and that of a search that could draw on the table.
fn scores(engine: &mut Session) -> (String, String) {
    (engine.ask("eval").join("\n"), engine.go("depth 3").last.score)
}

#[test]
fn another_net_is_loaded_and_a_bad_file_leaves_it_in_place() {
    let folder = tempfile::Builder::new().prefix("two  spaces").tempdir().unwrap();
    let file = |name: &str, bytes: &[u8]| {
        fs::write(folder.path().join(name), bytes).unwrap();
        folder.path().join(name)
    };
    let mut blank = BUILT_IN[..BUILT_IN.len() - 32].to_vec();
    let header = blank.iter().position(|&byte| byte == b'\n').unwrap();
    blank[header + 1..].fill(0);
    blank.extend(Sha256::digest(&blank));

    let mut engine = Session::new();
    let built_in = scores(engine.position(MIDDLEGAME, ""));
    assert_eq!(load(&mut engine, &file("blank", &blank)), "");
    let level = scores(&mut engine);
    assert!(level.0.contains("+0.00\n") && level.1 == "cp 0" && level != built_in, "{level:?}");

    for (path, cause) in [
        (file("cut", &BUILT_IN[..100_000]), "cut off after 100000 of"),
        (file("text", b"1. e4 e5"), "not a Tension net"),
        (folder.path().into(), "not a Tension net"),
        (folder.path().join("absent"), "absent"),
    ] {
        let note = load(&mut engine, &path);
        assert!(note.starts_with("info string error: EvalFile") && note.contains(cause), "{note}");
        assert_eq!(scores(&mut engine), level);
    }
    assert_eq!(scores(engine.set("EvalFile", "<empty>")), built_in);
}

#[test]
fn the_console_and_the_search_show_scores_on_one_normalised_scale() {
    let mut engine = Session::new();
    // White is a pawn up, and has nothing to capture.
    let (text, _) = scores(engine.position("4k3/ppp5/8/8/8/8/PPPP4/4K3 w - -", ""));
    let numbers: Vec<f64> = text.split_whitespace().filter_map(|it| it.parse().ok()).collect();
    let [pawns, own] = numbers[..] else { panic!("{text}") };
    assert!(own > 50.0 && 100.0 * pawns < 0.7 * own, "{text}");
    // Without an iteration, the search reports the static score.
    let searched = engine.send("go nodes 0").until("bestmove").join("\n");
    assert!(searched.contains(&format!("score cp {} ", (100.0 * pawns).round())), "{searched}");
}
