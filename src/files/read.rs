//! Reading a file into memory, which a wrong or endless one must not fill.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// The bytes of a file, device or pipe that has at most so many `mebibytes`.
pub fn read_within(path: &Path, mebibytes: usize) -> io::Result<Vec<u8>> {
    let (file, limit, mut bytes) = (File::open(path)?, (mebibytes as u64) << 20, Vec::new());
    if file.metadata()?.len() > limit
        || file.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit
    {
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
