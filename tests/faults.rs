//! A full disk, a closed pipe, Ctrl-C and endless input, as a Unix shell brings them about.

#![cfg(unix)]

mod common;

use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::time::Duration;

use common::{BINARY, run};

const MATCH: &str = "match standard forcing --nodes 50 --games 100000 --pgn games.pgn \
    --save-openings openings.epd --json";
const EXPERIMENT: &str = "experiment --quick --no-play --ordering forcing,standard --out .";

/// Runs in `folder`, where a write past so many `blocks` of a file stores what fits and then fails.
fn on_full_disk(folder: &Path, blocks: u32, arguments: &str) -> Output {
    let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {arguments}");
    let output = Command::new("sh").args(["-c", &script, BINARY]).current_dir(folder).output();
    let output = output.unwrap();
    assert_eq!(output.status.code(), Some(1), "{output:?}");
    output
}

fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(BINARY);
    command.args(arguments.split_whitespace()).current_dir(folder).stdout(Stdio::null());
    command
}

fn text(folder: &Path, name: &str) -> String {
    std::fs::read_to_string(folder.join(name)).unwrap_or_default()
}

fn assert_whole_games(folder: &Path) {
    let pgn = text(folder, "games.pgn");
    let results = ["1-0", "0-1", "1/2-1/2"];
    let ends = pgn.split_whitespace().filter(|word| results.contains(word)).count();
    assert!(ends > 1 && ends == pgn.matches("[Event ").count() && pgn.ends_with("\n\n"), "{pgn}");
    assert!(text(folder, "openings.epd").ends_with('\n'));
}

#[test]
fn a_match_on_a_full_disk_keeps_whole_games_and_gives_its_result() {
    let folder = tempfile::tempdir().unwrap();
    let output = on_full_disk(folder.path(), 100, MATCH);
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write games.pgn"));
    let result: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(result["games"].as_u64() > Some(1));
    assert_whole_games(folder.path());
}

#[test]
fn an_interrupted_match_keeps_whole_games_and_their_openings() {
    let folder = tempfile::tempdir().unwrap();
    let mut child = command(folder.path(), MATCH).spawn().unwrap();
    while text(folder.path(), "openings.epd").lines().count() < 3 {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(5));
    }
    // A background job ignores the interrupt itself, and the program handles neither signal.
    Command::new("sh").args(["-c", &format!("kill -TERM {}", child.id())]).status().unwrap();
    assert!(!child.wait().unwrap().success());
    assert_whole_games(folder.path());
}

#[test]
fn an_experiment_on_a_full_disk_keeps_whole_rows_and_goes_on_from_them() {
    let folder = tempfile::tempdir().unwrap();
    on_full_disk(folder.path(), 20, EXPERIMENT);
    let rows = text(folder.path(), "rows.jsonl");
    assert!(rows.lines().count() > 2 && rows.ends_with('\n'), "{rows}");
    assert!(command(folder.path(), EXPERIMENT).status().unwrap().success());
    assert!(text(folder.path(), "rows.jsonl").starts_with(&rows));
}

#[test]
fn a_file_that_does_not_fit_leaves_the_old_one_and_nothing_else() {
    for arguments in ["prove startpos --depth 4 --certificate kept", "field --svg kept"] {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("kept"), "old").unwrap();
        let output = on_full_disk(folder.path(), 1, arguments);
        assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write kept"));
        assert_eq!(text(folder.path(), "kept"), "old");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}

#[test]
fn a_closed_pipe_costs_no_file() {
    for (arguments, name) in [
        (EXPERIMENT, "report.html"),
        ("prove startpos --depth 2 --certificate start.proof", "start.proof"),
        ("match standard forcing --nodes 50 --games 2 --pgn games.pgn", "games.pgn"),
    ] {
        let (folder, (reader, writer)) = (tempfile::tempdir().unwrap(), std::io::pipe().unwrap());
        drop(reader);
        let mut command = command(folder.path(), arguments);
        let status = command.stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
        assert!(status.success() && !text(folder.path(), name).is_empty(), "{arguments}");
    }
}

#[test]
fn an_endless_file_is_refused_by_every_command_that_reads_one() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().to_str().unwrap();
    for (arguments, cause) in [
        (&["solve"][..], "no end within 64 MiB"),
        (&["experiment", "--out", out], "no end within 64 MiB"),
        (&["corpus", "--out", out], "no end within 64 MiB"),
        (&["corpus", "--out", out, "--adopt"], "no end within 64 MiB"),
        (&["match", "c5", "c5", "--nodes", "1", "--openings"], "limit for a file is 512 MiB"),
        (&["serve", "--port", "0"], "limit for a file is 64 MiB"),
        (&["verify"], "neither a certificate nor a field report"),
    ] {
        let refused = run(&[arguments, &["/dev/zero"]].concat());
        assert_eq!(refused.status, 1, "{arguments:?}");
        assert!(
            refused.stderr.contains("/dev/zero") && refused.stderr.contains(cause),
            "{refused:?}"
        );
    }
}
