//! A position together with the moves that led to it.

use std::collections::HashSet;
use std::fmt;

use super::{Color, Move, Position, color_name};

/// How the rules end a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Checkmate { winner: Color },
    Stalemate,
    Repetition,
    FiftyMoves,
    InsufficientMaterial,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Checkmate { winner } => write!(f, "{} mates", color_name(*winner)),
            Self::Stalemate => f.write_str("Draw by stalemate"),
            Self::Repetition => f.write_str("Draw by threefold repetition"),
            Self::FiftyMoves => f.write_str("Draw by the fifty-move rule"),
            Self::InsufficientMaterial => f.write_str("Draw by insufficient material"),
        }
    }
}

/// A start position and legal moves from it.
#[derive(Clone, Debug, Default)]
pub struct Game {
    #[cfg(feature = "lab")]
    start: Position,
    moves: Vec<Move>,
    position: Position,
    earlier_keys: Vec<u64>,
}

impl Game {
    pub fn new(start: Position) -> Self {
        Self {
            #[cfg(feature = "lab")]
            start: start.clone(),
            position: start,
            moves: Vec::new(),
            earlier_keys: Vec::new(),
        }
    }

    /// Plays `mv`, which must be legal.
    pub fn play(&mut self, mv: Move) {
        self.earlier_keys.push(self.position.key());
        self.position = self.position.after(mv);
        self.moves.push(mv);
        if self.position.halfmove_clock() == 0 {
            self.earlier_keys.clear();
        }
    }

    #[cfg(feature = "lab")]
    pub fn start(&self) -> &Position {
        &self.start
    }

    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The game with these legal `moves` added.
    pub fn after(&self, moves: &[Move]) -> Self {
        let mut game = self.clone();
        for &mv in moves {
            game.play(mv);
        }
        game
    }

    /// The position after the last move.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The keys of the earlier positions that could still recur, oldest first.
    pub fn earlier_keys(&self) -> &[u64] {
        &self.earlier_keys
    }

    /// Whether any position has stood twice since the last capture or pawn move.
    pub fn has_repeated(&self) -> bool {
        let mut seen = HashSet::from([self.position.key()]);
        !self.earlier_keys.iter().all(|&key| seen.insert(key))
    }

    /// How the game has ended, counting draws that a player could claim.
    pub fn outcome(&self) -> Option<Outcome> {
        let position = &self.position;
        let key = position.key();
        if position.is_checkmate() {
            Some(Outcome::Checkmate { winner: !position.turn() })
        } else if !position.has_legal_move() {
            Some(Outcome::Stalemate)
        } else if position.has_insufficient_material() {
            Some(Outcome::InsufficientMaterial)
        } else if position.is_fifty_move_draw() {
            Some(Outcome::FiftyMoves)
        } else {
            let earlier = self.earlier_keys.iter().filter(|&&earlier| earlier == key).count();
            (earlier >= 2).then_some(Outcome::Repetition)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::position;

    fn outcome(fen: &str, moves: &str) -> Option<Outcome> {
        let mut game = Game::new(position(fen));
        for text in moves.split_whitespace() {
            game.play(game.position().parse_move(text).unwrap());
        }
        game.outcome()
    }

    #[test]
    fn en_passant_tells_positions_apart_only_when_it_is_legal() {
        let moves = "e4 Kd8 Nf3 Ke8 Ng1 Kd8 Nf3 Ke8 Ng1";
        assert_eq!(outcome("4k3/8/8/8/8/8/4P3/4K1N1 w - -", moves), Some(Outcome::Repetition));
        assert_eq!(outcome("4k3/8/8/8/5p2/8/4P3/4K1N1 w - -", moves), None);
        let pinned = "5k2/8/8/8/5p2/8/4P3/4KRN1 w - -";
        let moves = "e4 Kf7 Nh3 Kf8 Ng1 Kf7 Nh3 Kf8 Ng1";
        assert_eq!(outcome(pinned, moves), Some(Outcome::Repetition));
    }

    #[test]
    fn mate_outranks_the_fifty_move_rule() {
        let fen = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 99 80";
        assert_eq!(outcome(fen, "Ra8"), Some(Outcome::Checkmate { winner: Color::White }));
        assert_eq!(outcome(fen, "Ra7"), Some(Outcome::FiftyMoves));
    }

    #[test]
    fn material_is_insufficient_only_when_no_mate_can_arise() {
        for (rank, dead) in [
            ("8", true),
            ("N7", true),
            ("B1b5", true),
            ("Bb6", false),
            ("Nn6", false),
            ("P7", false),
        ] {
            let expected = dead.then_some(Outcome::InsufficientMaterial);
            assert_eq!(outcome(&format!("7k/8/8/8/{rank}/8/8/7K w - -"), ""), expected, "{rank}");
        }
    }
}
