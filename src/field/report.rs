//! The field for people and scripts: who bears on each square, and what follows from that.

use arrayvec::ArrayVec;

use super::{Field, Rays};
use crate::chess::{Color, File, Piece, Position, Rank, Square};

/// No position has more pieces of one colour.
const MAX_PIECES: usize = 16;

/// a1, a2 and so on to h8.
pub(super) fn in_text_order() -> impl Iterator<Item = Square> {
    File::ALL.into_iter().flat_map(|file| Rank::ALL.map(|rank| Square::new(file, rank)))
}

/// A piece that bears on a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    pub from: Square,
    pub piece: Piece,
    /// Whether its ray passed through another piece on the way.
    pub battery: bool,
}

/// Which colours bear on a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    White,
    Black,
    Contested,
    Neutral,
}

/// What stands on a square and what bears on it.
#[derive(Clone, Debug, Default)]
pub struct SquareReport {
    pub occupant: Option<(Piece, Color)>,
    origins: [ArrayVec<Origin, MAX_PIECES>; Color::NUM],
}

impl SquareReport {
    /// The pieces of `color` that bear on the square, sorted by the names of their squares.
    pub fn origins(&self, color: Color) -> &[Origin] {
        &self.origins[color as usize]
    }

    pub fn count(&self, color: Color) -> i32 {
        self.origins(color).len() as i32
    }

    pub fn tension(&self) -> i32 {
        self.count(Color::White) * self.count(Color::Black)
    }

    pub fn net(&self) -> i32 {
        self.count(Color::White) - self.count(Color::Black)
    }

    pub fn load(&self) -> i32 {
        self.count(Color::White) + self.count(Color::Black)
    }

    /// By how many the occupant's attackers outnumber its defenders.
    pub fn fragility(&self) -> i32 {
        self.occupant.map_or(0, |(_, color)| (self.count(!color) - self.count(color)).max(0))
    }

    pub fn is_hanging(&self) -> bool {
        self.fragility() > 0 && self.occupant.is_some_and(|(piece, _)| piece != Piece::King)
    }

    pub fn state(&self) -> State {
        match (self.count(Color::White), self.count(Color::Black)) {
            (0, 0) => State::Neutral,
            (_, 0) => State::White,
            (0, _) => State::Black,
            _ => State::Contested,
        }
    }
}

/// The origin lists of all 64 squares.
#[derive(Clone, Debug)]
pub struct FieldReport {
    pub position: Position,
    pub rays: Rays,
    squares: Vec<SquareReport>,
}

impl FieldReport {
    pub fn new(position: &Position, rays: Rays) -> Self {
        let mut squares = vec![SquareReport::default(); Square::NUM];
        for from in in_text_order() {
            let occupant = position.piece_on(from).zip(position.color_on(from));
            squares[from as usize].occupant = occupant;
            let Some((piece, color)) = occupant else { continue };
            let direct = Rays::Geometric.reach(position, piece, color, from);
            for to in rays.reach(position, piece, color, from) {
                let origin = Origin { from, piece, battery: !direct.has(to) };
                squares[to as usize].origins[color as usize].push(origin);
            }
        }
        Self { position: position.clone(), rays, squares }
    }

    pub fn square(&self, square: Square) -> &SquareReport {
        &self.squares[square as usize]
    }

    /// Every square, from a1 to h8.
    pub fn squares(&self) -> impl Iterator<Item = (Square, &SquareReport)> {
        Square::ALL.into_iter().zip(&self.squares)
    }

    /// The number of squares in `state`.
    pub fn count(&self, state: State) -> usize {
        self.squares.iter().filter(|square| square.state() == state).count()
    }

    pub fn total_tension(&self) -> i32 {
        self.squares.iter().map(SquareReport::tension).sum()
    }

    pub fn mobility(&self, color: Color) -> i32 {
        Field::new(&self.position, Rays::Geometric).mobility(&self.position, color)
    }
}
