//! Games in PGN.
//!
//! Reading has two steps. [`Games`] cuts a stream into [`RawGame`]s, which have their tags, and
//! plays no move. [`RawGame::replay`] then gives the main line with its comments as a [`Record`],
//! or the line and cause of the game's first fault, and [`RawGame::tree`] gives the variations and
//! glyphs too. A bad game never disturbs the next one.
//!
//! The reader takes any encoding that [`super::text`] does, both kinds of comment, NAGs and
//! evaluation signs, nested variations, `FEN` tags, Chess960, and games without tags or a result.

mod error;
pub mod glyphs;
mod record;
mod replay;
mod split;
#[cfg(test)]
mod tests;
mod tokens;
mod tree;
mod variations;
mod write;

pub use error::GameError;
pub use record::{Record, Tags};
pub use split::{Games, RawGame};
pub use tokens::starts_with_tag;
pub use tree::{Annotations, NodeId, Tree};
