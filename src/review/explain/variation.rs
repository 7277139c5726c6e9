//! A line of play, and the material that changes hands in it.

use crate::chess::{Color, Game, Move, Outcome, Position, Square};
use crate::field::exchange::{Capture, Exchange};
use crate::search::{Line, Score};

/// A recapture may wait this long behind checks and other captures.
const RECAPTURE_PLIES: usize = 5;

/// The best line at the end of a game that starts with one of these moves, if it can be had.
pub type Search<'a> = &'a dyn Fn(&Game, Vec<Move>) -> Option<Line>;

/// Legal moves, with the position before each and after the last.
pub struct Variation {
    start: Game,
    pub positions: Vec<Position>,
    pub moves: Vec<Move>,
    /// For the side that moves first.
    pub score: Score,
    /// How the rules end the game after the last move, if they do.
    pub outcome: Option<Outcome>,
}

/// A capture or a promotion, with the recaptures on its square.
#[derive(Clone)]
pub struct Trade {
    pub plies: Vec<usize>,
    pub winner: Color,
    /// What the winner is up afterwards, which is more than zero.
    pub pawns: i32,
    /// The ply of the winner's greatest gain.
    pub ply: usize,
}

impl Variation {
    pub fn new(start: &Game, moves: Vec<Move>, score: Score) -> Self {
        let (mut game, mut positions) = (start.clone(), vec![start.position().clone()]);
        for &mv in &moves {
            game.play(mv);
            positions.push(game.position().clone());
        }
        Self { start: start.clone(), positions, moves, score, outcome: game.outcome() }
    }

    /// The best line that follows this one until `ply`, and then plays one of `choices`.
    pub fn deviation(&self, ply: usize, choices: Vec<Move>, search: Search) -> Option<Self> {
        let game = self.start.after(&self.moves[..ply]);
        let rest = (!choices.is_empty()).then(|| search(&game, choices))??;
        let score = if ply.is_multiple_of(2) { rest.score } else { -rest.score };
        Some(Self::new(&self.start, [&self.moves[..ply], &rest.moves].concat(), score))
    }

    pub fn score_for(&self, color: Color) -> Score {
        if color == self.positions[0].turn() { self.score } else { -self.score }
    }

    pub fn end(&self) -> &Position {
        &self.positions[self.moves.len()]
    }

    /// The position after so many `plies`, or the last one.
    pub fn at(&self, plies: usize) -> &Position {
        &self.positions[plies.min(self.moves.len())]
    }

    pub fn is_mate_by(&self, color: Color) -> bool {
        self.end().is_checkmate() && self.end().turn() != color
    }

    /// Where the piece that stands on `square` after `plies` stood after `earlier` plies.
    pub fn square_at(&self, square: Square, plies: usize, earlier: usize) -> Square {
        let moves = self.moves[..plies].iter().zip(&self.positions).skip(earlier).rev();
        moves.fold(
            square,
            |at, (&mv, position)| if position.landing(mv) == at { mv.from } else { at },
        )
    }

    /// Whether the piece that stands on `square` after `plies` is still on the board after `later`.
    pub fn survives(&self, square: Square, plies: usize, later: usize) -> bool {
        let follow = |at: Square, ply: usize| match self.moves[ply] {
            mv if mv.from == at => Some(self.positions[ply].landing(mv)),
            _ => (self.victim(ply) != Some(at)).then_some(at),
        };
        (plies..later.min(self.moves.len())).try_fold(square, follow).is_some()
    }

    /// Whether the move at `ply` takes, and the next takes back.
    pub fn is_recaptured(&self, ply: usize) -> bool {
        self.victim(ply).is_some() && self.victim(ply + 1) == Some(self.moves[ply].to)
    }

    /// The square of the piece that the move at `ply` takes.
    pub fn victim(&self, ply: usize) -> Option<Square> {
        let (mv, position) = (*self.moves.get(ply)?, &self.positions[ply]);
        position.captured(mv)?;
        Some(if position.is_en_passant(mv) {
            Square::new(mv.to.file(), mv.from.rank())
        } else {
            mv.to
        })
    }

    /// The trades that start within `plies` and are not even.
    pub fn trades(&self, plies: usize) -> Vec<Trade> {
        let mut chains: Vec<Vec<usize>> = Vec::new();
        for ply in (0..self.moves.len()).filter(|&ply| self.gain(ply) > 0) {
            let square = self.moves[ply].to;
            let arrival =
                (0..ply).rev().take(RECAPTURE_PLIES).find(|&it| self.moves[it].to == square);
            match chains.iter_mut().find(|chain| chain.last().copied() == arrival) {
                Some(chain) => chain.push(ply),
                None => chains.push(vec![ply]),
            }
        }
        chains
            .into_iter()
            .filter(|chain| chain[0] < plies)
            .filter_map(|it| self.trade(it))
            .collect()
    }

    /// The pawns that `color` wins on balance, in the trades that start within `plies`.
    pub fn net_gain(&self, color: Color, plies: usize) -> i32 {
        let trades = self.trades(plies).into_iter();
        trades.map(|it| if it.winner == color { it.pawns } else { -it.pawns }).sum()
    }

    fn trade(&self, plies: Vec<usize>) -> Option<Trade> {
        let (first, last) = (plies[0], plies[plies.len() - 1]);
        let mover = |ply: usize| self.positions[ply].turn();
        let signed = |ply, pawns: i32| if mover(ply) == mover(first) { pawns } else { -pawns };
        let mut net: i32 = plies.iter().map(|&ply| signed(ply, self.gain(ply))).sum();
        if last + 1 == self.moves.len() {
            // The line may end in the middle of the trade.
            let rest = Exchange::after(&self.positions[last], self.moves[last]).captures();
            net -= signed(last, Capture::played(&rest).first().map_or(0, |it| it.worth));
        }
        let winner = if net > 0 { mover(first) } else { !mover(first) };
        let gains = plies.iter().copied().filter(|&ply| mover(ply) == winner);
        let ply = gains.rev().max_by_key(|&ply| self.gain(ply))?;
        (net != 0).then_some(Trade { plies, winner, pawns: net.abs(), ply })
    }

    /// The starting square of the piece that the move at `ply` takes, or of the pawn that it promotes.
    pub fn prize_at(&self, ply: usize) -> Square {
        self.square_at(self.victim(ply).unwrap_or(self.moves[ply].from), ply, 0)
    }

    /// The same for all that the winner of `trade` gets.
    pub fn spoils<'a>(&'a self, trade: &'a Trade) -> impl Iterator<Item = Square> + 'a {
        let own = trade.plies.iter().filter(|&&ply| self.positions[ply].turn() == trade.winner);
        own.map(|&ply| self.prize_at(ply))
    }

    pub fn gain(&self, ply: usize) -> i32 {
        self.positions[ply].gain(self.moves[ply])
    }
}
