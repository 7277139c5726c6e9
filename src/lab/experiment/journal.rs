//! The rows of a run, kept on disk as they finish so that an interrupted run can resume.
//!
//! The file is JSON lines: a heading that says what is being measured, then the rows in order.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::cases::Case;
use super::plan::Plan;
use super::row::Row;
use crate::files::{self, Replaces};

const FORMAT: &str = "tension-experiment-rows";
const VERSION: u32 = 1;

/// Rows may be pooled only if all of this is the same.
#[derive(Clone, Debug, Serialize)]
pub struct Fingerprint {
    /// A digest of the positions and their answers.
    pub positions: String,
    pub settings: Plan,
    /// The version, and a digest of the program.
    pub engine: String,
}

impl Fingerprint {
    pub fn new(cases: &[Case], settings: Plan) -> Self {
        let mut positions = Sha256::new();
        for Case { record, category, split, draw, .. } in cases {
            positions.update(format!("{record} {category} {split} {draw}\n"));
        }
        // A changed ordering seldom comes with a changed version number.
        let program = std::env::current_exe().and_then(std::fs::read);
        let build = program.map_or("unknown".into(), |bytes| short(&Sha256::digest(bytes)));
        let engine = format!("{} build {build}", env!("CARGO_PKG_VERSION"));
        Self { positions: short(&positions.finalize()), settings, engine }
    }
}

fn short(digest: &[u8]) -> String {
    hex::encode(&digest[..8])
}

#[derive(Debug, thiserror::Error)]
pub enum JournalError {
    #[error("cannot use {}: {}", .0.display(), .1)]
    Io(PathBuf, io::Error),
    #[error("another experiment is writing to {}", .0.display())]
    Busy(PathBuf),
    #[error("{} is not a file of experiment rows; move it, or give another folder with --out", .0.display())]
    NotRows(PathBuf),
    #[error("{} {}; give --restart to discard it, or another folder with --out", .0.display(), .1)]
    Foreign(PathBuf, String),
}

pub struct Journal {
    path: PathBuf,
    file: files::Journal,
}

impl Journal {
    /// Opens or creates the journal, and gives the rows that it holds.
    pub fn open(
        path: &Path,
        fingerprint: &Fingerprint,
        cases: &[Case],
        restart: bool,
    ) -> Result<(Self, Vec<Row>), JournalError> {
        let failed = |error| JournalError::Io(path.into(), error);
        let file =
            files::Journal::open(path, Replaces::Marked(FORMAT)).map_err(|error| {
                match error.kind() {
                    ErrorKind::ResourceBusy => JournalError::Busy(path.into()),
                    ErrorKind::AlreadyExists => JournalError::NotRows(path.into()),
                    _ => failed(error),
                }
            })?;
        let mut journal = Self { path: path.into(), file };
        let mut heading = serde_json::json!(fingerprint);
        (heading["format"], heading["version"]) = (FORMAT.into(), VERSION.into());
        let fits = |index: usize, row: &Row| {
            let orderings = row.trials.iter().map(|trial| &trial.ordering);
            cases.get(index).is_some_and(|case| case.record.id == row.id)
                && orderings.eq(&fingerprint.settings.orderings)
        };
        let (rows, length) =
            if restart { (Vec::new(), 0) } else { journal.read(&heading, fits)? };
        journal.file.keep(length).map_err(failed)?;
        if length == 0 {
            journal.append(&heading)?;
        }
        Ok((journal, rows))
    }

    /// The whole rows, and the length of the file up to their end.
    fn read(
        &mut self,
        heading: &Value,
        fits: impl Fn(usize, &Row) -> bool,
    ) -> Result<(Vec<Row>, usize), JournalError> {
        let contents =
            self.file.contents().map_err(|it| JournalError::Io(self.path.clone(), it))?;
        let foreign = |cause: String| JournalError::Foreign(self.path.clone(), cause);

        let (mut rows, mut length) = (Vec::new(), 0);
        for (line, number) in contents.split_inclusive(|&byte| byte == b'\n').zip(1..) {
            if number == 1 {
                compare(&serde_json::from_slice(line).unwrap_or_default(), heading)
                    .map_err(foreign)?;
            }
            // A line that an interruption cut short is measured again.
            if !line.ends_with(b"\n") {
                break;
            }
            if number > 1 {
                let row = serde_json::from_slice(line).ok().filter(|row| fits(rows.len(), row));
                rows.push(row.ok_or_else(|| foreign(format!("is damaged at line {number}")))?);
            }
            length += line.len();
        }
        Ok((rows, length))
    }

    pub fn append(&self, entry: &impl Serialize) -> Result<(), JournalError> {
        let line = serde_json::to_string(entry).map_err(io::Error::from);
        line.and_then(|line| self.file.append(&(line + "\n")))
            .map_err(|error| JournalError::Io(self.path.clone(), error))
    }
}

fn compare(found: &Value, wanted: &Value) -> Result<(), String> {
    let differences = [
        ("version", "is in another version of its format"),
        ("settings", "holds a run with other settings"),
        ("positions", "holds a run on other positions"),
        ("engine", "holds a run by another build of the engine"),
    ];
    let difference = differences.into_iter().find(|(key, _)| found[key] != wanted[key]);
    difference.map_or(Ok(()), |(_, cause)| Err(cause.into()))
}
