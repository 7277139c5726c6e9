//! EPD, puzzle CSV and PGN.

use std::io::Read;

use crate::formats::pgn::Games;
use crate::formats::suite::{Record, Suite};

pub fn suite(input: &[u8]) {
    read_suite(input);
}

/// The header that most rows need is put first, and any in the input replaces it.
pub fn puzzles(input: &[u8]) {
    read_suite(b"PuzzleId,FEN,Moves\n".chain(input));
    read_suite(input);
}

fn read_suite(input: impl Read) {
    for record in Suite::new("input", input).flatten() {
        let line = record.to_string();
        let again: Vec<_> = Suite::new("line", line.as_bytes()).flatten().collect();
        assert_eq!(again.iter().map(Record::to_string).collect::<Vec<_>>(), [line]);
        assert_eq!((&again[0].bm, &again[0].am), (&record.bm, &record.am));
    }
}

pub fn games(input: &[u8]) {
    main_lines(input);
    let read =
        |bytes: &[u8]| -> Vec<_> { Games::new(bytes).flatten().map(|raw| raw.tree()).collect() };
    for (mut tree, _) in read(input).into_iter().flatten() {
        tree.tags.push("Round", "1");
        let text = tree.to_string();
        let [Ok((again, _))] = &read(text.as_bytes())[..] else { panic!("{text}") };
        assert_eq!(again.nodes().len(), tree.nodes().len(), "{text}");
    }
}

fn main_lines(input: &[u8]) {
    let read = |bytes| Games::new(bytes).flatten().map(|raw| raw.replay());
    let mut records: Vec<_> = read(input).flatten().collect();
    // A bare result is no game, so one without moves needs a tag.
    for record in &mut records {
        record.tags.push("Round", "1");
    }
    let text: String = records.iter().map(ToString::to_string).collect();
    let again: Result<Vec<_>, _> = read(text.as_bytes()).collect();
    let again = again.unwrap_or_else(|fault| panic!("{fault} in {text}"));
    assert_eq!(again.len(), records.len(), "{text}");
    for (again, record) in again.iter().zip(&records) {
        assert_eq!(again.game.moves(), record.game.moves(), "{text}");
        assert_eq!(again.game.position().key(), record.game.position().key(), "{text}");
    }
}
