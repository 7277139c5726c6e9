//! A table of fixed size that remembers good moves. It holds no values, so it cannot change one.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::chess::{Move, PackedMove, Position};

const SLOTS: usize = 1 << 18;

/// A slot holds, from the top, 32 bits of the position's key, the generation and the move.
const MOVE_BITS: u32 = 16;
const KEY_MASK: u64 = !0 << 32;

pub struct MoveTable {
    slots: Box<[AtomicU64]>,
    /// Slots of other generations count as empty, so clearing seldom touches them.
    generation: u16,
}

impl MoveTable {
    pub fn new() -> Self {
        Self { slots: (0..SLOTS).map(|_| AtomicU64::new(0)).collect(), generation: 1 }
    }

    pub fn clear(&mut self) {
        if self.generation == u16::MAX {
            // In place, as the allocator would keep the memory of each table that it replaced.
            self.slots.fill_with(AtomicU64::default);
            self.generation = 0;
        }
        self.generation += 1;
    }

    /// The move stored for `position`. Keys can collide, so it may be illegal there.
    #[inline]
    pub fn get(&self, position: &Position) -> Option<Move> {
        let (slot, label) = self.locate(position);
        PackedMove(u16::try_from(slot.load(Relaxed) ^ label).ok()?).unpack()
    }

    #[inline]
    pub fn put(&self, position: &Position, mv: Move) {
        let (slot, label) = self.locate(position);
        slot.store(label | PackedMove::new(Some(mv)).0 as u64, Relaxed);
    }

    #[inline]
    fn locate(&self, position: &Position) -> (&AtomicU64, u64) {
        let key = position.key();
        let label = (key & KEY_MASK) | ((self.generation as u64) << MOVE_BITS);
        (&self.slots[key as usize % SLOTS], label)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::position;

    #[test]
    fn a_hint_lasts_until_the_table_is_cleared_and_never_comes_back() {
        let position = position("4k3/P7/8/8/8/8/8/4K2R w K -");
        let mut move_table = MoveTable::new();
        for mv in position.legal_moves() {
            move_table.put(&position, mv);
            assert_eq!(move_table.get(&position), Some(mv));
        }
        for _ in 0..=u16::MAX {
            move_table.clear();
            assert_eq!(move_table.get(&position), None);
        }
    }
}
