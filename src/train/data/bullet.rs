//! The files of versions 1 and 2: quiet positions, in the 32 bytes that the trainer bullet reads.
//!
//! They have no castling rights, en passant square or clock, and White is always to move.
//! Version 2 has the ply in the first two spare bytes.

use bulletformat::ChessBoard;
use cozy_chess::BoardBuilder;

use super::Sample;
use crate::chess::{Color, Piece, Position, Square};

const BYTES: usize = size_of::<ChessBoard>();

/// An error names the position.
pub fn read(bytes: &[u8]) -> Result<Vec<Sample>, String> {
    let read =
        |(bytes, number)| sample(bytes).map_err(|cause| format!("position {number}: {cause}"));
    bytes.chunks(BYTES).zip(1..).map(read).collect()
}

fn sample(bytes: &[u8]) -> Result<Sample, &'static str> {
    let fields = || {
        let (occ, rest) = bytes.split_first_chunk()?;
        let (pcs, &[low, high, result, _, _, ply_low, ply_high, _]) = rest.split_first_chunk()?
        else {
            return None;
        };
        let (occ, score) = (u64::from_le_bytes(*occ), i16::from_le_bytes([low, high]));
        let board = ChessBoard { occ, pcs: *pcs, score, result, ..ChessBoard::default() };
        Some((board, u16::from_le_bytes([ply_low, ply_high])))
    };
    let (board, ply) = fields().ok_or("it is cut off")?;
    if board.occ.count_ones() > 32 || board.result > 2 {
        return Err("it has more than 32 pieces, or no result");
    }
    let mut setup = BoardBuilder::empty();
    for (code, square) in board {
        let piece = Piece::try_index(usize::from(code % 8)).ok_or("it has an unknown piece")?;
        let color = Color::index(usize::from(code / 8));
        *setup.square_mut(Square::index(square.into())) = Some((piece, color));
    }
    let position = Position::from_setup(&setup).ok_or("it is not a legal position")?;
    Ok(Sample { position, centipawns: board.score, half_points: board.result, ply, is_quiet: true })
}

#[cfg(test)]
mod tests {
    use bulletformat::BulletFormat;

    use super::*;
    use crate::testing::position;

    fn bytes(record: &str) -> Vec<u8> {
        ChessBoard::as_bytes_slice(&[record.parse().unwrap()]).to_vec()
    }

    #[test]
    fn a_record_of_bullet_is_read_for_the_side_to_move() {
        let position = position("4k2q/4p3/8/8/3N4/8/8/R3K3 w - -");
        assert_eq!(
            read(&bytes("r3k3/8/8/3n4/8/8/4P3/4K2Q b - - 0 1 | 120 | 1.0")),
            Ok(vec![Sample { position, centipawns: -120, half_points: 0, ply: 0, is_quiet: true }])
        );
    }

    #[test]
    fn damage_is_refused() {
        let kings_touch = bytes("8/8/8/8/8/8/k7/K7 w - - 0 1 | 0 | 0.5");
        for bytes in [&[0; BYTES][..], &[0xff; BYTES], &[1; BYTES], &[0; BYTES - 1], &kings_touch] {
            assert!(read(bytes).is_err());
        }
    }
}
