//! Files that are read within a limit, and written whole.

mod read;
mod write;

pub use read::read_within;
pub use write::{append_whole, write_whole};
