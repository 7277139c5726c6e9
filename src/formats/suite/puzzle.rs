//! Rows of the Lichess puzzle table, with or without its header.
//!
//! A row's FEN is the position before the opponent's move, which is the first of its moves.

use std::io::{Cursor, SeekFrom};

use csv::StringRecord;

use super::epd::starts_with_board;
use super::{Fault, Place, Record};

/// Spreadsheets save with any of these.
const DELIMITERS: [u8; 4] = *b",;\t|";

#[derive(Clone, Copy)]
struct Columns {
    id: Option<usize>,
    fen: usize,
    moves: usize,
}

impl Columns {
    fn named_by(header: &StringRecord) -> Option<Self> {
        let find = |names: &[&str]| {
            let name = |field: &str| field.replace([' ', '_'], "").to_lowercase();
            names.iter().find_map(|&wanted| header.iter().position(|field| name(field) == wanted))
        };
        Some(Self { id: find(&["puzzleid", "id"]), fen: find(&["fen"])?, moves: find(&["moves"])? })
    }

    /// The FEN stands between the id and the moves, whatever index column leads.
    fn around_fen(row: &StringRecord) -> Option<Self> {
        let fen = row.iter().position(starts_with_board)?;
        Some(Self { id: Some(fen.checked_sub(1)?), fen, moves: fen + 1 })
    }
}

type Reader = csv::Reader<Cursor<Vec<u8>>>;

fn reader(delimiter: u8) -> Reader {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
    builder.from_reader(Cursor::default())
}

#[derive(Default)]
pub struct Table {
    /// For each delimiter that has been met. Building one costs more than reading a row.
    readers: [Option<Reader>; DELIMITERS.len()],
    header: Option<Columns>,
}

impl Table {
    /// Whether the header says that rows begin as EPD lines do.
    pub fn starts_with_fen(&self) -> bool {
        self.header.is_some_and(|columns| columns.fen == 0)
    }

    /// The puzzle on a line, or None for a header or an empty row.
    pub fn read(&mut self, text: &str, place: Place) -> Result<Option<Record>, Fault> {
        let row = self.split(text).ok_or(Fault::NoPosition)?;
        if row.iter().all(str::is_empty) || text.starts_with("sep=") {
            return Ok(None);
        }
        let guessed = Columns::around_fen(&row);
        if guessed.is_none()
            && let Some(header) = Columns::named_by(&row)
        {
            self.header = Some(header);
            return Ok(None);
        }
        // Some programs write an index column and give it no place in the header.
        let fits = |columns: &Columns| row.get(columns.fen).is_some_and(starts_with_board);
        let columns = self.header.filter(fits).or(guessed).or(self.header);
        puzzle(&row, columns.ok_or(Fault::NoPosition)?, place).map(Some)
    }

    /// Splits a line at the delimiter that comes first in it.
    fn split(&mut self, text: &str) -> Option<StringRecord> {
        let used = text.bytes().find_map(|byte| DELIMITERS.iter().position(|&mark| mark == byte));
        let used = used.unwrap_or(0);
        let reader = self.readers[used].get_or_insert_with(|| reader(DELIMITERS[used]));
        *reader.get_mut() = Cursor::new(text.into());
        reader.seek_raw(SeekFrom::Start(0), csv::Position::new()).ok()?;
        reader.records().next()?.ok()
    }
}

fn puzzle(row: &StringRecord, columns: Columns, place: Place) -> Result<Record, Fault> {
    let mut record = place.record(row.get(columns.fen).ok_or(Fault::MissingColumn("FEN"))?)?;
    let texts = row.get(columns.moves).ok_or(Fault::MissingColumn("Moves"))?;
    let mut end = record.position.clone();
    let mut moves = Vec::new();
    for text in texts.split_whitespace() {
        let mv = end.parse_move(text).map_err(|error| Fault::Move("Moves", error))?;
        end = end.after(mv);
        moves.push(mv);
    }
    let [opponents, answer, ..] = moves[..] else { return Err(Fault::ShortPuzzle) };
    record.position = record.position.after(opponents);
    record.bm = vec![answer];
    if end.is_checkmate() && end.turn() != record.position.turn() {
        record.dm = Some(moves.len() as u32 / 2);
    }
    if let Some(id) = columns.id.and_then(|column| row.get(column)).filter(|id| !id.is_empty()) {
        record.id = id.into();
    }
    Ok(record)
}
