//! Users' files: EPD, Lichess puzzle CSV and PGN.

pub mod pgn;
pub mod suite;
pub mod text;
