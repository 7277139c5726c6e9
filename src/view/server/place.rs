//! A place in a game. The page sends it with every request, so the server remembers nothing.

use serde::Deserialize;
use serde_json::{Value, json};

use super::Refusal;
use crate::chess::{Color, Game, Move, ParsedFen, Position};
use crate::search::Line;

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

    /// Other moves from the same start.
    pub fn play(&self, moves: &[String]) -> Result<Game, Refusal> {
        let mut game = Game::new(read_start(&self.fen)?);
        play_on(&mut game, moves).map(|()| game)
    }

    /// As much of the game as is sound, and what is wrong with the rest.
    pub fn salvage(&self) -> (Game, Option<Refusal>) {
        match read_start(&self.fen).map(Game::new) {
            Ok(mut game) => {
                let fault = play_on(&mut game, &self.moves).err();
                (game, fault)
            }
            Err(fault) => (Game::default(), Some(fault)),
        }
    }
}

fn play_on(game: &mut Game, moves: &[String]) -> Result<(), Refusal> {
    for text in moves {
        game.play(read_move(game.position(), text)?);
    }
    Ok(())
}

pub fn read_move(position: &Position, uci: &str) -> Result<Move, Refusal> {
    let refuse = |cause| Refusal::new(format!("move {} {cause}", move_number(position)));
    position.parse_uci(uci).map_err(refuse)
}

pub fn read_start(fen: &str) -> Result<Position, Refusal> {
    Ok(if fen.is_empty() { Position::default() } else { read_fen(fen)?.position })
}

pub fn read_fen(fen: &str) -> Result<ParsedFen, Refusal> {
    ParsedFen::new(fen, None).map_err(|cause| Refusal::new(format!("bad FEN: {cause}")))
}

/// `12.` before White's move and `12…` before Black's.
pub fn move_number(position: &Position) -> String {
    let dots = if position.turn() == Color::White { '.' } else { '…' };
    format!("{}{dots}", position.move_number())
}

/// Moves as a book prints them, such as `12… Nf6 13. e5`.
fn spell_line(position: &Position, moves: &[Move]) -> String {
    let numbered = |position: &Position, mv| match position.turn() {
        Color::White => format!("{} {}", move_number(position), position.san(mv)),
        Color::Black => position.san(mv),
    };
    let text = position.spell(moves, numbered).join(" ");
    if position.turn() == Color::Black { format!("{} {text}", move_number(position)) } else { text }
}

/// A line of the engine or the mate solver, with its score for White.
pub fn describe_line(position: &Position, line: &Line) -> Option<Value> {
    let uci = position.uci(*line.moves.first()?);
    let for_white = if position.turn() == Color::White { line.score } else { -line.score };
    let score = for_white.normalised(position).to_string().replace('-', "−");
    Some(json!({ "score": score, "uci": uci, "text": spell_line(position, &line.moves) }))
}
