//! The pieces of an ending, which name its table.

use std::fmt;

use crate::chess::{Color, Piece, Position};

/// The most that the format allows.
pub const MAX_PIECES: usize = 7;

/// How many of each piece each side has. In a table, the first side plays White.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Material([[u8; Piece::NUM]; Color::NUM]);

impl Material {
    pub fn of(position: &Position) -> Self {
        let side = |color| Piece::ALL.map(|piece| position.pieces_of(color, piece).len() as u8);
        Self(Color::ALL.map(side))
    }

    /// Reads a name such as `KRPvKR`.
    pub fn named(name: &str) -> Option<Self> {
        let (white, black) = name.split_once('v').filter(|_| name.len() <= MAX_PIECES + 1)?;
        let mut material = Self::default();
        for (color, letters) in [(Color::White, white), (Color::Black, black)] {
            for letter in letters.chars() {
                material.add(color, letter.to_ascii_lowercase().try_into().ok()?);
            }
        }
        Color::ALL.iter().all(|&color| material.count(color, Piece::King) == 1).then_some(material)
    }

    pub fn add(&mut self, color: Color, piece: Piece) {
        self.0[color as usize][piece as usize] += 1;
    }

    pub fn count(self, color: Color, piece: Piece) -> u8 {
        self.0[color as usize][piece as usize]
    }

    pub fn total(self) -> usize {
        self.0.as_flattened().iter().map(|&count| usize::from(count)).sum()
    }

    pub fn swapped(self) -> Self {
        Self([self.0[1], self.0[0]])
    }

    /// The way round that files are named: the side with more pieces first, or else with better ones.
    pub fn as_filed(self) -> Self {
        let rank = |mut side: [u8; Piece::NUM]| {
            side.reverse();
            (side.iter().sum::<u8>(), side)
        };
        if rank(self.0[0]) >= rank(self.0[1]) { self } else { self.swapped() }
    }

    pub fn is_symmetric(self) -> bool {
        self == self.swapped()
    }

    pub fn sides_with_pawns(self) -> usize {
        Color::ALL.iter().filter(|&&color| self.count(color, Piece::Pawn) > 0).count()
    }

    /// Whether some piece besides the kings has no twin.
    pub fn has_single_piece(self) -> bool {
        self.0.iter().any(|side| side[..Piece::King as usize].contains(&1))
    }
}

impl fmt::Display for Material {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [white, black] = Color::ALL.map(|color| {
            let letters =
                |&piece: &Piece| piece.to_string().repeat(self.count(color, piece).into());
            Piece::ALL.iter().rev().map(letters).collect::<String>().to_uppercase()
        });
        write!(f, "{white}v{black}")
    }
}
