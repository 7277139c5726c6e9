//! The independent checker of certificates and field reports.
//!
//! It has its own board, move generator and FEN reader, and uses nothing else in this crate nor
//! cozy-chess, so that one mistake cannot both make a false claim and pass it.

mod board;
mod certificate;
mod fen;
mod field;
mod geometry;
mod mate;
mod moves;
#[cfg(test)]
mod tests;
mod tree;
mod words;

use std::io::{self, BufReader, Read};

pub use certificate::{Proved, check_certificate};
pub use field::Audited;

/// Why a file was refused. It displays the place and the cause.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("{place}: {cause}")]
    Unsound { place: String, cause: String },
    #[error(transparent)]
    Unreadable(#[from] io::Error),
}

impl Refusal {
    #[cold]
    fn new(place: impl Into<String>, cause: impl Into<String>) -> Self {
        Self::Unsound { place: place.into(), cause: cause.into() }
    }
}

/// What a file has been shown to establish.
#[derive(Debug)]
pub enum Verified {
    Certificate(Proved),
    FieldReports(Vec<Audited>),
}

/// Checks a certificate, or one or more field reports, telling them apart by how they begin.
pub fn verify(mut input: impl Read) -> Result<Verified, Refusal> {
    const SNIFFED_BYTES: u64 = 256;
    let mut start = Vec::new();
    input.by_ref().take(SNIFFED_BYTES).read_to_end(&mut start)?;
    let is_json = encoding_rs::UTF_8.decode(&start).0.trim_start().starts_with('{');
    let whole = BufReader::new(start.as_slice().chain(input));
    if is_json {
        field::audit_reports(whole).map(Verified::FieldReports)
    } else {
        check_certificate(whole).map(Verified::Certificate)
    }
}
