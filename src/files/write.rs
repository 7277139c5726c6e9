//! Writing files so that a failure leaves either the old contents or the new.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// Replaces `path` with what `write` produces, once all of it is on disk.
pub fn write_whole<T, E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<T, E>,
) -> Result<T, E> {
    // Following a link keeps it a link, and a device or pipe must not be replaced by a file.
    let path = path.canonicalize().unwrap_or_else(|_| path.into());
    if path.metadata().is_ok_and(|existing| !existing.is_file()) {
        return write_buffered(&File::create(&path)?, write);
    }
    let folder = path.parent().unwrap_or(Path::new("."));
    // Created like any other file, so that it gets the usual permissions.
    let draft = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
    let value = write_buffered(draft.as_file(), write)?;
    draft.as_file().sync_all()?;
    draft.persist(&path).map_err(|failure| failure.error)?;
    Ok(value)
}

/// Adds all of `entry` to the end of `file`, or none of it. It is one write, so that an interrupt
/// cannot part it.
pub fn append_whole(mut file: &File, entry: &str) -> io::Result<()> {
    let length = file.metadata()?.len();
    // A pipe cannot be cut back, and the first error is the one to report.
    file.write_all(entry.as_bytes()).inspect_err(|_| drop(file.set_len(length)))
}

fn write_buffered<T, E: From<io::Error>>(
    file: &File,
    write: impl FnOnce(&mut dyn Write) -> Result<T, E>,
) -> Result<T, E> {
    let mut buffer = BufWriter::new(file);
    let value = write(&mut buffer)?;
    buffer.flush()?;
    Ok(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("result");
        write_whole(&path, |file| file.write_all(b"old")).unwrap();
        let failed: io::Result<()> = write_whole(&path, |file| {
            file.write_all(b"half")?;
            Err(io::Error::other("disk full"))
        });
        assert!(failed.is_err());
        assert_eq!(std::fs::read(&path).unwrap(), b"old");
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
