//! Opening a user's file, and reading it into memory, which a wrong or endless one must not fill.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

#[cfg(feature = "formats")]
use super::unpack::unpacked;

#[cfg(not(feature = "formats"))]
#[expect(clippy::unnecessary_wraps, reason = "it stands in for the one that unpacks")]
fn unpacked(source: impl Read + Send + 'static) -> io::Result<Box<dyn Read + Send>> {
    Ok(Box::new(source))
}

/// The contents of a file, device or pipe, unpacked.
pub fn open(path: &Path) -> io::Result<Box<dyn Read + Send>> {
    unpacked(File::open(path)?)
}

/// The same, or standard input for `-`, with the name to call it by.
pub fn open_or_stdin(path: &Path) -> (String, io::Result<Box<dyn Read + Send>>) {
    if path == Path::new("-") {
        ("stdin".into(), unpacked(io::stdin()))
    } else {
        (path.display().to_string(), open(path))
    }
}

pub fn read_within(path: &Path, mebibytes: usize) -> io::Result<Vec<u8>> {
    unpack_within(File::open(path)?, mebibytes)
}

/// All of the contents, if unpacked they come to at most so many `mebibytes`.
pub fn unpack_within(source: impl Read + Send + 'static, mebibytes: usize) -> io::Result<Vec<u8>> {
    let (limit, mut bytes) = ((mebibytes as u64) << 20, Vec::new());
    if unpacked(source)?.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
        let cause = format!("the limit for a file is {mebibytes} MiB");
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
    }
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_read_up_to_the_limit_and_refused_past_it() {
        let file = tempfile::NamedTempFile::new().unwrap();
        file.as_file().set_len(1 << 20).unwrap();
        assert_eq!(read_within(file.path(), 1).unwrap().len(), 1 << 20);
        file.as_file().set_len((1 << 20) + 1).unwrap();
        let refusal = read_within(file.path(), 1).unwrap_err();
        assert_eq!(refusal.to_string(), "the limit for a file is 1 MiB");
    }
}
