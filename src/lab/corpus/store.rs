//! A corpus on disk: one EPD file for each split, frozen by a file of checksums.

use std::fmt::Write;
use std::io;
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::files::write_whole;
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
pub fn epd<'a>(header: &str, records: impl IntoIterator<Item = &'a Record>) -> String {
    let lines = records.into_iter().map(Record::to_string);
    std::iter::once(header.to_owned()).chain(lines).map(|line| line + "\n").collect()
}

/// Writes both splits, and last the checksums, whose presence says that the corpus is whole.
pub fn freeze(folder: &Path, records: &[Record]) -> io::Result<()> {
    let mut checksums = String::new();
    for split in Split::ALL {
        let name = format!("{split}.epd");
        let text = epd(HEADER, records.iter().filter(|record| split_of(record) == Some(split)));
        write_whole(&folder.join(&name), |file| file.write_all(text.as_bytes()))?;
        // Writing to a string cannot fail.
        let _ = writeln!(checksums, "{}  {name}", sha256(text.as_bytes()));
    }
    write_whole(&folder.join(CHECKSUMS), |file| file.write_all(checksums.as_bytes()))
}
