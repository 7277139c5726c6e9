//! Why a game cannot be read.

use crate::chess::{FenError, MoveError};

/// The most that one game may hold. Nesting has no limit of its own, as nothing here recurses.
pub const MAX_GAME_BYTES: usize = 16 << 20;
/// With its variations, if those are read.
pub const MAX_TREE_MOVES: usize = 200_000;

/// Why a game cannot be used. It displays the cause alone, so that callers can name the file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct GameError {
    pub line: u64,
    pub(super) cause: Cause,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Cause {
    #[error("{0:?} is not a tag pair such as [White \"Name\"]")]
    BadTag(String),
    #[error("the variant {0:?} is not supported: only standard chess and Chess960 are")]
    Variant(String),
    #[error("bad FEN tag: {0}")]
    Fen(FenError),
    #[error("move {0} {1}")]
    Move(String, MoveError),
    #[error("the main line has a null move")]
    NullMove,
    #[error("a null move cannot answer a check")]
    NullInCheck,
    #[error("a variation comes before the move that it would replace")]
    EarlyVariation,
    #[error("the game has more than {MAX_TREE_MOVES} moves")]
    TooManyMoves,
    #[error("a comment is never closed")]
    OpenComment,
    #[error("a variation is never closed")]
    OpenVariation,
    #[error("\")\" closes no variation")]
    StrayParenthesis,
    #[error("the game is longer than {} MiB", MAX_GAME_BYTES >> 20)]
    TooLong,
    #[error("{0}")]
    Text(String),
}
