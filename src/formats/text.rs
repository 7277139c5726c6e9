//! Numbered lines of text, in bounded memory. They end in LF, CRLF or a lone CR.

use std::io::{self, BufReader, Read};

use encoding_rs::WINDOWS_1252;
use encoding_rs_io::DecodeReaderBytes;

/// The longest line, in bytes. It bounds the memory that any input can take.
pub const MAX_LINE_BYTES: usize = 4 << 20;
/// A line that is still going on after this many bytes shows that the stream is no text.
const ENDLESS_LINE_BYTES: usize = 64 << 20;
/// What DOS programs put at the end of a file, and the mark that each part of a joined file begins with.
const PADDING: [char; 2] = ['\u{1a}', '\u{feff}'];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// Counted from 1.
    pub number: u64,
    /// Without its line end.
    pub text: String,
}

#[derive(Debug, thiserror::Error)]
pub enum TextError {
    /// The line is skipped, and reading can go on.
    #[error("the line is longer than {} MiB", MAX_LINE_BYTES >> 20)]
    TooLong { line: u64 },
    /// Nothing follows this.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// The lines of a stream, blank ones included.
pub struct Lines<'a> {
    /// None after a failure.
    bytes: Option<io::Bytes<BufReader<Box<dyn Read + 'a>>>>,
    number: u64,
    /// An LF that comes next belongs to the line before.
    after_cr: bool,
}

impl<'a> Lines<'a> {
    /// `source` needs no buffer of its own.
    pub fn new(source: impl Read + 'a) -> Self {
        let source: Box<dyn Read + 'a> = Box::new(DecodeReaderBytes::new(source));
        Self { bytes: Some(BufReader::new(source).bytes()), number: 0, after_cr: false }
    }

    /// The next line's bytes, cut off just past the limit.
    fn next_bytes(&mut self) -> io::Result<Option<Vec<u8>>> {
        let (Some(bytes), mut line) = (&mut self.bytes, Vec::new()) else { return Ok(None) };
        for _ in 0..=ENDLESS_LINE_BYTES {
            let byte = match bytes.next().transpose()? {
                None => return Ok((!line.is_empty()).then_some(line)),
                // NULs pad some suites, and are every other byte of UTF-16 that has lost its mark.
                Some(0) => continue,
                Some(byte) => byte,
            };
            match (std::mem::replace(&mut self.after_cr, byte == b'\r'), byte) {
                (true, b'\n') => {}
                (_, b'\n' | b'\r') => return Ok(Some(line)),
                _ if line.len() > MAX_LINE_BYTES => {}
                _ => line.push(byte),
            }
        }
        let (number, mebibytes) = (self.number + 1, ENDLESS_LINE_BYTES >> 20);
        let cause = format!("line {number} has no end within {mebibytes} MiB, so this is no text");
        Err(io::Error::new(io::ErrorKind::InvalidData, cause))
    }
}

impl Iterator for Lines<'_> {
    type Item = Result<Line, TextError>;

    fn next(&mut self) -> Option<Self::Item> {
        let bytes = match self.next_bytes() {
            Ok(bytes) => bytes?,
            Err(error) => {
                self.bytes = None;
                return Some(Err(error.into()));
            }
        };
        self.number += 1;
        if bytes.len() > MAX_LINE_BYTES {
            return Some(Err(TextError::TooLong { line: self.number }));
        }
        Some(Ok(Line { number: self.number, text: decode(&bytes) }))
    }
}

/// PGN is Latin-1 by its standard, and UTF-8 in most of today's files.
fn decode(bytes: &[u8]) -> String {
    let latin_1 = |_| WINDOWS_1252.decode_without_bom_handling(bytes).0;
    str::from_utf8(bytes).map_or_else(latin_1, Into::into).trim_matches(PADDING).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gives one byte at a time, so that every line end and character is split across reads.
    struct Trickle<'a>(&'a [u8]);

    impl Read for Trickle<'_> {
        fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
            (&mut self.0).take(1).read(out)
        }
    }

    fn texts(bytes: &[u8]) -> Vec<String> {
        let whole: Vec<_> = Lines::new(bytes).map(Result::unwrap).collect();
        let trickled: Vec<_> = Lines::new(Trickle(bytes)).map(Result::unwrap).collect();
        assert_eq!(whole, trickled);
        assert!(whole.iter().zip(1..).all(|(line, number)| line.number == number));
        whole.into_iter().map(|line| line.text).collect()
    }

    #[test]
    fn every_line_end_counts_once() {
        assert_eq!(texts(b"a\nb\r\nc\rd\r\n\r\ne"), ["a", "b", "c", "d", "", "e"]);
        assert_eq!(texts(&b"a\r\n".repeat(500)), ["a"; 500]);
        assert!(texts(b"").is_empty());
    }

    #[test]
    fn marks_and_padding_are_dropped() {
        assert_eq!(
            texts("\u{feff}one\0\n\u{feff}two\0\0\n\0end\x1a".as_bytes()),
            ["one", "two", "end"]
        );
    }

    #[test]
    fn a_line_that_is_not_utf_8_is_latin_1() {
        assert_eq!(texts(b"R\xe9ti\nR\xc3\xa9ti"), ["Réti", "Réti"]);
    }

    #[test]
    fn utf_16_is_read_in_both_byte_orders_with_or_without_a_mark() {
        for (mark, line) in [("", "Réti"), ("\u{feff}", "Réti ♞ \u{1fa00} \u{10a}")] {
            let text = format!("{mark}{}", format!("{line}\r\n").repeat(900));
            for order in [u16::to_le_bytes, u16::to_be_bytes] {
                let bytes: Vec<u8> = text.encode_utf16().flat_map(order).collect();
                assert_eq!(texts(&bytes), [line; 900]);
            }
        }
    }

    #[test]
    fn a_line_over_the_limit_is_reported_and_the_next_is_read() {
        let longest = "x".repeat(MAX_LINE_BYTES);
        let text = format!("{longest}\n{longest}x\nlast");
        let lines: Vec<_> = Lines::new(text.as_bytes()).collect();
        assert_eq!(lines[0].as_ref().unwrap().text.len(), MAX_LINE_BYTES);
        assert!(matches!(lines[1], Err(TextError::TooLong { line: 2 })));
        assert_eq!(lines[2].as_ref().unwrap(), &Line { number: 3, text: "last".into() });
    }

    #[test]
    fn an_endless_line_ends_the_reading() {
        let mut lines = Lines::new(b"first\n".chain(io::repeat(b'x'))).skip(1);
        let error = lines.next().unwrap().unwrap_err().to_string();
        assert!(error.starts_with("line 2 has no end within 64 MiB"), "{error}");
        assert!(lines.next().is_none());
    }
}
