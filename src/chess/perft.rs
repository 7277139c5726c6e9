//! Counting the leaves of the move tree, to test move generation.

use rayon::prelude::*;

use super::Position;

/// The number of move sequences of one length, split by their first move.
pub struct Perft {
    /// Sorted by the move's UCI text.
    pub by_move: Vec<(String, u64)>,
    pub total: u64,
}

impl Perft {
    /// No count this deep would finish, but the limit also bounds the recursion.
    pub const MAX_DEPTH: u32 = 64;

    /// Once `cancelled` says so, this soon returns, and its counts are too low.
    pub fn new(position: &Position, depth: u32, cancelled: &(impl Fn() -> bool + Sync)) -> Self {
        let Some(below) = depth.checked_sub(1) else {
            return Self { by_move: Vec::new(), total: 1 };
        };
        let count = |mv| (position.uci(mv), leaves(&position.after(mv), below, cancelled));
        let mut by_move: Vec<_> = position.legal_moves().into_par_iter().map(count).collect();
        by_move.sort();
        Self { total: by_move.iter().map(|(_, leaves)| leaves).sum(), by_move }
    }
}

fn leaves(position: &Position, depth: u32, cancelled: &impl Fn() -> bool) -> u64 {
    match depth {
        0 => 1,
        1 => position.count_moves() as u64,
        _ if cancelled() => 0,
        _ => {
            let mut total = 0;
            position.generate(|group| {
                total += group
                    .into_iter()
                    .map(|mv| leaves(&position.after(mv), depth - 1, cancelled))
                    .sum::<u64>();
            });
            total
        }
    }
}
