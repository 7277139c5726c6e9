//! What one thread of the mate solver has learned about moves.

use super::parameters as p;
use crate::chess::{Move, Square};

/// The moves that have lately mated, and the defences that have held.
pub struct History {
    /// Zero for the first thread.
    seed: u64,
    killers: [[Option<Move>; 2]; 1 << u8::BITS],
    butterfly: Box<[[[i16; Square::NUM]; Square::NUM]; 2]>,
}

impl History {
    pub fn new(thread: usize) -> Self {
        let seed = (thread as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Self { seed, killers: [[None; 2]; _], butterfly: bytemuck::zeroed_box() }
    }

    #[inline]
    pub fn bonus(&self, ply: usize, plies: u8, mv: Move) -> i32 {
        let side = usize::from(plies % 2);
        let killer = self.killers[ply].iter().position(|&it| it == Some(mv));
        let score = i32::from(self.butterfly[side][mv.from as usize][mv.to as usize]);
        killer.map_or(0, |place| p::KILLERS[side][place])
            + score * p::FULL_HISTORY[side] / p::HISTORY_LIMIT
    }

    pub fn reward(&mut self, ply: usize, plies: u8, mv: Move) {
        let (side, killers) = (usize::from(plies % 2), &mut self.killers[ply]);
        if killers[0] != Some(mv) {
            *killers = [Some(mv), killers[0]];
        }
        let bonus = (p::HISTORY_PER_PLY[side] * i32::from(plies)).min(p::HISTORY_LIMIT);
        let score = &mut self.butterfly[side][mv.from as usize][mv.to as usize];
        *score += (bonus - i32::from(*score) * bonus / p::HISTORY_LIMIT) as i16;
    }

    #[inline]
    pub fn noise(&self, key: u64) -> i32 {
        ((key.wrapping_mul(self.seed) >> 32) % p::THREAD_NOISE) as i32
    }
}
