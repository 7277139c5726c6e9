//! The quantised net, and its file.
//!
//! A file is a header line, the weights as signed bytes, and the SHA-256 of both. The header is
//! `tension-net 3` and the [`Shape`] as JSON. In versions 1 and 2 the version implies the shape, and
//! is followed by `field` or `plain`.

use std::cmp::Ordering;
use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Arc, LazyLock};

use bytemuck::{Pod, Zeroable};
use sha2::{Digest, Sha256};

use super::head::Layer;
use super::inputs::optional::InputSet;
use super::inputs::{OUTPUT_BUCKETS, pieces, terms};
use super::layers::{BLOCK, LANES, Shape, TERM_UNITS};
use super::table::Table;

const NAME: &str = "tension-net ";
const CHECKSUM_BYTES: usize = 32;
const MAX_FILE_BYTES: usize = 8_000_000;

/// `build.rs` chooses the file, and tests its checksum.
static BUILT_IN: &[u8] = include_bytes!(env!("BUILT_IN_NET"));

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct TermWeights(pub [i8; TERM_UNITS]);

pub struct Net {
    pub(super) shape: Shape,
    pub(super) pieces: Table,
    /// Padded with zeros if the terms feed fewer units.
    pub(super) terms: Box<[TermWeights; terms::INPUTS]>,
    pub(super) optional: Vec<(&'static InputSet, Table)>,
    pub(super) bias: Table,
    /// For each bucket, a row for the side to move and one for its opponent.
    pub(super) output: Table,
    pub(super) output_bias: [i8; OUTPUT_BUCKETS],
    pub(super) head: Vec<Layer>,
    checksum: [u8; CHECKSUM_BYTES],
}

#[derive(Debug, thiserror::Error)]
pub enum NetError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is not a Tension net")]
    Foreign,
    #[error("it is a net of version {0}, and this build reads versions 1 to 3")]
    Version(u32),
    #[error("its header is cut off or damaged")]
    Header,
    #[error("its shape cannot be used: {0}")]
    Shape(String),
    #[error("it is cut off after {0} of {1} bytes")]
    Short(usize, usize),
    #[error("it is longer than a net of its shape")]
    Long,
    #[error("it is damaged: the checksum does not match")]
    Damaged,
}

impl Net {
    pub fn embedded() -> Arc<Self> {
        static NET: LazyLock<Arc<Net>> =
            LazyLock::new(|| Net::unpack(BUILT_IN).expect("the built-in net is valid").into());
        NET.clone()
    }

    pub fn read(path: &Path) -> Result<Self, NetError> {
        // Opening a pipe would wait for a writer.
        if !path.metadata()?.is_file() {
            return Err(NetError::Foreign);
        }
        let mut bytes = Vec::new();
        File::open(path)?.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Self::from_bytes(&bytes)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetError> {
        let net = Self::unpack(bytes)?;
        let is_intact = Sha256::digest(&bytes[..bytes.len() - CHECKSUM_BYTES]) == net.checksum;
        if is_intact { Ok(net) } else { Err(NetError::Damaged) }
    }

    fn unpack(bytes: &[u8]) -> Result<Self, NetError> {
        let (shape, mut rest) = read_header(bytes)?;
        let lengths = section_lengths(&shape);
        let length = bytes.len() - rest.len() + lengths.iter().sum::<usize>() + CHECKSUM_BYTES;
        if length > MAX_FILE_BYTES {
            return Err(NetError::Shape(format!("it takes {length} bytes, which is over 8 MB")));
        }
        match bytes.len().cmp(&length) {
            Ordering::Less => return Err(NetError::Short(bytes.len(), length)),
            Ordering::Greater => return Err(NetError::Long),
            Ordering::Equal => {}
        }
        let mut sections = lengths.into_iter().map_while(|length| rest.split_off(..length));
        let mut next = || sections.next().expect("the length has been checked");
        Ok(Self {
            pieces: Table::new(next(), shape.width),
            terms: term_rows(next(), shape.terms),
            optional: shape.input_sets().map(|(set, it)| (set, Table::new(next(), it))).collect(),
            bias: Table::new(next(), shape.width),
            output: Table::new(next(), shape.width),
            output_bias: bytemuck::pod_read_unaligned(&next()[..OUTPUT_BUCKETS]),
            head: (0..shape.head_layers().count())
                .map(|layer| Layer::new(next(), next(), layer == 0))
                .collect(),
            checksum: bytemuck::pod_read_unaligned(&bytes[length - CHECKSUM_BYTES..]),
            shape,
        })
    }

    /// The file that has this `header` line, with as many of `weights` as it calls for.
    #[cfg(feature = "fuzz")]
    pub fn file(header: &str, weights: impl Iterator<Item = u8>) -> Vec<u8> {
        let mut bytes = format!("{NAME}{header}\n").into_bytes();
        let (shape, _) = read_header(&bytes).expect("the header is valid");
        bytes.extend(weights.take(section_lengths(&shape).iter().sum()));
        bytes.extend(Sha256::digest(&bytes));
        bytes
    }
}

/// The net's shape, and the bytes after the header.
fn read_header(bytes: &[u8]) -> Result<(Shape, &[u8]), NetError> {
    let rest = bytes.strip_prefix(NAME.as_bytes()).ok_or(NetError::Foreign)?;
    let end = rest.iter().position(|&byte| byte == b'\n').ok_or(NetError::Header)?;
    let line = str::from_utf8(&rest[..end]).ok().and_then(|line| line.split_once(' '));
    let (version, details) = line.ok_or(NetError::Header)?;
    let shape = match (version.parse().map_err(|_| NetError::Header)?, details) {
        (version @ (1 | 2), "field" | "plain") => {
            Shape::implied(BLOCK * version as usize, details == "field")
        }
        (1 | 2, _) => return Err(NetError::Header),
        (3, json) => serde_json::from_str(json).map_err(|it| NetError::Shape(it.to_string()))?,
        (version, _) => return Err(NetError::Version(version)),
    };
    shape.check().map_err(NetError::Shape)?;
    Ok((shape, &rest[end + 1..]))
}

/// The bytes of each array of weights, in the order of the file. The output's biases are padded to
/// a full vector.
fn section_lengths(shape: &Shape) -> Vec<usize> {
    let mut lengths = vec![pieces::INPUTS * shape.width, terms::INPUTS * shape.terms];
    lengths.extend(shape.input_sets().map(|(set, units)| set.rows() * units));
    lengths.extend([shape.width, OUTPUT_BUCKETS * 2 * shape.width, LANES]);
    for (inputs, outputs) in shape.head_layers() {
        lengths.extend([OUTPUT_BUCKETS * outputs * inputs, OUTPUT_BUCKETS * outputs]);
    }
    lengths
}

fn term_rows(bytes: &[u8], units: usize) -> Box<[TermWeights; terms::INPUTS]> {
    let mut rows: Box<[TermWeights; _]> = bytemuck::zeroed_box();
    for (input, row) in rows.iter_mut().enumerate() {
        bytemuck::bytes_of_mut(row)[..units].copy_from_slice(&bytes[input * units..][..units]);
    }
    rows
}

/// The start of its checksum, which serves as its name.
impl fmt::Display for Net {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&hex::encode(&self.checksum[..6]))
    }
}

impl fmt::Debug for Net {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Net({self})")
    }
}

impl PartialEq for Net {
    fn eq(&self, other: &Self) -> bool {
        self.checksum == other.checksum
    }
}

impl Eq for Net {}
