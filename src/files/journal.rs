//! A file that grows by whole entries, so that whatever stops a run, what it finished is kept.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::guard::{self, Replaces};
use crate::interrupt::Cleanup;

pub struct Journal {
    file: File,
    is_device: bool,
    /// The file that opening made, until the run has started on it.
    created: Option<(PathBuf, Cleanup)>,
}

impl Journal {
    /// Locks the file and leaves its contents as they are.
    pub fn open(path: &Path, replaces: Replaces) -> io::Result<Self> {
        replaces.check(path)?;
        let is_new = path.symlink_metadata().is_err();
        let is_device = path.metadata().is_ok_and(|existing| !existing.is_file());
        let file =
            File::options().read(!is_device).write(true).create(true).truncate(false).open(path)?;
        if !is_device {
            guard::lock(&file)?;
        }
        let doomed = path.to_owned();
        let remove = move || drop(std::fs::remove_file(doomed));
        let created = is_new.then(|| (path.into(), Cleanup::at_exit(remove)));
        Ok(Self { file, is_device, created })
    }

    /// What an earlier run left.
    pub fn contents(&mut self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        if !self.is_device {
            self.file.read_to_end(&mut bytes)?;
        }
        Ok(bytes)
    }

    /// Starts the run, after the first `length` bytes.
    pub fn keep(&mut self, length: usize) -> io::Result<()> {
        self.created = None;
        if !self.is_device {
            self.file.set_len(length as u64)?;
            self.file.seek(SeekFrom::End(0))?;
        }
        Ok(())
    }

    /// Adds all of `entry`, or none of it. It is one write, so that an interrupt cannot part it.
    pub fn append(&self, entry: &str) -> io::Result<()> {
        let length = self.file.metadata()?.len();
        // A pipe cannot be cut back, and the first error is the one to report.
        (&self.file).write_all(entry.as_bytes()).inspect_err(|_| drop(self.file.set_len(length)))
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        if let Some((path, _)) = &self.created {
            // An empty file that stays behind does no harm.
            let _ = std::fs::remove_file(path);
        }
    }
}
