//! Self-play data. A `store` is a folder of files, which hold whole games in `viriformat`, or in the
//! older versions single positions in `bullet`'s format. Either is read as samples, and so is the `pgn` of a match.

mod bullet;
mod pgn;
mod store;
mod viriformat;

pub use pgn::read_match;
pub use store::{Recipe, Store, read};
pub use viriformat::Record;

use crate::chess::Position;

/// From this score on, in centipawns, a game is as good as over.
pub const DECIDED: i32 = 1000;

/// A position of a game. The labels are for the side to move.
#[derive(Debug, PartialEq, Eq)]
pub struct Sample {
    pub position: Position,
    pub centipawns: i16,
    /// 0 for a loss, 1 for a draw and 2 for a win.
    pub half_points: u8,
    /// It rises within a game, but is 0 in data of version 1.
    pub ply: u16,
    /// Whether to train on it. The static score means little in check, before a capture or promotion,
    /// or with the game decided.
    pub is_quiet: bool,
}
