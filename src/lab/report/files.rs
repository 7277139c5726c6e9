//! The files of a report, which are claimed before the work and written after it.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::files::{Output, Replaces, check_distinct};

type Writer<R> = fn(&R, &mut dyn Write) -> io::Result<()>;

/// A file's name, what it has near its start, and its writer.
pub type ReportFile<R> = (&'static str, &'static str, Writer<R>);

#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {}", .0.display(), .1)]
pub struct WriteError(PathBuf, io::Error);

pub struct ReportFiles<R>(Vec<(PathBuf, Output, Writer<R>)>);

impl<R> ReportFiles<R> {
    pub fn claim(
        folder: &Path,
        files: &[ReportFile<R>],
        inputs: &[impl AsRef<Path>],
    ) -> Result<Self, WriteError> {
        let claim = |&(name, mark, write): &ReportFile<R>| {
            let path = folder.join(name);
            let output = check_distinct(&path, inputs)
                .and_then(|()| Output::claim(&path, Replaces::Marked(mark)))
                .map_err(|cause| WriteError(path.clone(), cause))?;
            Ok((path, output, write))
        };
        files.iter().map(claim).collect::<Result<_, _>>().map(Self)
    }

    /// Writes every file, and gives their paths.
    pub fn write(self, report: &R) -> Result<Vec<PathBuf>, WriteError> {
        let write_file = |(path, output, write): (PathBuf, Output, Writer<R>)| {
            let written = output.write(|file| write(report, file));
            written.map_err(|cause| WriteError(path.clone(), cause)).map(|()| path)
        };
        self.0.into_iter().map(write_file).collect()
    }
}

pub fn write_json(report: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, report)?;
    writeln!(out)
}
