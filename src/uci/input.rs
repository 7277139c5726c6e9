//! The thread that reads stdin, so that commands arrive during a search.

use std::io::{self, BufRead, Read};
use std::time::Duration;

use crossbeam_channel::{Receiver, bounded};

/// Room for a game of 200,000 plies.
pub const MAX_LINE_BYTES: usize = 1 << 20;
/// How long limited work may go on after the input has ended.
pub const GRACE: Duration = Duration::from_mins(1);
/// A client that writes faster than the session answers is made to wait.
const QUEUED_LINES: usize = 16;

pub struct InputLine {
    pub text: String,
    /// Whether the line was too long, and `text` is only its start.
    pub truncated: bool,
}

/// The lines of stdin. The channel closes when stdin does.
pub fn read_stdin() -> io::Result<Receiver<InputLine>> {
    let (sender, receiver) = bounded(QUEUED_LINES);
    std::thread::Builder::new().name("input".into()).spawn(move || {
        let mut stdin = io::stdin().lock();
        while let Ok(Some(line)) = read_line(&mut stdin) {
            if sender.send(line).is_err() {
                break;
            }
        }
    })?;
    Ok(receiver)
}

pub fn read_line(input: &mut impl BufRead) -> io::Result<Option<InputLine>> {
    let mut bytes = Vec::new();
    if input.by_ref().take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut bytes)? == 0 {
        return Ok(None);
    }
    let truncated = bytes.len() > MAX_LINE_BYTES && !bytes.ends_with(b"\n");
    if truncated {
        input.skip_until(b'\n')?;
    }
    // Windows shells put a byte order mark before what they pipe.
    let text = String::from_utf8_lossy(&bytes).replace(['\u{feff}', '\0'], " ");
    Ok(Some(InputLine { text, truncated }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_overlong_line_is_marked_and_does_not_spill_into_the_next() {
        let text = format!("{} quit\n\u{feff}isready", "x".repeat(MAX_LINE_BYTES));
        let mut input = text.as_bytes();
        assert!(read_line(&mut input).unwrap().unwrap().truncated);
        let next = read_line(&mut input).unwrap().unwrap();
        assert_eq!((next.text.trim(), next.truncated), ("isready", false));
        assert!(read_line(&mut input).unwrap().is_none());
    }
}
