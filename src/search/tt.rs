//! The transposition table (TT) that all threads of a play search share.
//!
//! It takes no locks. An entry is an atomic word and a 16-bit check made of its key and that word,
//! so one that two threads have torn is passed over. Now and then an entry belongs to another
//! position with the same check, so its move must be tested for legality.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU16, AtomicU64};

use super::Score;
use crate::chess::{Move, PackedMove, Position};
use crate::hardware;

const WAYS: usize = 3;
const BUCKETS_PER_MB: usize = (1 << 20) / size_of::<Bucket>();
/// Smaller tables are taken on trust, which spares most runs the question to the system.
const UNCHECKED_MB: usize = 64;
const GENERATIONS: u8 = 32;
/// When an entry must make room, each search since it was stored counts as this much less depth.
const AGEING: i32 = 4;
/// An entry from this search survives a result for its position that is shallower by more than this,
/// unless that is exact. Any entry so much deeper survives one from quiescence.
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

impl Bound {
    /// Whether this bound at `score` shows that `guess` is not the true score.
    #[inline]
    pub fn excludes(self, score: Score, guess: Score) -> bool {
        match self {
            Self::Lower => guess < score,
            Self::Upper => guess > score,
            Self::Exact => guess != score,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub best_move: Option<Move>,
    pub score: Score,
    pub bound: Bound,
    pub depth: i32,
    /// The static score, unless the position is in check.
    pub static_eval: Score,
    /// Whether the position has been on a principal variation.
    pub tt_pv: bool,
}

/// From the low bits up: move 16, score 16, evaluation 16, depth 8, bound 2, principal 1, generation 5.
/// An empty one is zero.
#[derive(Clone, Copy)]
struct Word(u64);

impl Word {
    #[inline]
    fn new(entry: Entry, generation: u8) -> Self {
        let mv = PackedMove::new(entry.best_move).0 as u64;
        let [score, static_eval] = [entry.score, entry.static_eval].map(|it| it.to_bits() as u64);
        let flags = entry.bound as u64 | (entry.tt_pv as u64) << 2 | (generation as u64) << 3;
        Self(mv | score << 16 | static_eval << 32 | (entry.depth as u8 as u64) << 48 | flags << 56)
    }

    #[inline]
    fn entry(self) -> Entry {
        Entry {
            best_move: PackedMove(self.0 as u16).unpack(),
            score: Score::from_bits((self.0 >> 16) as u16),
            static_eval: Score::from_bits((self.0 >> 32) as u16),
            depth: self.depth(),
            bound: match (self.0 >> 56) & 3 {
                1 => Bound::Lower,
                2 => Bound::Upper,
                _ => Bound::Exact,
            },
            tt_pv: (self.0 >> 58) & 1 == 1,
        }
    }

    #[inline]
    fn check(self, key: u64) -> u16 {
        let half = self.0 ^ self.0 >> 32;
        (key ^ half ^ half >> 16) as u16
    }

    #[inline]
    fn depth(self) -> i32 {
        (self.0 >> 48) as u8 as i32
    }

    /// The searches since it was stored. An empty one is older than any.
    #[inline]
    fn age(self, generation: u8) -> i32 {
        let age = generation.wrapping_sub((self.0 >> 59) as u8) % GENERATIONS;
        (if self.0 == 0 { GENERATIONS } else { age }) as i32
    }
}

/// Half a cache line, so that a probe reads memory once.
#[derive(Default)]
#[repr(align(32))]
struct Bucket {
    words: [AtomicU64; WAYS],
    checks: [AtomicU16; WAYS],
}

impl Bucket {
    #[inline]
    fn word(&self, way: usize) -> Word {
        Word(self.words[way].load(Relaxed))
    }

    /// Which way matches cannot be predicted, so all are tested before any branch.
    #[inline(always)]
    fn find(&self, key: u64) -> Option<(usize, Word)> {
        let words: [Word; WAYS] = std::array::from_fn(|way| self.word(way));
        let matches = (0..WAYS).fold(0_u32, |matches, way| {
            let is_checked = words[way].check(key) == self.checks[way].load(Relaxed);
            let is_taken = words[way].0 != 0;
            matches | ((is_checked & is_taken) as u32) << way
        });
        let way = matches.trailing_zeros() as usize;
        words.get(way).map(|&word| (way, word))
    }
}

#[derive(Default)]
pub struct TranspositionTable {
    buckets: Vec<Bucket>,
    generation: u8,
}

impl TranspositionTable {
    /// Replaces the table with an empty one, or returns false and keeps it if memory is short.
    pub fn resize(&mut self, megabytes: usize) -> bool {
        let (mut buckets, length) = (Vec::new(), megabytes.saturating_mul(BUCKETS_PER_MB));
        // The system may promise more than it has, and kill the process when the pages are touched.
        let growth = megabytes.saturating_sub(self.megabytes());
        if (growth > UNCHECKED_MB && growth > hardware::available_megabytes())
            || buckets.try_reserve_exact(length).is_err()
        {
            return false;
        }
        // The old table goes before the new one is touched, so the two never count together.
        *self = Self { buckets, generation: 0 };
        hardware::prefer_huge_pages(self.buckets.spare_capacity_mut());
        self.buckets.resize_with(length, Bucket::default);
        true
    }

    pub fn megabytes(&self) -> usize {
        self.buckets.len() / BUCKETS_PER_MB
    }

    pub fn clear(&mut self) {
        self.buckets.fill_with(Bucket::default);
        self.generation = 0;
    }

    /// Makes every entry one search older.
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
    fn bucket(&self, key: u64) -> &Bucket {
        &self.buckets[((key as u128 * self.buckets.len() as u128) >> 64) as usize]
    }

    #[inline]
    pub fn prefetch(&self, key: u64) {
        hardware::prefetch(self.bucket(key));
    }

    /// The entry for a position `ply` plies from the root.
    #[inline(always)]
    pub fn probe(&self, key: u64, ply: usize) -> Option<Entry> {
        let entry = self.bucket(key).find(key)?.1.entry();
        Some(Entry { score: entry.score.seen_from_above(ply as i32), ..entry })
    }

    #[inline(always)]
    pub fn store(&self, key: u64, ply: usize, mut entry: Entry) {
        let bucket = self.bucket(key);
        let way = if let Some((way, old)) = bucket.find(key) {
            let is_deeper = old.depth() > entry.depth + DEPTH_PROTECTION;
            let is_fresher = entry.bound == Bound::Exact || old.age(self.generation) > 0;
            if is_deeper && (entry.depth == 0 || !is_fresher) {
                return;
            }
            entry.best_move = entry.best_move.or(old.entry().best_move);
            way
        } else {
            let worth = |word: Word| word.depth() - AGEING * word.age(self.generation);
            (0..WAYS).min_by_key(|&way| worth(bucket.word(way))).unwrap_or(0)
        };
        entry.score = entry.score.seen_from_above(-(ply as i32));
        let word = Word::new(entry, self.generation);
        bucket.words[way].store(word.0, Relaxed);
        bucket.checks[way].store(word.check(key), Relaxed);
    }

    /// How many entries in a thousand come from the current search.
    pub fn fill_permille(&self) -> usize {
        let words = self.buckets.iter().flat_map(|bucket| (0..WAYS).map(|way| bucket.word(way)));
        words.take(1000).filter(|word| word.age(self.generation) == 0).count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEY: u64 = 0xdead_beef_1234_5678;

    fn table() -> TranspositionTable {
        let mut table = TranspositionTable::default();
        assert!(table.resize(1));
        table
    }

    fn entry(depth: i32) -> Entry {
        Entry {
            best_move: "b7a8n".parse().ok(),
            score: Score::DRAW - 321,
            bound: Bound::Upper,
            depth,
            static_eval: Score::DRAW - 45,
            tt_pv: true,
        }
    }

    #[test]
    fn a_table_has_the_size_last_asked_for() {
        let mut table = table();
        for megabytes in [3, 2] {
            assert!(table.resize(megabytes));
            assert_eq!(table.megabytes(), megabytes);
            assert_eq!(size_of_val(&table.buckets[..]), megabytes << 20);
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
        table.store(KEY, 0, entry(1));
        assert_eq!(table.probe(KEY, 0), Some(entry(9)));
        table.start_search();
        table.store(KEY, 0, entry(1));
        assert_eq!(table.probe(KEY, 0), Some(entry(1)));
    }

    #[test]
    fn quiescence_never_replaces_a_deep_entry() {
        let mut table = table();
        table.store(KEY, 0, entry(9));
        for _ in 0..2 {
            table.store(KEY, 0, Entry { bound: Bound::Exact, ..entry(0) });
            assert_eq!(table.probe(KEY, 0), Some(entry(9)));
            table.start_search();
        }
    }

    #[test]
    fn a_full_bucket_gives_up_its_shallowest_entry_unless_another_is_old() {
        let mut table = table();
        let kept = |table: &TranspositionTable| {
            [0, 1, 2, 3, 4].map(|at| table.probe(KEY + at, 0).is_some())
        };
        table.store(KEY, 0, entry(7));
        table.start_search();
        for (at, depth) in [(1, 2), (2, 5), (3, 4)] {
            table.store(KEY + at, 0, entry(depth));
        }
        assert_eq!(kept(&table), [true, false, true, true, false]);
        table.store(KEY + 4, 0, entry(1));
        assert_eq!(kept(&table), [false, false, true, true, true]);
    }

    #[test]
    fn a_size_that_cannot_be_had_leaves_the_table_as_it_was() {
        let mut table = table();
        table.store(KEY, 0, entry(2));
        assert!(!table.resize(usize::MAX));
        assert_eq!(table.probe(KEY, 0), Some(entry(2)));
    }
}
