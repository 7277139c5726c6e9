//! Compressed files, unpacked as they are read. Their first bytes tell the kind, and not their names.

use std::io::{self, BufRead, BufReader, Cursor, ErrorKind, PipeReader, Read, Write};
use std::thread::{self, JoinHandle};

use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

/// Where a tar archive says that it is one.
const TAR_MARK: std::ops::Range<usize> = 257..262;
const MAGIC_BYTES: usize = 10;

type Source = Box<dyn Read + Send>;
type Decoder = fn(Source, &mut dyn Write) -> io::Result<()>;

fn decoder_for(head: &[u8]) -> Option<(&'static str, Decoder)> {
    Some(match head {
        [0x1f, 0x8b, ..] => ("gzip", |it, out| copy(flate2::read::MultiGzDecoder::new(it), out)),
        [b'B', b'Z', b'h', _, rest @ ..] if rest == b"1AY&SY" => {
            ("bzip2", |it, out| copy(bzip2::read::MultiBzDecoder::new(it), out))
        }
        [0xfd, b'7', b'z', b'X', b'Z', ..] => {
            ("xz", |it, out| copy(lzma_rust2::XzReader::new(BufReader::new(it), true), out))
        }
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => ("zstd", unzstd),
        [b'P', b'K', 3, 4, ..] => ("zip", unzip),
        _ => return None,
    })
}

/// The contents of `source`. If it is cut off or damaged, what comes before that is read first.
pub fn unpacked(source: impl Read + Send + 'static) -> io::Result<Source> {
    let (head, source) = peek(source, MAGIC_BYTES)?;
    let Some((kind, decode)) = decoder_for(&head) else { return Ok(source) };
    let (pipe, mut out) = io::pipe()?;
    // It ends with the source, or when the reader closes the pipe.
    let decoder = thread::Builder::new().spawn(move || decode(source, &mut out))?;
    let (head, contents) = peek(Unpacking { kind, pipe, decoder: Some(decoder) }, TAR_MARK.end)?;
    if head.get(TAR_MARK) == Some(b"ustar") {
        return Err(io::Error::other("it is a tar archive; take the files out of it first"));
    }
    Ok(contents)
}

/// The first bytes, and a reader that still has them.
fn peek(mut source: impl Read + Send + 'static, length: usize) -> io::Result<(Vec<u8>, Source)> {
    let mut head = Vec::new();
    source.by_ref().take(length as u64).read_to_end(&mut head)?;
    Ok((head.clone(), Box::new(Cursor::new(head).chain(source))))
}

struct Unpacking {
    kind: &'static str,
    pipe: PipeReader,
    decoder: Option<JoinHandle<io::Result<()>>>,
}

impl Read for Unpacking {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let length = self.pipe.read(out)?;
        let Some(decoder) = self.decoder.take_if(|_| length == 0 && !out.is_empty()) else {
            return Ok(length);
        };
        let ending = decoder.join().unwrap_or_else(|_| Err(ErrorKind::InvalidData.into()));
        ending.map(|()| 0).map_err(|cause| {
            io::Error::other(format!("the {} archive is cut off or damaged ({cause})", self.kind))
        })
    }
}

fn copy(mut source: impl Read, out: &mut dyn Write) -> io::Result<()> {
    io::copy(&mut source, out).map(drop)
}

/// Every file in turn, other than the hidden ones that archivers add.
fn unzip(mut source: Source, out: &mut dyn Write) -> io::Result<()> {
    // Its index is at the end, and the source may be a pipe.
    let mut spool = tempfile::tempfile()?;
    io::copy(&mut source, &mut spool)?;
    let (mut archive, mut gap) = (zip::ZipArchive::new(spool)?, "");
    for index in 0..archive.len() {
        let entry = archive.by_index(index)?;
        let is_hidden = |path: std::path::PathBuf| {
            path.file_name().is_none_or(|name| name.as_encoded_bytes().starts_with(b"."))
        };
        if entry.is_file() && !entry.enclosed_name().is_some_and(is_hidden) {
            out.write_all(std::mem::replace(&mut gap, "\n").as_bytes())?;
            copy(entry, out)?;
        }
    }
    Ok(())
}

/// The library reads one frame, and Lichess's files have many, with skippable ones between them.
fn unzstd(source: Source, out: &mut dyn Write) -> io::Result<()> {
    let (mut source, mut frame) = (BufReader::new(source), FrameDecoder::new());
    while !source.fill_buf()?.is_empty() {
        match frame.reset(&mut source) {
            Ok(()) => unzstd_frame(&mut frame, &mut source, out)?,
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                length,
                ..
            })) => {
                if io::copy(&mut source.by_ref().take(length.into()), &mut io::sink())?
                    < length.into()
                {
                    return Err(ErrorKind::UnexpectedEof.into());
                }
            }
            Err(cause) => return Err(io::Error::other(cause)),
        }
    }
    Ok(())
}

fn unzstd_frame(
    frame: &mut FrameDecoder,
    source: &mut impl BufRead,
    out: &mut dyn Write,
) -> io::Result<()> {
    /// An empty last block, and room for a checksum.
    const ENDING: &[u8] = &[1, 0, 0, 0, 0, 0, 0];
    let one_block = || BlockDecodingStrategy::UptoBlocks(1);
    while !frame.is_finished() {
        let decoded = frame.decode_blocks(&mut *source, one_block());
        if decoded.is_err() && source.fill_buf()?.is_empty() {
            // The decoder holds back its last megabytes until the frame ends.
            let _ = frame.decode_blocks(ENDING, one_block());
        }
        frame.collect_to_writer(&mut *out)?;
        decoded.map_err(io::Error::other)?;
    }
    match frame.get_checksum_from_data() {
        given @ Some(_) if given != frame.get_calculated_checksum() => {
            Err(io::Error::other("the checksum is wrong"))
        }
        _ => Ok(()),
    }
}
