//! A labelled position, in the 32 bytes that the trainer bullet reads.

use bulletformat::ChessBoard;
use cozy_chess::BoardBuilder;

use crate::chess::{Color, Piece, Position, Square};

pub const BYTES: usize = size_of::<ChessBoard>();

/// The labels are for the side to move. Castling rights, en passant and the clock are not kept, and
/// a position with Black to move comes back with the colours swapped.
#[derive(Debug, PartialEq, Eq)]
pub struct Sample {
    pub position: Position,
    pub centipawns: i16,
    /// 0 for a loss, 1 for a draw and 2 for a win.
    pub half_points: u8,
    /// Plies since the start position, or 0 in data of version 1.
    pub ply: u16,
}

impl Sample {
    pub fn to_bytes(&self) -> Vec<u8> {
        let (position, us) = (&self.position, self.position.turn());
        let sides = [us, !us].map(|color| position.side(color));
        let mut sets = sides.into_iter().chain(Piece::ALL.map(|piece| position.pieces(piece)));
        let sets = [(); 8].map(|()| {
            let squares = sets.next().unwrap_or_default();
            (if us == Color::White { squares } else { squares.flip_ranks() }).0
        });
        let ChessBoard { occ, pcs, score, result, ksq, opp_ksq, .. } =
            ChessBoard::from_raw(sets, 0, self.centipawns, f32::from(self.half_points) / 2.0)
                .expect("every occupied square holds a piece");
        let extra = [&self.ply.to_le_bytes()[..], &[0]].concat();
        [&occ.to_le_bytes()[..], &pcs, &score.to_le_bytes(), &[result, ksq, opp_ksq], &extra]
            .concat()
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, String> {
        let fields = || {
            let (occ, rest) = bytes.split_first_chunk()?;
            let (pcs, &[low, high, result, _, _, ply_low, ply_high, _]) =
                rest.split_first_chunk()?
            else {
                return None;
            };
            let (occ, score) = (u64::from_le_bytes(*occ), i16::from_le_bytes([low, high]));
            let board = ChessBoard { occ, pcs: *pcs, score, result, ..ChessBoard::default() };
            Some((board, u16::from_le_bytes([ply_low, ply_high])))
        };
        let (board, ply) = fields().ok_or("it is cut off")?;
        if board.occ.count_ones() > 32 || board.result > 2 {
            return Err("it has more than 32 pieces, or no result".into());
        }
        let mut setup = BoardBuilder::empty();
        for (code, square) in board {
            let piece = Piece::try_index(usize::from(code % 8)).ok_or("it has an unknown piece")?;
            let color = Color::index(usize::from(code / 8));
            *setup.square_mut(Square::index(square.into())) = Some((piece, color));
        }
        let position = Position::from_setup(&setup).ok_or("it is not a legal position")?;
        Ok(Self { position, centipawns: board.score, half_points: board.result, ply })
    }
}

#[cfg(test)]
mod tests {
    use bulletformat::BulletFormat;

    use super::*;
    use crate::testing::position;

    #[test]
    fn the_bytes_are_those_that_bullet_makes_of_the_same_position() {
        let fen = "r3k3/8/8/3n4/8/8/4P3/4K2Q b - - 0 1";
        let bytes =
            Sample { position: position(fen), centipawns: -120, half_points: 0, ply: 0 }.to_bytes();
        let theirs: ChessBoard = format!("{fen} | 120 | 1.0").parse().unwrap();
        assert_eq!(bytes, ChessBoard::as_bytes_slice(&[theirs]));
        let position = position("4k2q/4p3/8/8/3N4/8/8/R3K3 w - -");
        assert_eq!(
            Sample::from_bytes(&bytes),
            Ok(Sample { position, centipawns: -120, half_points: 0, ply: 0 })
        );
    }

    #[test]
    fn damage_is_refused() {
        for bytes in [&[0; BYTES][..], &[0xff; BYTES], &[1; BYTES], &[0; BYTES - 1]] {
            assert!(Sample::from_bytes(bytes).is_err());
        }
    }
}
