//! The geometric field of both colours at once, from shifts of whole sets of pieces.
//!
//! Two pieces never bear on a square from the same direction, so each direction adds at most one to a
//! count. There is no branch and no table of sliding moves, which makes this quicker than visiting the pieces.
//!
//! The four lanes of a vector hold two sets of White's and then two of Black's.

use wide::u64x4;

use super::Counts;
use super::attacks::Attacks;
use crate::chess::{BitBoard, Color, File, Piece, Position, attacks};

#[inline(always)]
pub fn attacks_of_both(position: &Position) -> [Attacks; Color::NUM] {
    let [white, black] = Color::ALL.map(|color| position.side(color).0);
    let empty = u64x4::splat(!(white | black));
    let with_queens = |piece| {
        let [pieces, queens] = [piece, Piece::Queen].map(|it| position.pieces(it).0);
        u64x4::from_array([pieces & white, queens & white, pieces & black, queens & black])
    };
    let (bishops, rooks) = (with_queens(Piece::Bishop), with_queens(Piece::Rook));
    let diagonal = [
        slide::<1, 1>(bishops, empty),
        slide::<-1, 1>(bishops, empty),
        slide::<1, -1>(bishops, empty),
        slide::<-1, -1>(bishops, empty),
    ];
    let straight = [
        slide::<0, 1>(rooks, empty),
        slide::<0, -1>(rooks, empty),
        slide::<1, 0>(rooks, empty),
        slide::<-1, 0>(rooks, empty),
    ];
    let knights = position.pieces(Piece::Knight).0;
    let [one_file, two_files] =
        [1, 2].map(|files| sideways(knights & white, knights & black, files));
    let jumps = [one_file << 16, one_file >> 16, two_files << 8, two_files >> 8];
    let pawns = position.pieces(Piece::Pawn).0;
    let captures = sideways((pawns & white) << 8, (pawns & black) >> 8, 1);
    let [white_ring, black_ring] =
        Color::ALL.map(|it| attacks(Piece::King, it, position.king(it), BitBoard::EMPTY).0);
    let rings = u64x4::from_array([white_ring, 0, black_ring, 0]);

    let mut planes = Planes::default();
    let (diagonal, straight) = (planes.add_all(diagonal), planes.add_all(straight));
    let (jumps, captures, rings) =
        (planes.add_all(jumps), planes.add_all([captures]), planes.add_all([rings]));
    let planes = planes.sum_of_pairs();
    let side = |lane: usize| Attacks {
        counts: Counts::from_planes(planes.map(|plane| plane[lane])),
        by_kind: [
            captures[lane] | captures[lane + 1],
            jumps[lane] | jumps[lane + 1],
            diagonal[lane],
            straight[lane],
            diagonal[lane + 1] | straight[lane + 1],
            rings[lane],
        ]
        .map(BitBoard),
    };
    [side(0), side(2)]
}

/// The squares that `sliders` bear on in one direction, by Kogge-Stone fill.
#[inline(always)]
fn slide<const FILES: i32, const RANKS: i32>(mut sliders: u64x4, empty: u64x4) -> u64x4 {
    let shift = |squares: u64x4, steps: u32| {
        let bits = 8 * RANKS + FILES;
        let distance = bits.unsigned_abs() * steps;
        if bits > 0 { squares << distance } else { squares >> distance }
    };
    let unwrapped = u64x4::splat(landing_files(FILES));
    let mut open = empty & unwrapped;
    for steps in [1, 2, 4] {
        sliders |= open & shift(sliders, steps);
        open &= shift(open, steps);
    }
    shift(sliders, 1) & unwrapped
}

/// Each colour's squares, moved so many `files` towards the h-file and towards the a-file.
#[inline(always)]
fn sideways(white: u64, black: u64, files: i32) -> u64x4 {
    let (east, west) = (landing_files(files), landing_files(-files));
    let [white, black] = [white, black].map(|it| [it << files & east, it >> files & west]);
    u64x4::from_array([white[0], white[1], black[0], black[1]])
}

/// Where a step of so many `files` towards the h-file can land without wrapping round the board.
#[inline(always)]
fn landing_files(files: i32) -> u64 {
    let rank = if files > 0 { u8::MAX << files } else { u8::MAX >> -files };
    u64::from(rank) * File::A.bitboard().0
}

/// [`Counts`] in each lane.
#[derive(Default)]
struct Planes([u64x4; Counts::PLANES]);

impl Planes {
    /// Adds one on each of `sets`, and returns their union.
    #[inline(always)]
    fn add_all<const N: usize>(&mut self, sets: [u64x4; N]) -> [u64; 4] {
        let mut union = u64x4::default();
        for mut carry in sets {
            union |= carry;
            // A lane counts to at most 14, so only the sum of two lanes needs the last plane.
            for plane in &mut self.0[..Counts::PLANES - 1] {
                (*plane, carry) = (*plane ^ carry, *plane & carry);
            }
        }
        union.to_array()
    }

    /// Adds each colour's two lanes together.
    #[inline(always)]
    fn sum_of_pairs(self) -> [[u64; 4]; Counts::PLANES] {
        let (mut sums, mut carry) = ([[0; _]; _], u64x4::default());
        for (sum, plane) in sums.iter_mut().zip(self.0) {
            let lanes = plane.to_array();
            let partner = u64x4::from_array([lanes[1], lanes[0], lanes[3], lanes[2]]);
            *sum = (plane ^ partner ^ carry).to_array();
            carry = (plane & partner) | ((plane ^ partner) & carry);
        }
        sums
    }
}
