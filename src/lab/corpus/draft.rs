//! The journal of a corpus that is being mined.
//!
//! It is EPD. The first line names all that decides the corpus, and each batch of records ends in a
//! comment that says how far the games have been read. An older draft has only the first line to say so.

use std::path::{Path, PathBuf};

use super::{CorpusError, store};
use crate::files::{Journal, Replaces};
use crate::formats::suite::{Record, Suite};

const NAME: &str = "draft.epd";
const PROGRESS: &str = "games examined: ";

/// How many games have been examined, and their digest, which an older draft may lack.
#[derive(Default)]
pub struct Progress {
    pub games: usize,
    pub digest: Option<String>,
}

pub struct Draft {
    path: PathBuf,
    journal: Journal,
    /// Until the first batch: the bytes to keep, and what to write after them.
    start: Option<(usize, String)>,
}

impl Draft {
    /// Gives what a run by the same `recipe` has left in `folder`, and changes nothing yet.
    pub fn open(folder: &Path, recipe: &str) -> Result<(Self, Progress, Vec<Record>), CorpusError> {
        let path = folder.join(NAME);
        let failed = |cause| CorpusError::File(path.clone(), cause);
        let mut journal = Journal::open(&path, Replaces::Anything).map_err(failed)?;
        let contents = journal.contents().map_err(failed)?;
        let heading = format!("{}; draft of {recipe}; {PROGRESS}", store::HEADER);
        let fresh = format!("{heading}0\n");
        let text = String::from_utf8_lossy(&contents);
        let found = read(if text.is_empty() { &fresh } else { &text }, &heading);
        let (progress, records, length) =
            found.ok_or_else(|| CorpusError::ForeignDraft(path.clone()))?;
        let start = match progress.line() {
            line if text.is_empty() => (0, fresh + &line),
            line => (length, line),
        };
        Ok((Self { path, journal, start: Some(start) }, progress, records))
    }

    pub fn refusal(&self) -> CorpusError {
        CorpusError::ForeignDraft(self.path.clone())
    }

    pub fn add(&mut self, records: &[Record], progress: &Progress) -> Result<(), CorpusError> {
        let failed = |cause| CorpusError::File(self.path.clone(), cause);
        if let Some((length, text)) = self.start.take() {
            self.journal.keep(length).and_then(|()| self.journal.append(&text)).map_err(failed)?;
        }
        let lines = records.iter().map(|record| record.to_string() + "\n");
        self.journal.append(&lines.chain([progress.line()]).collect::<String>()).map_err(failed)
    }

    /// Call once the records are safely frozen.
    pub fn discard(self) {
        // A draft that stays behind does no harm.
        let _ = std::fs::remove_file(&self.path);
    }
}

impl Progress {
    fn line(&self) -> String {
        format!("# {PROGRESS}{} {}\n", self.games, self.digest.as_deref().unwrap_or_default())
    }
}

/// The whole batches, and the length of the text up to their end.
fn read(text: &str, heading: &str) -> Option<(Progress, Vec<Record>, usize)> {
    let (mut progress, _) = text.strip_prefix(heading)?.split_once('\n')?;
    let (mut offset, mut length) = (0, text.len());
    for line in text.split_inclusive('\n').filter(|line| line.ends_with('\n')) {
        offset += line.len();
        if let Some(later) = line.strip_prefix("# ").and_then(|rest| rest.strip_prefix(PROGRESS)) {
            (progress, length) = (later, offset);
        }
    }
    let mut words = progress.split_whitespace();
    let progress =
        Progress { games: words.next()?.parse().ok()?, digest: words.next().map(String::from) };
    let whole = &text[..length];
    let records: Vec<_> = Suite::new(NAME, whole.as_bytes()).flatten().collect();
    let lines = whole.lines().filter(|line| !line.starts_with('#'));
    (records.len() == lines.count()).then_some((progress, records, length))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_older_draft_goes_on_and_a_batch_that_was_cut_off_is_dropped() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(NAME);
        let record = "7k/8/5K2/8/8/8/8/R7 w - - dm 2; id \"a\";\n";
        let older =
            format!("# tension corpus, version 1; draft of r; games examined: 32\n{record}");
        std::fs::write(&path, older).unwrap();
        let (mut draft, progress, records) = Draft::open(folder.path(), "r").unwrap();
        assert_eq!((progress.games, progress.digest, records.len()), (32, None, 1));
        draft.add(&records, &Progress { games: 64, digest: Some("ab".into()) }).unwrap();
        drop(draft);

        let whole = std::fs::read_to_string(&path).unwrap();
        for (cut, expected) in [(0, (64, 2)), (1, (32, 1)), (40, (32, 1))] {
            std::fs::write(&path, &whole[..whole.len() - cut]).unwrap();
            let (_, progress, records) = Draft::open(folder.path(), "r").unwrap();
            assert_eq!((progress.games, records.len()), expected);
        }
        assert!(Draft::open(folder.path(), "another").is_err());
    }
}
