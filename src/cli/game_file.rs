//! A file that a match or a tournament adds to as it goes, so that whatever stops it, the file holds
//! whole entries.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};

use crate::files::{Journal, Replaces, check_distinct};
use crate::lab::matches::{Earlier, Match, read_earlier};

/// What to do with a file that is already there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IfExists {
    Refuse,
    Overwrite,
    Resume,
}

impl IfExists {
    pub fn from_flags(overwrite: bool, resume: bool) -> Self {
        match (overwrite, resume) {
            (_, true) => Self::Resume,
            (true, _) => Self::Overwrite,
            _ => Self::Refuse,
        }
    }
}

pub struct GameFile {
    pub path: PathBuf,
    journal: Journal,
    resumes: bool,
    /// The bytes of an earlier run that are to stay.
    kept: usize,
    lacks_blank_line: bool,
}

impl GameFile {
    /// Claims the file, and does not change it.
    pub fn open(path: &Path, if_exists: IfExists, in_use: &[&Path]) -> anyhow::Result<Self> {
        let replaces =
            if if_exists == IfExists::Refuse { Replaces::Nothing } else { Replaces::Anything };
        let journal = check_distinct(path, in_use).and_then(|()| Journal::open(path, replaces));
        let journal = journal.map_err(|cause| match cause.kind() {
            ErrorKind::AlreadyExists => anyhow!(
                "{} exists; --overwrite replaces it, and --resume goes on with its games",
                path.display()
            ),
            _ => failure(path, &cause),
        })?;
        let resumes = if_exists == IfExists::Resume;
        Ok(Self { path: path.into(), journal, resumes, kept: 0, lacks_blank_line: false })
    }

    /// What an earlier run left, if that is being resumed.
    pub fn contents(&mut self) -> anyhow::Result<Vec<u8>> {
        let contents = if self.resumes { self.journal.contents() } else { Ok(Vec::new()) };
        contents.map_err(|cause| failure(&self.path, &cause))
    }

    /// The games that each of `contests` has in the file. They stay there.
    pub fn take_up(&mut self, contests: &[Match]) -> anyhow::Result<Vec<Earlier>> {
        let pgn = self.contents()?;
        let (earlier, length) = read_earlier(contests, &pgn)
            .with_context(|| format!("cannot resume {}", self.path.display()))?;
        self.kept = length;
        self.lacks_blank_line = length > 0 && !pgn[..length].ends_with(b"\n\n");
        Ok(earlier)
    }

    /// Drops all that has not been taken up.
    pub fn start(&mut self) -> anyhow::Result<()> {
        self.journal.keep(self.kept).map_err(|cause| failure(&self.path, &cause))?;
        if self.lacks_blank_line { self.add("\n\n") } else { Ok(()) }
    }

    pub fn add(&self, entry: &str) -> anyhow::Result<()> {
        self.journal.append(entry).map_err(|cause| failure(&self.path, &cause))
    }
}

/// The cause becomes text, or a closed pipe here would pass for the reader of stdout leaving.
fn failure(path: &Path, cause: &io::Error) -> anyhow::Error {
    anyhow!("cannot write {}: {cause}", path.display())
}
