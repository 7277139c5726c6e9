//! The transposition table that all threads of a play search share.
//!
//! An entry is one atomic word, so it needs no lock and cannot be torn. It keeps 16 bits of its
//! key, so now and then it belongs to another position, and its move must be checked for legality.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use sysinfo::System;

use super::Score;
use crate::chess::{Move, Piece, Position, Square};

const ENTRIES_PER_MB: usize = (1 << 20) / size_of::<AtomicU64>();
/// Smaller tables are taken on trust, which spares most runs the question to the system.
const UNCHECKED_MB: usize = 64;
const GENERATIONS: u8 = 64;
/// An entry from this search survives a newcomer that is shallower by more than this.
const DEPTH_PROTECTION: i32 = 3;
/// From this halfmove clock on, the fifty-move rule is near enough to change scores.
const CLOCK_MATTERS: u32 = 80;

/// How a stored score relates to the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Lower = 1,
    Upper = 2,
    Exact = 3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub best_move: Option<Move>,
    pub score: Score,
    pub bound: Bound,
    pub depth: i32,
}

/// From the low bits up: key 16, move 16, score 16, depth 8, bound 2, generation 6.
#[derive(Clone, Copy)]
struct Word(u64);

impl Word {
    fn new(key: u64, entry: Entry, generation: u8) -> Self {
        let mv = entry.best_move.map_or(0, |Move { from, to, promotion }| {
            from as u64 | (to as u64) << 6 | promotion.map_or(0, |piece| piece as u64) << 12
        });
        let (score, depth) = (entry.score.to_bits() as u64, entry.depth as u8 as u64);
        let tail = depth << 48 | (entry.bound as u64) << 56 | (generation as u64) << 58;
        Self((key & 0xffff) | mv << 16 | score << 32 | tail)
    }

    #[inline]
    fn entry_for(self, key: u64) -> Option<Entry> {
        let bound = match (self.0 >> 56) & 3 {
            _ if self.0 as u16 != key as u16 => return None,
            0 => return None,
            1 => Bound::Lower,
            2 => Bound::Upper,
            _ => Bound::Exact,
        };
        let mv = (self.0 >> 16) as u16 as usize;
        let best_move = (mv != 0).then(|| Move {
            from: Square::index(mv & 63),
            to: Square::index((mv >> 6) & 63),
            promotion: Piece::try_index(mv >> 12).filter(|&piece| piece != Piece::Pawn),
        });
        let score = Score::from_bits((self.0 >> 32) as u16);
        Some(Entry { best_move, score, bound, depth: self.depth() })
    }

    fn depth(self) -> i32 {
        (self.0 >> 48) as u8 as i32
    }

    fn is_from(self, generation: u8) -> bool {
        self.0 != 0 && (self.0 >> 58) as u8 == generation
    }
}

#[derive(Default)]
pub struct Table {
    slots: Vec<AtomicU64>,
    generation: u8,
}

impl Table {
    /// Replaces the table with an empty one, or returns false and keeps it if memory is short.
    pub fn resize(&mut self, megabytes: usize) -> bool {
        let (mut slots, length) = (Vec::new(), megabytes.saturating_mul(ENTRIES_PER_MB));
        // The system may promise more than it has, and kill the process when the pages are touched.
        let growth = megabytes.saturating_sub(self.slots.len() / ENTRIES_PER_MB);
        if (growth > UNCHECKED_MB && growth > available_megabytes())
            || slots.try_reserve_exact(length).is_err()
        {
            return false;
        }
        // The old table goes before the new one is touched, so the two never count together.
        *self = Self { slots, generation: 0 };
        self.slots.resize_with(length, AtomicU64::default);
        true
    }

    pub fn clear(&mut self) {
        self.slots.fill_with(AtomicU64::default);
        self.generation = 0;
    }

    /// Marks all entries as left over from earlier searches.
    pub fn start_search(&mut self) {
        self.generation = (self.generation + 1) % GENERATIONS;
    }

    /// The key under which a position is filed, given its repetition key.
    #[inline]
    pub fn key(position: &Position, repetition_key: u64) -> u64 {
        const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;
        let clock = position.halfmove_clock();
        repetition_key ^ if clock < CLOCK_MATTERS { 0 } else { SPREAD.wrapping_mul(clock as u64) }
    }

    #[inline]
    fn slot(&self, key: u64) -> &AtomicU64 {
        &self.slots[((key as u128 * self.slots.len() as u128) >> 64) as usize]
    }

    /// The entry for a position `ply` plies from the root.
    #[inline]
    pub fn probe(&self, key: u64, ply: usize) -> Option<Entry> {
        let entry = Word(self.slot(key).load(Relaxed)).entry_for(key)?;
        Some(Entry { score: entry.score.seen_from_above(ply as i32), ..entry })
    }

    #[inline]
    pub fn store(&self, key: u64, ply: usize, mut entry: Entry) {
        let slot = self.slot(key);
        let old = Word(slot.load(Relaxed));
        let outranked = old.depth() > entry.depth + DEPTH_PROTECTION && entry.bound != Bound::Exact;
        if outranked && old.is_from(self.generation) {
            return;
        }
        entry.best_move = entry.best_move.or_else(|| old.entry_for(key)?.best_move);
        entry.score = entry.score.seen_from_above(-(ply as i32));
        slot.store(Word::new(key, entry, self.generation).0, Relaxed);
    }

    /// How many entries in a thousand come from the current search.
    pub fn fill_permille(&self) -> usize {
        let is_current = |slot: &&AtomicU64| Word(slot.load(Relaxed)).is_from(self.generation);
        self.slots.iter().take(1000).filter(is_current).count()
    }
}

/// The memory that the system, and any container round this process, can still give.
fn available_megabytes() -> usize {
    let mut system = System::new();
    system.refresh_memory();
    let container =
        system.cgroup_limits().map_or(u64::MAX, |it| it.total_memory.saturating_sub(it.rss));
    match system.available_memory().min(container) {
        // The platform does not say.
        0 => usize::MAX,
        bytes => (bytes >> 20) as usize,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEY: u64 = 0xdead_beef_1234_5678;

    fn table() -> Table {
        let mut table = Table::default();
        assert!(table.resize(1));
        table
    }

    fn entry(depth: i32) -> Entry {
        Entry {
            best_move: "b7a8n".parse().ok(),
            score: Score::DRAW - 321,
            bound: Bound::Upper,
            depth,
        }
    }

    #[test]
    fn an_entry_reads_back_with_its_mate_counted_from_the_new_root() {
        let table = table();
        table.store(KEY, 3, Entry { score: Score::mated_at(7), ..entry(9) });
        assert_eq!(table.probe(KEY, 1), Some(Entry { score: Score::mated_at(5), ..entry(9) }));
        assert_eq!(table.probe(KEY + 1, 1), None);
    }

    #[test]
    fn a_deep_entry_is_protected_only_during_its_own_search() {
        let mut table = table();
        table.store(KEY, 0, entry(9));
        table.store(KEY + 1, 0, entry(1));
        assert_eq!(table.probe(KEY, 0), Some(entry(9)));
        table.start_search();
        table.store(KEY + 1, 0, entry(1));
        assert_eq!((table.probe(KEY, 0), table.probe(KEY + 1, 0)), (None, Some(entry(1))));
    }

    #[test]
    fn a_size_that_cannot_be_had_leaves_the_table_as_it_was() {
        let mut table = table();
        table.store(KEY, 0, entry(2));
        assert!(!table.resize(usize::MAX));
        assert_eq!(table.probe(KEY, 0), Some(entry(2)));
    }
}
