//! Simplified ABDADA, which keeps threads in the same subtree from repeating each other's work.
//!
//! A thread marks each deep move while it searches it. Another that comes to the same move defers it
//! until after the node's other moves, and by then usually finds its result in the table. A node's first
//! move is never deferred, because it most often makes the others unnecessary.
//!
//! A mark that is lost or mistaken only changes the order of the moves.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::chess::{Move, PackedMove};

/// A thread has a mark for each deep ply of its line, so this many seldom collide.
const SLOTS_PER_THREAD: usize = 256;

/// The moves that some thread is searching.
pub struct BusyMoves(Vec<AtomicU64>);

impl BusyMoves {
    pub fn new(threads: usize) -> Self {
        Self((0..threads * SLOTS_PER_THREAD).map(|_| AtomicU64::new(0)).collect())
    }

    #[inline]
    pub fn mark(&self, position_key: u64, mv: Move) -> Mark<'_> {
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        let key = position_key ^ ODD.wrapping_mul(PackedMove::new(Some(mv)).0.into());
        Mark { slot: &self.0[key as usize % self.0.len()], key }
    }
}

/// The place of one move among the [`BusyMoves`].
#[derive(Clone, Copy)]
pub struct Mark<'a> {
    slot: &'a AtomicU64,
    key: u64,
}

impl Mark<'_> {
    #[inline]
    pub fn is_set(self) -> bool {
        self.slot.load(Relaxed) == self.key
    }

    #[inline]
    pub fn set(self) {
        self.slot.store(self.key, Relaxed);
    }

    #[inline]
    pub fn clear(self) {
        self.slot.store(0, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_stands_for_one_move_in_one_position_until_it_is_cleared() {
        let busy = BusyMoves::new(2);
        let mark = |key, mv: &str| busy.mark(key, mv.parse().unwrap());
        let marks = [mark(7, "e2e4"), mark(7, "d2d4"), mark(7 + (1 << 40), "e2e4")];
        marks[0].set();
        assert_eq!(marks.map(Mark::is_set), [true, false, false]);
        marks[0].clear();
        assert!(!marks[0].is_set());
    }
}
