//! Counting the leaves of the move tree, to test move generation.

use super::Position;

/// The number of move sequences of `depth` plies. Once `cancelled`, it returns early with too few.
pub fn perft(position: &Position, depth: u32, cancelled: &impl Fn() -> bool) -> u64 {
    match depth {
        0 => 1,
        1 => position.count_moves() as u64,
        _ if cancelled() => 0,
        _ => {
            let mut leaves = 0;
            position.generate(|group| {
                for mv in group {
                    leaves += perft(&position.after(mv), depth - 1, cancelled);
                }
            });
            leaves
        }
    }
}
