//! Reading the `position` command.

use super::command::split_at;
use crate::chess::{FenError, Game, MoveError, ParsedFen, Position, Variant};

#[derive(Debug, thiserror::Error)]
pub enum PositionError {
    #[error("position takes startpos or fen, then moves, but got {0:?}")]
    Form(String),
    #[error("bad FEN {0:?}: {1}")]
    Fen(String, FenError),
    #[error("move {0} of the list: {1}")]
    Move(usize, MoveError),
}

/// The game that the words after `position` describe, and notes on what its FEN had to lose.
pub fn read_game(words: &[&str], variant: Variant) -> Result<(Game, Vec<String>), PositionError> {
    let (setup, moves) = split_at(words, "moves");
    let start = setup.iter().position(|&word| word == "startpos" || word == "fen");
    let fen = match &setup[start.unwrap_or(0)..] {
        ["startpos"] => Position::default().to_string(),
        ["fen", fields @ ..] => fields.join(" "),
        _ => return Err(PositionError::Form(setup.join(" "))),
    };
    let parsed = ParsedFen::new(&fen, Some(variant)).map_err(|e| PositionError::Fen(fen, e))?;
    let mut game = Game::new(parsed.position);
    for (index, text) in moves.iter().enumerate() {
        game.play(game.position().parse_uci(text).map_err(|e| PositionError::Move(index + 1, e))?);
    }
    Ok((game, parsed.notes))
}
