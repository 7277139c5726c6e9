//! The classic evaluation terms, read off the field: mobility, king safety, space and passed pawns.
//! Each value of each term is an input.

use crate::chess::{
    BitBoard, Color, Piece, Position, ahead_of, attacks, forward, passed_pawns, pawn_captures,
    seen_by,
};
use crate::field::Field;

const TERMS: usize = 12;
const VALUES: usize = 64;
/// One's own terms, then the opponent's.
pub const INPUTS: usize = 2 * TERMS * VALUES;

/// As White sees them: c3 to f6, and the far half of the board.
const CENTRE: BitBoard = BitBoard(0x0000_3c3c_3c3c_0000);
const ENEMY_HALF: BitBoard = BitBoard(0xffff_ffff_0000_0000);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Terms([u8; TERMS]);

impl Terms {
    #[inline(always)]
    pub fn both(position: &Position, field: &Field) -> [Self; Color::NUM] {
        let passed = passed_pawns(position);
        [
            Self::new(position, field, passed, Color::White),
            Self::new(position, field, passed, Color::Black),
        ]
    }

    #[inline(always)]
    fn new(position: &Position, field: &Field, passed: BitBoard, color: Color) -> Self {
        let side = Side { position, field, color };
        let [zone, flights, checks, attackers] = side.king_attack();
        let dominated = field.dominated_by(color);
        let values = [
            side.mobility(Piece::Knight),
            side.mobility(Piece::Bishop),
            side.mobility(Piece::Rook),
            side.mobility(Piece::Queen),
            zone,
            flights,
            checks,
            attackers,
            (dominated & CENTRE).len(),
            (dominated & seen_by(ENEMY_HALF, color)).len(),
            side.runners(passed),
            side.pawn_pushes(),
        ];
        Self(values.map(|value| value as u8))
    }

    /// The inputs for the side that has these terms, or for its opponent.
    #[inline(always)]
    pub fn inputs(self, for_opponent: bool) -> impl Iterator<Item = usize> {
        let first = TERMS * for_opponent as usize;
        (0..TERMS).map(move |term| (first + term) * VALUES + self.0[term] as usize % VALUES)
    }
}

/// Two numbers as one value. `low` stops short of `span`, and `high` where the values end.
#[inline(always)]
fn pair(high: u32, low: u32, span: u32) -> u32 {
    high.min(VALUES as u32 / span - 1) * span + low.min(span - 1)
}

struct Side<'a> {
    position: &'a Position,
    field: &'a Field,
    color: Color,
}

impl Side<'_> {
    /// How many pieces of a kind there are, and the squares they reach that no lesser enemy does.
    #[inline(always)]
    fn mobility(&self, piece: Piece) -> u32 {
        let &Self { position, field, color } = self;
        let fixed = position.side(color) - position.non_pawns(color);
        let squares =
            field.reach_of(color, piece) - fixed - field.reach_of_lesser(!color)[piece as usize];
        pair(position.pieces_of(color, piece).len(), squares.len(), 21)
    }

    /// The force round the enemy king: the counts on its zone, its weak and its free squares, the
    /// kinds of piece that have a safe check, and the kinds that reach the zone.
    #[inline(always)]
    fn king_attack(&self) -> [u32; 4] {
        let &Self { position, field, color } = self;
        let ring = field.reach_of(!color, Piece::King);
        let zone = ring | forward(ring, !color);
        // A square that only the king guards falls to any two attackers.
        let weak = ring & field.reach(color) & !field.counts(!color).several();
        let safe =
            (!field.reach(!color) | (weak & field.counts(color).several())) - position.side(color);
        let flights = ring - field.reach(color) - position.side(!color);

        let mut checkers = 0;
        let mut attackers = !field.reach_of(color, Piece::Pawn).is_disjoint(zone) as u32;
        for piece in [Piece::Knight, Piece::Bishop, Piece::Rook, Piece::Queen] {
            let reach = field.reach_of(color, piece);
            let checking = attacks(piece, !color, position.king(!color), position.occupied());
            checkers = 2 * checkers + !(checking & safe).is_disjoint(reach) as u32;
            attackers = 2 * attackers + !reach.is_disjoint(zone) as u32;
        }
        let queens = position.pieces_of(color, Piece::Queen).len();
        [
            pair(queens, field.counts(color).sum(zone) as u32, 32),
            pair(weak.len(), flights.len(), 8),
            pair((ring & field.dominated_by(color)).len(), checkers, 16),
            pair(queens, attackers, 32),
        ]
    }

    /// The rank of the leading passed pawn whose whole way is clear, and of that whose next step is.
    #[inline(always)]
    fn runners(&self, passed: BitBoard) -> u32 {
        let &Self { position, field, color } = self;
        let passed = passed & position.side(color);
        let barred = position.side(!color) | field.dominated_by(!color);
        let leader = |pawns| (seen_by(pawns, color).0 | 1).ilog2() / 8;
        let stepping = passed - forward(barred | position.occupied(), !color);
        pair(leader(passed - ahead_of(barred, !color)), leader(stepping), 8)
    }

    /// The enemy pieces that a safe pawn push would attack, and the number of such pushes.
    #[inline(always)]
    fn pawn_pushes(&self) -> u32 {
        let &Self { position, field, color } = self;
        let pushes = forward(position.pieces_of(color, Piece::Pawn), color) - position.occupied();
        let safe = pushes - field.dominated_by(!color);
        let [west, east] = pawn_captures(safe, color);
        pair(((west | east) & position.non_pawns(!color)).len(), safe.len(), 16)
    }
}
