//! A place in a game. The page sends it with every request, so the server remembers nothing.

use serde::Deserialize;

use super::Refusal;
use crate::chess::{Color, Game, ParsedFen, Position};

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Place {
    /// Empty for the start position.
    fen: String,
    moves: Vec<String>,
    /// How many of the moves are on the board.
    ply: usize,
}

impl Place {
    /// The game with all its moves.
    pub fn whole_game(&self) -> Result<Game, Refusal> {
        self.play(&self.moves)
    }

    /// The game as far as the board has got.
    pub fn game_so_far(&self) -> Result<Game, Refusal> {
        let (ply, length) = (self.ply, self.moves.len());
        let beyond = || Refusal::new(format!("ply {ply} is beyond the line's end at {length}"));
        self.play(self.moves.get(..ply).ok_or_else(beyond)?)
    }

    fn play(&self, moves: &[String]) -> Result<Game, Refusal> {
        let start = match self.fen.as_str() {
            "" => Position::default(),
            fen => read_fen(fen)?.position,
        };
        let mut game = Game::new(start);
        for text in moves {
            let position = game.position();
            let refuse = |cause| Refusal::new(format!("move {} {cause}", move_number(position)));
            game.play(position.parse_uci(text).map_err(refuse)?);
        }
        Ok(game)
    }
}

pub fn read_fen(fen: &str) -> Result<ParsedFen, Refusal> {
    ParsedFen::new(fen, None).map_err(|cause| Refusal::new(format!("bad FEN: {cause}")))
}

/// `12.` before White's move and `12…` before Black's.
pub fn move_number(position: &Position) -> String {
    let dots = if position.turn() == Color::White { '.' } else { '…' };
    format!("{}{dots}", position.move_number())
}
