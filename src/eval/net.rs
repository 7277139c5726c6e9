//! The quantised net, and its file.
//!
//! A file is a line such as `tension-net 2 field` or `tension-net 1 plain`, the weights as signed bytes
//! in the order of `layers`, and the SHA-256 of all that. The version gives the shape.

use std::cmp::Ordering;
use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Arc, LazyLock};

use sha2::{Digest, Sha256};
use wide::i8x16;

use super::layers::{LANES, Layers, Shape};

const NAME: &str = "tension-net ";
/// By whether the net sees the field.
const INPUTS: [&str; 2] = ["plain", "field"];
const HEADER_BYTES: usize = "tension-net 1 field\n".len();
const CHECKSUM_BYTES: usize = 32;

const fn file_bytes(shape: Shape) -> usize {
    HEADER_BYTES + shape.vectors() * size_of::<i8x16>() + CHECKSUM_BYTES
}

const NARROW_BYTES: usize = file_bytes(Shape::NARROW);
const WIDE_BYTES: usize = file_bytes(Shape::WIDE);

/// `build.rs` chooses the file, and tests its checksum.
static BUILT_IN: &[u8] = include_bytes!(env!("BUILT_IN_NET"));
const _: () = assert!(
    matches!((BUILT_IN[NAME.len()], BUILT_IN.len()), (b'1', NARROW_BYTES) | (b'2', WIDE_BYTES)),
    "the net to build in is of another version"
);

pub struct Net {
    pub weights: Box<Layers<i8x16>>,
    #[cfg(feature = "train")]
    pub shape: Shape,
    pub sees_field: bool,
    checksum: [u8; CHECKSUM_BYTES],
}

#[derive(Debug, thiserror::Error)]
pub enum NetError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is not a Tension net")]
    Foreign,
    #[error("it is a net of version {0}, and this build reads versions 1 and 2")]
    Version(u32),
    #[error("it is cut off after {0} of {1} bytes")]
    Short(usize, usize),
    #[error("it is longer than a net of its version")]
    Long,
    #[error("it is damaged: the checksum does not match")]
    Damaged,
}

impl Net {
    pub fn embedded() -> Arc<Self> {
        static NET: LazyLock<Arc<Net>> =
            LazyLock::new(|| Net::unpack(BUILT_IN).expect("the build has checked it").into());
        NET.clone()
    }

    pub fn read(path: &Path) -> Result<Self, NetError> {
        // Opening a pipe would wait for a writer.
        if !path.metadata()?.is_file() {
            return Err(NetError::Foreign);
        }
        let mut bytes = Vec::new();
        File::open(path)?.take(WIDE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Self::from_bytes(&bytes)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetError> {
        let net = Self::unpack(bytes)?;
        let is_whole = Sha256::digest(&bytes[..bytes.len() - CHECKSUM_BYTES]) == net.checksum;
        if is_whole { Ok(net) } else { Err(NetError::Damaged) }
    }

    fn unpack(bytes: &[u8]) -> Result<Self, NetError> {
        let (shape, sees_field) = read_header(bytes)?;
        let (contents, &checksum) = match bytes.len().cmp(&file_bytes(shape)) {
            Ordering::Less => return Err(NetError::Short(bytes.len(), file_bytes(shape))),
            Ordering::Equal => bytes.split_last_chunk().ok_or(NetError::Foreign)?,
            Ordering::Greater => return Err(NetError::Long),
        };
        let mut weights: Box<Layers<i8x16>> = bytemuck::zeroed_box();
        for (place, &vector) in shape.places().zip(contents[HEADER_BYTES..].as_chunks::<LANES>().0)
        {
            weights.0[place] = bytemuck::must_cast(vector);
        }
        Ok(Self {
            weights,
            #[cfg(feature = "train")]
            shape,
            sees_field,
            checksum,
        })
    }

    /// The file of the net with these `weights`, which are those that its `shape` uses.
    #[cfg(any(feature = "train", feature = "fuzz"))]
    pub fn file(shape: Shape, sees_field: bool, weights: impl Iterator<Item = i8>) -> Vec<u8> {
        let mut bytes =
            format!("{NAME}{} {}\n", shape.version, INPUTS[sees_field as usize]).into_bytes();
        bytes.extend(weights.map(i8::cast_unsigned));
        bytes.extend(Sha256::digest(&bytes));
        bytes
    }

    #[cfg(feature = "train")]
    pub fn to_bytes(&self) -> Vec<u8> {
        let weights = self.shape.places().flat_map(|place| self.weights.0[place].to_array());
        Self::file(self.shape, self.sees_field, weights)
    }
}

/// The net's shape, and whether it sees the field.
fn read_header(bytes: &[u8]) -> Result<(Shape, bool), NetError> {
    let header = String::from_utf8_lossy(&bytes[..bytes.len().min(HEADER_BYTES)]);
    let rest = header.strip_prefix(NAME).ok_or(NetError::Foreign)?;
    let (version, inputs) = rest.split_once([' ', '\n']).unwrap_or((rest, ""));
    let version = version.parse().map_err(|_| NetError::Foreign)?;
    let shape = Shape::ALL.into_iter().find(|shape| shape.version == version);
    let shape = shape.ok_or(NetError::Version(version))?;
    match INPUTS.iter().position(|&it| inputs.strip_suffix('\n') == Some(it)) {
        Some(place) => Ok((shape, place == 1)),
        None if bytes.len() < HEADER_BYTES => Err(NetError::Short(bytes.len(), file_bytes(shape))),
        None => Err(NetError::Foreign),
    }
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
