//! The line that punishes a mistake, and what it wins.

use super::reason::Reason;
use crate::chess::{Color, Move, Position, Square};
use crate::field::exchange::Exchange;

/// Material must still be won this many plies after it was taken.
const KEPT_PLIES: usize = 3;

/// Legal moves, with the position before each and after the last.
pub struct Line {
    pub positions: Vec<Position>,
    pub moves: Vec<Move>,
}

impl Line {
    pub fn new(start: Position, moves: &[Move]) -> Self {
        let mut positions = vec![start];
        for (ply, &mv) in moves.iter().enumerate() {
            positions.push(positions[ply].after(mv));
        }
        Self { positions, moves: moves.into() }
    }

    fn first_mover(&self) -> Color {
        self.positions[0].turn()
    }

    /// In how many moves `color` mates, if the line ends so.
    pub fn mate_by(&self, color: Color) -> Option<usize> {
        let end = &self.positions[self.moves.len()];
        (end.is_checkmate() && end.turn() != color).then_some(self.moves.len().div_ceil(2))
    }

    /// Whether there is a move at `ply`, and it captures, promotes or checks.
    pub fn is_forcing(&self, ply: usize) -> bool {
        let forces = |&mv| !self.positions[ply].is_quiet(mv) || self.positions[ply + 1].in_check();
        self.moves.get(ply).is_some_and(forces)
    }

    /// The first mover's lead in pawns once the checks and captures from `ply` on are over.
    pub fn settled_material(&self, ply: usize) -> i32 {
        let last = self.moves.len();
        let is_calm = |&ply: &usize| !self.is_forcing(ply) && !self.positions[ply].in_check();
        let calm = (ply..last).find(is_calm).unwrap_or(last);
        let position = &self.positions[calm];
        // A line may end in the middle of an exchange.
        let square = self.moves.last().filter(|_| calm == last).map(|mv| mv.to);
        let pending = square.and_then(|it| Exchange::on(position, it)).map_or(0, |it| it.outcome());
        let sign = if position.turn() == self.first_mover() { 1 } else { -1 };
        position.material(self.first_mover()) + sign * pending
    }
}

/// The best play after a mistake. The *attacker* moves at its even plies.
pub struct Refutation {
    pub line: Line,
    pub attacker: Color,
    /// The lead that the attacker must pass for the mistake to have cost material.
    pub par: i32,
}

impl Refutation {
    pub fn position(&self, ply: usize) -> &Position {
        &self.line.positions[ply]
    }

    pub fn mv(&self, ply: usize) -> Option<Move> {
        self.line.moves.get(ply).copied()
    }

    pub fn san(&self, ply: usize) -> String {
        self.position(ply).san(self.line.moves[ply])
    }

    pub fn capture(&self, ply: usize) -> Option<Move> {
        self.mv(ply).filter(|&mv| self.position(ply).captured(mv).is_some())
    }

    pub fn mates(&self) -> bool {
        self.line.mate_by(self.attacker).is_some()
    }

    /// Whether the play from `start` through the move at `end` wins material and keeps it, or mates.
    pub fn pays(&self, start: usize, end: usize) -> bool {
        let kept = [end + 1, end + 1 + KEPT_PLIES].map(|ply| self.line.settled_material(ply));
        let par = self.par.max(self.position(start).material(self.attacker));
        self.mates() || kept[0].min(kept[1]) > par
    }

    /// The ply at which the piece on `square` is taken, within `plies` after `start`, wherever it goes.
    pub fn fall_of(&self, mut square: Square, start: usize, plies: usize) -> Option<usize> {
        for ply in start..=start + plies {
            match self.mv(ply)? {
                mv if mv.from == square => square = mv.to,
                mv if mv.to == square => return self.capture(ply).map(|_| ply),
                _ => {}
            }
        }
        None
    }

    /// A reason that arises at `ply`, told from the start of the line.
    pub fn led_up_to(&self, ply: usize, mut reason: Reason) -> Reason {
        let lead: Vec<String> = (0..ply).map(|ply| self.san(ply)).collect();
        reason.sentence = match reason.sentence.strip_prefix("the ") {
            _ if ply > 0 => format!("After {}, {}", lead.join(" "), reason.sentence),
            Some(rest) => format!("The {rest}"),
            None => reason.sentence,
        };
        let lead = self.line.moves[..ply].iter().step_by(2);
        reason.threats(lead.map(|mv| (mv.from, mv.to)))
    }
}
