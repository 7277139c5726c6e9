//! The quantised net, and its file.
//!
//! A file is the line `tension-net 1 field` or `tension-net 1 plain`, the weights as signed bytes
//! in the order of `layers`, and the SHA-256 of all that.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Arc, LazyLock};

use sha2::{Digest, Sha256};
use wide::i8x16;

use super::layers::{Layers, VECTORS};

const NAME: &str = "tension-net ";
const VERSION: &str = "1";
/// By whether the net sees the field.
const INPUTS: [&str; 2] = ["plain", "field"];
const HEADER_BYTES: usize = "tension-net 1 field\n".len();
const CHECKSUM_BYTES: usize = 32;
const FILE_BYTES: usize = HEADER_BYTES + VECTORS * size_of::<i8x16>() + CHECKSUM_BYTES;

/// `build.rs` chooses the file, and tests its checksum.
static BUILT_IN: &[u8] = include_bytes!(env!("BUILT_IN_NET"));
const _: () = assert!(
    BUILT_IN.len() == FILE_BYTES && BUILT_IN[NAME.len()] == VERSION.as_bytes()[0],
    "the net to build in is of another version"
);

pub struct Net {
    pub weights: Box<Layers<i8x16>>,
    pub sees_field: bool,
    checksum: [u8; CHECKSUM_BYTES],
}

#[derive(Debug, thiserror::Error)]
pub enum NetError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is not a Tension net")]
    Foreign,
    #[error("it is a net of version {0}, and this build reads version {VERSION}")]
    Version(u32),
    #[error("it is cut off after {0} of {FILE_BYTES} bytes")]
    Short(usize),
    #[error("it is longer than a net's {FILE_BYTES} bytes")]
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
        File::open(path)?.take(FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Self::from_bytes(&bytes)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetError> {
        let net = Self::unpack(bytes)?;
        let is_whole = Sha256::digest(&bytes[..FILE_BYTES - CHECKSUM_BYTES]) == net.checksum;
        if is_whole { Ok(net) } else { Err(NetError::Damaged) }
    }

    fn unpack(bytes: &[u8]) -> Result<Self, NetError> {
        let sees_field = read_header(bytes)?;
        let (contents, &checksum) = match bytes.len() {
            length @ ..FILE_BYTES => return Err(NetError::Short(length)),
            FILE_BYTES => bytes.split_last_chunk().ok_or(NetError::Foreign)?,
            _ => return Err(NetError::Long),
        };
        let mut weights: Box<Layers<i8x16>> = bytemuck::zeroed_box();
        bytemuck::bytes_of_mut(&mut weights.0).copy_from_slice(&contents[HEADER_BYTES..]);
        Ok(Self { weights, sees_field, checksum })
    }

    /// The file of the net with these `weights`.
    #[cfg(any(feature = "train", feature = "fuzz"))]
    pub fn file(sees_field: bool, weights: impl Iterator<Item = i8>) -> Vec<u8> {
        let mut bytes = format!("{NAME}{VERSION} {}\n", INPUTS[sees_field as usize]).into_bytes();
        bytes.extend(weights.map(i8::cast_unsigned));
        bytes.extend(Sha256::digest(&bytes));
        bytes
    }

    #[cfg(feature = "train")]
    pub fn to_bytes(&self) -> Vec<u8> {
        Self::file(self.sees_field, self.weights.0.iter().flat_map(|vector| vector.to_array()))
    }
}

/// Whether the net sees the field.
fn read_header(bytes: &[u8]) -> Result<bool, NetError> {
    let header = String::from_utf8_lossy(&bytes[..bytes.len().min(HEADER_BYTES)]);
    let rest = header.strip_prefix(NAME).ok_or(NetError::Foreign)?;
    match rest.split_once([' ', '\n']).unwrap_or((rest, "")) {
        _ if bytes.len() < HEADER_BYTES => Err(NetError::Short(bytes.len())),
        (VERSION, inputs) => {
            let place = INPUTS.iter().position(|&it| inputs.strip_suffix('\n') == Some(it));
            place.map(|place| place == 1).ok_or(NetError::Foreign)
        }
        (version, _) => Err(version.parse().map_or(NetError::Foreign, NetError::Version)),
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
