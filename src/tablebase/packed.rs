//! A table's values as they are stored: runs of values paired up into symbols, and the symbols
//! Huffman-coded in blocks of a fixed size.

use std::ops::Range;

use super::Damaged;
use super::cursor::{Cursor, item};

const NO_SYMBOL: u16 = 0xfff;
const MAX_CODE_BITS: u8 = 32;
/// A signpost is a block's number and an offset within it.
const SIGNPOST_BYTES: usize = 6;
const BLOCK_ALIGNMENT: usize = 64;

#[derive(Clone, Copy)]
struct Symbol {
    /// Or the value itself, if there is no right half.
    left: u16,
    right: u16,
    /// How many values it stands for.
    len: u32,
}

/// The codes of one length. Longer codes are numerically lower.
struct Codes {
    bits: u32,
    lowest: u64,
    first_symbol: u16,
}

#[derive(Default)]
pub struct Packed {
    codes: Vec<Codes>,
    symbols: Vec<Symbol>,
    block_bytes: usize,
    /// A signpost points to the middle of each stretch of this many values.
    stretch: u64,
    /// Signposts, block lengths and blocks: how many there are, and where.
    counts: [usize; 3],
    ranges: [Range<usize>; 3],
}

impl Packed {
    /// The arrays come later in the file, in this many rounds of [`Self::locate`].
    pub const ARRAYS: usize = 3;

    pub fn read(cursor: &mut Cursor, values: u64) -> Result<Self, Damaged> {
        let power = |exponent: u8| 1u32.checked_shl(exponent.into()).ok_or(Damaged);
        let (block_bytes, stretch) = (power(cursor.u8()?)? as usize, power(cursor.u8()?)?.into());
        let (spare_lengths, blocks) = (usize::from(cursor.u8()?), cursor.u32()? as usize);
        let counts = [values.div_ceil(stretch) as usize, blocks + spare_lengths, blocks];
        let (codes, symbols) = (read_codes(cursor)?, read_symbols(cursor)?);
        Ok(Self { codes, symbols, block_bytes, stretch, counts, ranges: Default::default() })
    }

    pub fn locate(&mut self, array: usize, cursor: &mut Cursor) -> Result<(), Damaged> {
        if array == Self::ARRAYS - 1 {
            cursor.align(BLOCK_ALIGNMENT);
        }
        let size = [SIGNPOST_BYTES, size_of::<u16>(), self.block_bytes][array];
        self.ranges[array] = cursor.skip(self.counts[array], size)?;
        Ok(())
    }

    pub fn value(&self, bytes: &[u8], place: u64) -> Result<u16, Damaged> {
        let (block, offset) = self.find_block(bytes, place)?;
        let block = bytes[self.ranges[2].clone()].chunks(self.block_bytes).nth(block);
        let (mut symbol, mut offset) = self.find_symbol(block.ok_or(Damaged)?, offset)?;
        while symbol.right != NO_SYMBOL {
            let left = self.symbols[usize::from(symbol.left)];
            (symbol, offset) = match offset.checked_sub(left.len) {
                None => (left, offset),
                Some(beyond) => (self.symbols[usize::from(symbol.right)], beyond),
            };
        }
        Ok(symbol.left)
    }

    /// The block that holds `place`, and how many of its values come first.
    fn find_block(&self, bytes: &[u8], place: u64) -> Result<(usize, u32), Damaged> {
        let [signposts, lengths, _] = &self.ranges;
        let signpost: [u8; SIGNPOST_BYTES] =
            item(bytes, signposts, (place / self.stretch) as usize)?;
        let mut signpost = Cursor::new(&signpost, 0);
        let mut block = signpost.u32()? as usize;
        let from_middle = (place % self.stretch) as i64 - (self.stretch / 2) as i64;
        let mut offset = i64::from(signpost.u16()?) + from_middle;
        let length = |block| Ok(i64::from(u16::from_le_bytes(item(bytes, lengths, block)?)) + 1);
        while offset < 0 {
            block = block.checked_sub(1).ok_or(Damaged)?;
            offset += length(block)?;
        }
        while offset >= length(block)? {
            offset -= length(block)?;
            block += 1;
        }
        Ok((block, offset as u32))
    }

    /// The symbol that holds the block's value at `offset`, and how many of its values come first.
    fn find_symbol(&self, block: &[u8], mut offset: u32) -> Result<(Symbol, u32), Damaged> {
        let mut bit = 0;
        loop {
            let rest = block.get(bit / 8..).ok_or(Damaged)?;
            let padded = || std::array::from_fn(|index| rest.get(index).copied().unwrap_or(0));
            let ahead = u64::from_be_bytes(rest.first_chunk().copied().unwrap_or_else(padded));
            let code = |codes: &Codes| ahead << (bit % 8) >> (u64::BITS - codes.bits);
            let codes = self.codes.iter().find(|it| code(it) >= it.lowest).ok_or(Damaged)?;
            let number = u64::from(codes.first_symbol) + code(codes) - codes.lowest;
            let symbol = *self.symbols.get(number as usize).ok_or(Damaged)?;
            if offset < symbol.len {
                return Ok((symbol, offset));
            }
            offset -= symbol.len;
            bit += codes.bits as usize;
        }
    }
}

fn read_codes(cursor: &mut Cursor) -> Result<Vec<Codes>, Damaged> {
    let (longest, shortest) = (cursor.u8()?, cursor.u8()?);
    if shortest == 0 || longest > MAX_CODE_BITS {
        return Err(Damaged);
    }
    let read = |bits: u8| Ok(Codes { bits: bits.into(), lowest: 0, first_symbol: cursor.u16()? });
    let mut codes = (shortest..=longest).map(read).collect::<Result<Vec<_>, _>>()?;
    for longer in (1..codes.len()).rev() {
        let count = codes[longer - 1].first_symbol.checked_sub(codes[longer].first_symbol);
        codes[longer - 1].lowest = codes[longer].lowest.midpoint(count.ok_or(Damaged)?.into());
    }
    Ok(codes)
}

fn read_symbols(cursor: &mut Cursor) -> Result<Vec<Symbol>, Damaged> {
    let mut symbols = Vec::new();
    for _ in 0..cursor.u16()? {
        let [low, middle, high] = cursor.array()?.map(u16::from);
        let (left, right) = (low | (middle & 0xf) << 8, middle >> 4 | high << 4);
        symbols.push(Symbol { left, right, len: (right == NO_SYMBOL).into() });
    }
    cursor.skip(symbols.len() % 2, 1)?;
    for number in 0..symbols.len() {
        measure(&mut symbols, number, 0)?;
    }
    Ok(symbols)
}

/// Fills in a symbol's length. None stands for more than 256 values, so deeper nesting is a loop.
fn measure(symbols: &mut [Symbol], number: usize, nesting: u8) -> Result<u32, Damaged> {
    let Symbol { left, right, len } = *symbols.get(number).ok_or(Damaged)?;
    if len == 0 {
        let nesting = nesting.checked_add(1).ok_or(Damaged)?;
        let left = measure(symbols, left.into(), nesting)?;
        let right = measure(symbols, right.into(), nesting)?;
        symbols[number].len = left.checked_add(right).ok_or(Damaged)?;
    }
    Ok(symbols[number].len)
}
