//! The move that is being described.

use crate::chess::{Move, Piece};

/// A move, with what several terms need to know of it.
pub struct MoveInfo {
    pub piece: Piece,
    pub mv: Move,
    pub gain: i32,
    /// Its gain less the pawns that the node needs.
    pub surplus: i32,
    pub gives_check: bool,
    /// Whether it loses nothing by static exchange.
    pub holds: bool,
}
