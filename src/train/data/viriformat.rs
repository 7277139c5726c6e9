//! Whole games in viriformat, which the trainer bullet reads too: 32 bytes for the start and the
//! result, four for each move and its score, and four zeros.

use bytemuck::{Pod, Zeroable};
use cozy_chess::BoardBuilder;

use super::{DECIDED, Sample};
use crate::chess::{BitBoard, Color, Move, PackedMove, Piece, Position, Rank, Square};

/// The kind of a rook that may castle.
const UNMOVED_ROOK: u8 = 6;
const NO_EN_PASSANT: u8 = 64;
const EN_PASSANT_MOVE: u16 = 1 << PackedMove::KIND_SHIFT;
const CASTLING_MOVE: u16 = 2 << PackedMove::KIND_SHIFT;

/// A game. Its scores and its result are White's.
#[derive(Debug, PartialEq, Eq)]
pub struct Record {
    pub start: Position,
    /// Each with the score of the search that chose it, in centipawns.
    pub moves: Vec<(Move, i16)>,
    pub half_points: u8,
}

/// Numbers are little-endian.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Header {
    occupied: [u8; 8],
    /// Four bits for each occupied square: the kind, and on top the colour.
    pieces: [u8; 16],
    /// The square, and on top the side to move.
    en_passant: u8,
    halfmove_clock: u8,
    move_number: [u8; 2],
    score: [u8; 2],
    half_points: u8,
    spare: u8,
}

impl Header {
    fn new(start: &Position, half_points: u8) -> Self {
        let (setup, mut pieces) = (start.setup(), [0; _]);
        for (place, square) in start.occupied().into_iter().enumerate() {
            let Some((piece, color)) = setup.square(square) else { continue };
            let rights = setup.castle_rights(color);
            let may_castle = square.rank() == Rank::First.relative_to(color)
                && [rights.short, rights.long].contains(&Some(square.file()));
            let kind = if may_castle { UNMOVED_ROOK } else { piece as u8 };
            pieces[place / 2] |= (kind | (color as u8) << 3) << (4 * (place % 2));
        }
        let en_passant = start.legal_en_passant().map_or(NO_EN_PASSANT, |square| square as u8);
        Self {
            occupied: start.occupied().0.to_le_bytes(),
            pieces,
            en_passant: en_passant | (start.turn() as u8) << 7,
            halfmove_clock: setup.halfmove_clock,
            move_number: setup.fullmove_number.to_le_bytes(),
            half_points,
            ..Self::default()
        }
    }

    fn start(&self) -> Option<Position> {
        let mut setup = BoardBuilder::empty();
        let mut has_king = [false; Color::NUM];
        for (place, square) in BitBoard(u64::from_le_bytes(self.occupied)).into_iter().enumerate() {
            let code = self.pieces.get(place / 2)? >> (4 * (place % 2));
            let (kind, color) = (code & 7, Color::index(usize::from(code >> 3 & 1)));
            let piece = if kind == UNMOVED_ROOK {
                // The squares come from left to right.
                let rights = setup.castle_rights_mut(color);
                *(if has_king[color as usize] { &mut rights.short } else { &mut rights.long }) =
                    Some(square.file());
                Piece::Rook
            } else {
                Piece::try_index(kind.into())?
            };
            has_king[color as usize] |= piece == Piece::King;
            *setup.square_mut(square) = Some((piece, color));
        }
        setup.side_to_move = Color::index(usize::from(self.en_passant >> 7));
        setup.en_passant = Square::try_index(usize::from(self.en_passant & 127));
        setup.halfmove_clock = self.halfmove_clock;
        setup.fullmove_number = u16::from_le_bytes(self.move_number).max(1);
        Position::from_setup(&setup)
    }
}

impl Record {
    pub fn write(&self, bytes: &mut Vec<u8>) {
        bytes.extend(bytemuck::bytes_of(&Header::new(&self.start, self.half_points)));
        let mut position = self.start.clone();
        for &(mv, score) in &self.moves {
            let kind = EN_PASSANT_MOVE * u16::from(position.is_en_passant(mv))
                + CASTLING_MOVE * u16::from(position.is_castling(mv));
            bytes.extend((PackedMove::new(Some(mv)).0 | kind).to_le_bytes());
            bytes.extend(score.to_le_bytes());
            position = position.after(mv);
        }
        bytes.extend([0; 4]);
    }
}

/// An error names the game.
pub fn read(mut bytes: &[u8]) -> Result<Vec<Sample>, String> {
    let (mut samples, mut games) = (Vec::with_capacity(bytes.len() / 4), 0);
    while !bytes.is_empty() {
        games += 1;
        replay(&mut bytes, &mut samples).map_err(|cause| format!("game {games}: {cause}"))?;
    }
    Ok(samples)
}

/// Takes one game off the front of `bytes`.
fn replay(bytes: &mut &[u8], samples: &mut Vec<Sample>) -> Result<(), String> {
    let mut take = |count: usize| bytes.split_off(..count).ok_or("it is cut off");
    let header: Header = bytemuck::pod_read_unaligned(take(size_of::<Header>())?);
    let start = header.start().filter(|_| header.half_points <= 2);
    let mut position = start.ok_or("it has no legal start, or no result")?;
    for ply in 1..=u16::MAX {
        let [mv, score] = bytemuck::pod_read_unaligned::<[u16; 2]>(take(4)?).map(u16::from_le);
        let Some(mv) = PackedMove(mv).unpack() else { return Ok(()) };
        let next = position.try_after(mv).ok_or_else(|| format!("{mv} is illegal at ply {ply}"))?;
        let (centipawns, half_points) = match position.turn() {
            Color::White => (score.cast_signed(), header.half_points),
            Color::Black => (score.cast_signed().saturating_neg(), 2 - header.half_points),
        };
        let is_quiet =
            i32::from(centipawns).abs() < DECIDED && !position.in_check() && position.is_quiet(mv);
        samples.push(Sample { position, centipawns, half_points, ply, is_quiet });
        position = next;
    }
    Err("it has no end".into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::position;

    fn bytes(fen: &str, moves: &[(&str, i16)], half_points: u8) -> Vec<u8> {
        let moves = moves.iter().map(|&(mv, score)| (mv.parse().unwrap(), score)).collect();
        let mut bytes = Vec::new();
        Record { start: position(fen), moves, half_points }.write(&mut bytes);
        bytes
    }

    #[test]
    fn the_bytes_are_as_the_format_defines_them() {
        let fen = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
        assert_eq!(
            hex::encode(bytes(fen, &[("e2e4", 10), ("e7e5", -30)], 2)),
            [
                "ffff00000000ffff",
                "1642256100000000888888889ecaade9",
                "4000010000000200",
                "0c070a00"
            ]
            .concat()
                + "3409e2ff00000000"
        );
    }

    #[test]
    fn castling_en_passant_and_promotion_come_back_with_their_labels() {
        let fen = "1r2k3/6P1/8/8/3pP3/8/8/4K2R b Hb e3 0 9";
        let moves = [("d4e3", 5), ("e1h1", 40), ("e8b8", 1500), ("g7g8q", 7)];
        let bytes = bytes(fen, &moves, 2);
        assert_eq!([33, 37, 41, 45].map(|place| bytes[place] >> 6), [1, 2, 2, 3]);
        let samples = read(&[&bytes[..], &bytes].concat()).unwrap();
        assert_eq!(
            (samples.len(), samples[4].position.to_string()),
            (8, position(fen).to_string())
        );
        let labels: Vec<_> =
            samples.iter().map(|it| (it.centipawns, it.half_points, it.is_quiet)).collect();
        assert_eq!(labels[..4], [(-5, 0, false), (40, 2, true), (-1500, 0, false), (7, 2, false)]);
    }

    #[test]
    fn any_damaged_byte_is_read_or_refused_and_a_cut_is_refused() {
        let whole = bytes("r3k3/8/8/8/8/8/4P3/4K2R w Kq - 0 1", &[("e2e4", 0), ("e8a8", 0)], 1);
        for place in 0..whole.len() {
            assert_eq!(read(&whole[..place]).is_ok(), place == 0);
            for byte in 0..=u8::MAX {
                let mut damaged = whole.clone();
                damaged[place] = byte;
                assert!(
                    read(&damaged).map_or_else(|it| it.starts_with("game "), |it| it.len() <= 2)
                );
            }
        }
    }
}
