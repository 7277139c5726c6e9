//! What the net is told of a position: each piece with its state in the field, and terms that sum
//! the field up. The search and the trainer both read a position through this module.

pub mod pieces;
pub mod terms;

/// The output layer has weights of its own for each this many men on the board.
const MEN_PER_BUCKET: usize = 4;
pub const BUCKETS: usize = 32 / MEN_PER_BUCKET;

#[inline]
pub fn bucket(men: usize) -> usize {
    (men - 1) / MEN_PER_BUCKET
}
