//! Test suites: EPD and Lichess puzzle CSV, read as a stream. The contents tell the two apart.

mod epd;
mod puzzle;
mod record;
#[cfg(test)]
mod tests;
mod tokens;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub use record::Record;

use super::text::{Lines, TextError};
use crate::chess::{FenError, MoveError, ParsedFen};

/// Why a suite cannot be read any further.
#[derive(Debug, thiserror::Error)]
pub enum SuiteError {
    #[error("cannot read {name}: {cause}")]
    Unreadable { name: String, cause: io::Error },
    #[error("{name} has no usable record")]
    NothingUsable { name: String },
}

/// Why one record cannot be used.
#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error("this is neither an EPD record nor a puzzle row")]
    NoPosition,
    #[error(transparent)]
    Fen(#[from] FenError),
    #[error("{0}: {1}")]
    Move(&'static str, MoveError),
    #[error("{0} needs {1}, but has {2:?}")]
    Operand(&'static str, &'static str, String),
    #[error("the row has no {0} column")]
    MissingColumn(&'static str),
    #[error("a puzzle needs the opponent's move and the answer to it")]
    ShortPuzzle,
}

/// Where a record stands. It displays as `FILE:LINE`.
#[derive(Clone, Copy)]
struct Place<'a> {
    name: &'a str,
    line: u64,
}

impl std::fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}:{}", self.name, self.line)
    }
}

impl Place<'_> {
    /// A record of this position that is named after the place, with no answer yet.
    fn record(self, fen: &str) -> Result<Record, FenError> {
        let ParsedFen { position, notes } = ParsedFen::new(fen, None)?;
        for note in notes {
            log::warn!("{self}: {note}");
        }
        Ok(Record::new(self.to_string(), position))
    }
}

/// The usable records of a file, with or without an answer.
///
/// Any other record is logged with its place and cause, counted, and passed over.
pub struct Suite<'a> {
    name: String,
    /// None after the end or an error.
    lines: Option<Lines<'a>>,
    table: puzzle::Table,
    usable: u64,
    invalid: u64,
}

impl<'a> Suite<'a> {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: &Path) -> Result<Self, SuiteError> {
        if path == Path::new("-") {
            return Self::new("stdin", io::stdin());
        }
        let name = path.display().to_string();
        match File::open(path) {
            Ok(file) => Self::new(&name, file),
            Err(cause) => Err(SuiteError::Unreadable { name, cause }),
        }
    }

    /// `name` stands for the source in messages and in the ids of records that have none.
    pub fn new(name: &str, source: impl Read + 'a) -> Result<Self, SuiteError> {
        let name = name.to_owned();
        match Lines::new(source) {
            Ok(lines) => {
                let table = puzzle::Table::default();
                Ok(Self { name, lines: Some(lines), table, usable: 0, invalid: 0 })
            }
            Err(cause) => Err(SuiteError::Unreadable { name, cause }),
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// How many records have been passed over so far.
    pub fn invalid(&self) -> u64 {
        self.invalid
    }

    /// The next record that `admit` takes. One that it refuses is invalid, for the cause it gives.
    pub fn next_admitted<T>(
        &mut self,
        admit: impl Fn(Record) -> Result<T, String>,
    ) -> Result<Option<T>, SuiteError> {
        let Some(mut lines) = self.lines.take() else { return Ok(None) };
        while let Some(line) = lines.next() {
            let (number, outcome) = match line {
                Ok(line) => match self.read(line.number, line.text.trim()) {
                    Ok(None) => continue,
                    Ok(Some(record)) => (line.number, admit(record)),
                    Err(fault) => (line.number, Err(fault.to_string())),
                },
                Err(error @ TextError::TooLong { line }) => (line, Err(error.to_string())),
                Err(TextError::Io(cause)) => {
                    return Err(SuiteError::Unreadable { name: self.name.clone(), cause });
                }
            };
            match outcome {
                Ok(admitted) => {
                    self.usable += 1;
                    self.lines = Some(lines);
                    return Ok(Some(admitted));
                }
                Err(cause) => {
                    self.invalid += 1;
                    log::warn!("{}: {cause}", Place { name: &self.name, line: number });
                }
            }
        }
        if self.usable == 0 {
            return Err(SuiteError::NothingUsable { name: self.name.clone() });
        }
        Ok(None)
    }

    /// The record on a line, or None for a line that is not meant to hold one.
    fn read(&mut self, line: u64, text: &str) -> Result<Option<Record>, Fault> {
        let place = Place { name: &self.name, line };
        if text.is_empty() || text.starts_with('#') {
            Ok(None)
        } else if epd::starts_with_board(text) && !self.table.starts_with_fen() {
            epd::read(text, place).map(Some)
        } else {
            self.table.read(text, place)
        }
    }
}

impl Iterator for Suite<'_> {
    type Item = Result<Record, SuiteError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_admitted(Ok).transpose()
    }
}
