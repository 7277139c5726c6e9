//! A labelled position, in the 32 bytes that the trainer bullet reads.

use bulletformat::ChessBoard;

use crate::chess::{Color, Piece, Position};

pub const BYTES: usize = size_of::<ChessBoard>();

/// The labels are for the side to move. Castling rights, en passant and the clock are not kept, and
/// a position with Black to move comes back with the colours swapped.
#[derive(Debug, PartialEq, Eq)]
pub struct Sample {
    pub position: Position,
    pub centipawns: i16,
    /// 0 for a loss, 1 for a draw and 2 for a win.
    pub half_points: u8,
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
        let ChessBoard { occ, pcs, score, result, ksq, opp_ksq, extra } =
            ChessBoard::from_raw(sets, 0, self.centipawns, f32::from(self.half_points) / 2.0)
                .expect("every occupied square holds a piece");
        [&occ.to_le_bytes()[..], &pcs, &score.to_le_bytes(), &[result, ksq, opp_ksq], &extra]
            .concat()
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, String> {
        let fields = || {
            let (occ, rest) = bytes.split_first_chunk()?;
            let (pcs, &[low, high, result, ..]) = rest.split_first_chunk()? else { return None };
            let (occ, score) = (u64::from_le_bytes(*occ), i16::from_le_bytes([low, high]));
            Some(ChessBoard { occ, pcs: *pcs, score, result, ..ChessBoard::default() })
        };
        let board = fields().filter(|_| bytes.len() == BYTES).ok_or("it is cut off")?;
        if board.occ.count_ones() > 32 || board.result > 2 {
            return Err("it has more than 32 pieces, or no result".into());
        }
        let mut ranks = [[b'1'; 8]; 8];
        for (piece, square) in board {
            ranks[7 - square as usize / 8][square as usize % 8] =
                b"PNBRQK??pnbrqk??"[piece as usize];
        }
        let placement = ranks.map(|rank| String::from_utf8_lossy(&rank).into_owned()).join("/");
        let position = format!("{placement} w - -").parse().map_err(|error| format!("{error}"))?;
        Ok(Self { position, centipawns: board.score, half_points: board.result })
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
        let bytes = Sample { position: position(fen), centipawns: -120, half_points: 0 }.to_bytes();
        let theirs: ChessBoard = format!("{fen} | 120 | 1.0").parse().unwrap();
        assert_eq!(bytes, ChessBoard::as_bytes_slice(&[theirs]));
        let position = position("4k2q/4p3/8/8/3N4/8/8/R3K3 w - -");
        assert_eq!(
            Sample::from_bytes(&bytes),
            Ok(Sample { position, centipawns: -120, half_points: 0 })
        );
    }

    #[test]
    fn damage_is_refused() {
        for bytes in [&[0; BYTES][..], &[0xff; BYTES], &[1; BYTES], &[0; BYTES - 1]] {
            assert!(Sample::from_bytes(bytes).is_err());
        }
    }
}
