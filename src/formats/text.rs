//! Numbered lines of text from a stream in any common encoding.
//!
//! UTF-8 and UTF-16 are read with or without a byte order mark, and a line that is not UTF-8 is
//! read as Latin-1. Lines end in LF, CRLF or a lone CR. Padding with NULs is dropped from both ends.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs::{Decoder, Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The longest line, in bytes. It bounds the memory that any input can take.
pub const MAX_LINE_BYTES: usize = 4 << 20;
/// A line that is still going on after this many bytes shows that the stream is no text.
const ENDLESS_LINE_BYTES: usize = 64 << 20;
/// How much of the input decides its encoding.
const SAMPLE_BYTES: u64 = 256;
const UTF_8_MARK: &[u8] = "\u{feff}".as_bytes();
/// What DOS programs put at the end of a file.
const END_OF_FILE: char = '\u{1a}';
const UTF_32_MARKS: [&[u8]; 2] = [b"\xff\xfe\0\0", b"\0\0\xfe\xff"];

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
    source: BufReader<Box<dyn Read + 'a>>,
    number: u64,
    /// An LF that comes next belongs to the line before.
    after_cr: bool,
}

impl<'a> Lines<'a> {
    /// Reads the first bytes to find the encoding. `source` needs no buffer of its own.
    pub fn new(mut source: impl Read + 'a) -> io::Result<Self> {
        let mut sample = Vec::new();
        source.by_ref().take(SAMPLE_BYTES).read_to_end(&mut sample)?;
        if UTF_32_MARKS.iter().any(|mark| sample.starts_with(mark)) {
            return Err(io::Error::other("the file is in UTF-32; save it as UTF-8"));
        }
        let utf_16 = utf_16_order(&sample);
        let bytes = Cursor::new(sample).chain(source);
        let source: Box<dyn Read + 'a> = match utf_16 {
            Some(encoding) => Box::new(Transcoder::new(bytes, encoding)),
            None => Box::new(bytes),
        };
        Ok(Self { source: BufReader::new(source), number: 0, after_cr: false })
    }

    /// The next line's bytes, cut off just past the limit.
    fn next_bytes(&mut self) -> io::Result<Option<Vec<u8>>> {
        let (mut line, mut passed) = (Vec::new(), 0);
        while passed <= ENDLESS_LINE_BYTES {
            let buffer = match self.source.fill_buf() {
                Ok([]) => return Ok((!line.is_empty()).then_some(line)),
                Ok(buffer) => buffer,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => return Err(error),
            };
            if std::mem::take(&mut self.after_cr) && buffer[0] == b'\n' {
                self.source.consume(1);
                continue;
            }
            let end = buffer.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let length = end.unwrap_or(buffer.len());
            line.extend_from_slice(&buffer[..length.min(MAX_LINE_BYTES + 1 - line.len())]);
            self.after_cr = buffer.get(length) == Some(&b'\r');
            self.source.consume(length + usize::from(end.is_some()));
            if end.is_some() {
                return Ok(Some(line));
            }
            passed += length;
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
                self.source = BufReader::new(Box::new(io::empty()));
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

fn decode(bytes: &[u8]) -> String {
    // Files joined end to end have a mark at the start of each part.
    let bytes = bytes.strip_prefix(UTF_8_MARK).unwrap_or(bytes);
    let latin_1 = |_| WINDOWS_1252.decode_without_bom_handling(bytes).0;
    let text = str::from_utf8(bytes).map_or_else(latin_1, Into::into);
    text.trim_matches(['\0', END_OF_FILE]).to_owned()
}

/// Chess files are mostly ASCII, so in UTF-16 nearly every other byte is zero.
fn utf_16_order(sample: &[u8]) -> Option<&'static Encoding> {
    if let Some((encoding, _)) = Encoding::for_bom(sample) {
        return [UTF_16LE, UTF_16BE].into_iter().find(|&order| order == encoding);
    }
    let units = sample.chunks_exact(2);
    let mostly_zero_at = |high: usize| {
        let narrow = units.clone().filter(|unit| unit[high] == 0 && unit[1 - high] != 0);
        2 * narrow.count() > units.len()
    };
    [(UTF_16LE, 1), (UTF_16BE, 0)]
        .into_iter()
        .find_map(|(order, high)| mostly_zero_at(high).then_some(order))
}

/// Turns a stream into UTF-8.
struct Transcoder<R> {
    source: BufReader<R>,
    /// None once the source has ended.
    decoder: Option<Decoder>,
    decoded: Cursor<String>,
}

impl<R: Read> Transcoder<R> {
    fn new(source: R, encoding: &'static Encoding) -> Self {
        let decoder = Some(encoding.new_decoder_with_bom_removal());
        Self { source: BufReader::new(source), decoder, decoded: Cursor::default() }
    }
}

impl<R: Read> Read for Transcoder<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while let Some(decoder) = &mut self.decoder
            && self.decoded.fill_buf()?.is_empty()
        {
            let bytes = self.source.fill_buf()?;
            let last = bytes.is_empty();
            let room = decoder.max_utf8_buffer_length(bytes.len());
            let mut text = String::with_capacity(room.ok_or(io::ErrorKind::OutOfMemory)?);
            let (_, used, _) = decoder.decode_to_string(bytes, &mut text, last);
            self.source.consume(used);
            self.decoded = Cursor::new(text);
            if last {
                self.decoder = None;
            }
        }
        self.decoded.read(out)
    }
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
        let whole: Vec<_> = Lines::new(bytes).unwrap().map(Result::unwrap).collect();
        let trickled: Vec<_> = Lines::new(Trickle(bytes)).unwrap().map(Result::unwrap).collect();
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
        for mark in ["", "\u{feff}"] {
            let text = format!("{mark}{}", "Réti ♞ \u{1fa00} \u{10a}\r\n".repeat(900));
            for order in [u16::to_le_bytes, u16::to_be_bytes] {
                let bytes: Vec<u8> = text.encode_utf16().flat_map(order).collect();
                assert_eq!(texts(&bytes), ["Réti ♞ \u{1fa00} \u{10a}"; 900]);
            }
        }
    }

    #[test]
    fn a_line_over_the_limit_is_reported_and_the_next_is_read() {
        let longest = "x".repeat(MAX_LINE_BYTES);
        let text = format!("{longest}\n{longest}x\nlast");
        let lines: Vec<_> = Lines::new(text.as_bytes()).unwrap().collect();
        assert_eq!(lines[0].as_ref().unwrap().text.len(), MAX_LINE_BYTES);
        assert!(matches!(lines[1], Err(TextError::TooLong { line: 2 })));
        assert_eq!(lines[2].as_ref().unwrap(), &Line { number: 3, text: "last".into() });
    }

    #[test]
    fn an_endless_line_ends_the_reading() {
        let mut lines = Lines::new(b"first\n".chain(io::repeat(b'x'))).unwrap().skip(1);
        let error = lines.next().unwrap().unwrap_err().to_string();
        assert!(error.starts_with("line 2 has no end within 64 MiB"), "{error}");
        assert!(lines.next().is_none());
    }

    #[test]
    fn utf_32_is_refused_with_advice() {
        let error = Lines::new(&b"\xff\xfe\0\0a\0\0\0"[..]).err().unwrap();
        assert!(error.to_string().contains("save it as UTF-8"));
    }
}
