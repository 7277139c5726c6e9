//! A corpus on disk: one EPD file for each split, frozen by a file of checksums.

use std::fmt::Write;
use std::io;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::CorpusError;
use crate::files::{Output, Replaces};
use crate::formats::suite::Record;
use crate::lab::split::Split;

pub const HEADER: &str = "# tension corpus, version 1";
/// In the form that `sha256sum --check` reads.
pub const CHECKSUMS: &str = "SHA256SUMS";

pub fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

pub fn split_of(record: &Record) -> Option<Split> {
    record.comments[Record::SPLIT].as_ref()?.parse().ok()
}

/// `header` and the records, a line each.
fn epd<'a>(header: &str, records: impl IntoIterator<Item = &'a Record>) -> String {
    let lines = records.into_iter().map(Record::to_string);
    std::iter::once(header.to_owned()).chain(lines).map(|line| line + "\n").collect()
}

/// The claims on the files of a corpus that is not there yet.
pub struct Folder {
    path: PathBuf,
    splits: Vec<Output>,
    checksums: Output,
}

impl Folder {
    /// Makes the folder, and refuses one that holds any file of a corpus or is in use.
    pub fn claim(path: &Path) -> Result<Self, CorpusError> {
        std::fs::create_dir_all(path).map_err(|cause| CorpusError::File(path.into(), cause))?;
        let claim = |name: &str| {
            Output::claim(&path.join(name), Replaces::Nothing).map_err(|cause| match cause.kind() {
                io::ErrorKind::AlreadyExists => CorpusError::Frozen(path.join(name)),
                _ => CorpusError::File(path.join(name), cause),
            })
        };
        let splits = Split::ALL.iter().map(|split| claim(&format!("{split}.epd")));
        Ok(Self {
            path: path.into(),
            splits: splits.collect::<Result<_, _>>()?,
            checksums: claim(CHECKSUMS)?,
        })
    }

    /// Writes both splits by category, and last the checksums, whose presence says that the corpus is whole.
    pub fn freeze(self, records: &mut [Record]) -> Result<(), CorpusError> {
        records.sort_by_key(|record| {
            (record.comments[Record::CATEGORY].clone(), record.dm, record.acd)
        });
        let write = |output: Output, text: &str| {
            output
                .write(|file| file.write_all(text.as_bytes()))
                .map_err(|cause| CorpusError::File(self.path.clone(), cause))
        };
        let mut checksums = String::new();
        for (split, output) in Split::ALL.into_iter().zip(self.splits) {
            let text = epd(HEADER, records.iter().filter(|record| split_of(record) == Some(split)));
            write(output, &text)?;
            // Writing to a string cannot fail.
            let _ = writeln!(checksums, "{}  {split}.epd", sha256(text.as_bytes()));
        }
        write(self.checksums, &checksums)
    }
}
