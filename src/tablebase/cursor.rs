//! Checked reading of a file's bytes.

use std::ops::Range;

use super::Damaged;

pub struct Cursor<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(bytes: &'a [u8], at: usize) -> Self {
        Self { bytes, at }
    }

    /// Passes over `count` items of `size` bytes, and returns where they lie.
    pub fn skip(&mut self, count: usize, size: usize) -> Result<Range<usize>, Damaged> {
        let end = count.checked_mul(size).and_then(|length| self.at.checked_add(length));
        let end = end.filter(|&end| end <= self.bytes.len()).ok_or(Damaged)?;
        Ok(std::mem::replace(&mut self.at, end)..end)
    }

    pub fn align(&mut self, to: usize) {
        self.at = self.at.next_multiple_of(to);
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], Damaged> {
        self.bytes[self.skip(1, N)?].try_into().map_err(|_| Damaged)
    }

    pub fn u8(&mut self) -> Result<u8, Damaged> {
        self.array().map(u8::from_le_bytes)
    }

    pub fn u16(&mut self) -> Result<u16, Damaged> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn u32(&mut self) -> Result<u32, Damaged> {
        self.array().map(u32::from_le_bytes)
    }
}

/// Item `index` of the array of `N`-byte items at `range`.
pub fn item<const N: usize>(
    bytes: &[u8],
    range: &Range<usize>,
    index: usize,
) -> Result<[u8; N], Damaged> {
    bytes[range.clone()].as_chunks().0.get(index).copied().ok_or(Damaged)
}
