//! Files that are read within a limit, and outputs that harm nothing.
//!
//! Every command writes through an [`Output`] or a [`Journal`], and both apply the `guard`.

mod guard;
mod journal;
mod output;
mod read;

pub use guard::{Replaces, check_distinct};
pub use journal::Journal;
pub use output::{Output, write_whole};
pub use read::read_within;
