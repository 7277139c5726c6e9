//! What the mate solver knows of each position, shared by its threads without locks.
//!
//! A slot holds its data and the whole key exclusive-ored with that data, so one that two threads
//! have torn matches no position.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::estimate::Verdict;
use crate::chess::{Move, PackedMove};
use crate::hardware;

const WAYS: usize = 4;

/// Lengths are in plies from the position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// A mate this long has been proved.
    pub mate: Option<u8>,
    /// No mate is shorter than this.
    pub at_least: u8,
    /// The move that mates.
    pub mv: Option<Move>,
    /// The proof number of a mate within `plies`.
    pub proof_number: u16,
    pub plies: u8,
    /// The logarithm of the nodes that went into it.
    pub effort: u8,
}

impl Entry {
    pub const EMPTY: Self =
        Self { mate: None, at_least: 0, mv: None, proof_number: 0, plies: 0, effort: 0 };

    /// Whether there is a mate within `plies`, if that is known.
    #[inline]
    pub fn verdict(self, plies: u8) -> Option<Verdict> {
        match self.mate {
            Some(length) if length <= plies => Some(Verdict::Mate(length)),
            _ => (self.at_least > plies).then_some(Verdict::NoMate),
        }
    }

    fn pack(self) -> u64 {
        let bytes = [self.mate.map_or(0, |it| it + 1), self.at_least, self.plies, self.effort];
        u64::from(u32::from_le_bytes(bytes))
            | u64::from(PackedMove::new(self.mv).0) << 32
            | u64::from(self.proof_number) << 48
    }

    #[inline]
    fn unpack(data: u64) -> Self {
        let [mate, at_least, plies, effort] = (data as u32).to_le_bytes();
        let (mv, proof_number) = (PackedMove((data >> 32) as u16).unpack(), (data >> 48) as u16);
        Self { mate: mate.checked_sub(1), at_least, mv, proof_number, plies, effort }
    }
}

/// One cache line of slots.
type Bucket = [[AtomicU64; 2]; WAYS];

pub struct Table {
    /// The system zeroes these as they are first touched, so a large table delays no answer.
    words: Box<[AtomicU64]>,
    /// The first that starts a cache line.
    first: usize,
}

impl Table {
    /// An empty table of at most `bytes`, and less if the memory cannot be had.
    pub fn new(bytes: usize) -> Self {
        let lengths =
            std::iter::successors(Some(bytes / size_of::<AtomicU64>()), |it| Some(it / 2));
        let mut attempts = lengths.map(|it| bytemuck::try_zeroed_slice_box(it.max(4 * WAYS)));
        let mut words: Box<[AtomicU64]> = attempts.find_map(Result::ok).unwrap_or_default();
        hardware::prefer_huge_pages(&mut words);
        Self { first: words.as_ptr().align_offset(size_of::<Bucket>()) % (2 * WAYS), words }
    }

    #[inline]
    fn bucket(&self, key: u64) -> &Bucket {
        let buckets: &[Bucket] = self.words[self.first..].as_chunks().0.as_chunks().0;
        &buckets[((u128::from(key) * buckets.len() as u128) >> 64) as usize]
    }

    #[inline]
    pub fn prefetch(&self, key: u64) {
        hardware::prefetch(self.bucket(key));
    }

    #[inline]
    pub fn probe(&self, key: u64) -> Option<Entry> {
        self.bucket(key).iter().find_map(|[check, data]| {
            let data = data.load(Relaxed);
            (check.load(Relaxed) ^ data == key).then(|| Entry::unpack(data))
        })
    }

    /// Adds to a position's entry what a search of so many `nodes` has found within `plies`.
    pub fn record(&self, key: u64, plies: u8, verdict: Verdict, mv: Option<Move>, nodes: u64) {
        let mut entry = self.probe(key).unwrap_or(Entry::EMPTY);
        let mut effort = (nodes + 2).ilog2() as u8 + 1;
        match verdict {
            Verdict::Mate(length) => {
                // The proof will want it again.
                effort += 2;
                if entry.mate.is_none_or(|known| length < known) {
                    (entry.mate, entry.mv) = (Some(length), mv);
                }
            }
            Verdict::NoMate => entry.at_least = entry.at_least.max(plies + 1),
            Verdict::Open(number) => {
                (entry.proof_number, entry.plies) = (number.min(u16::MAX.into()) as u16, plies);
            }
        }
        self.store(key, Entry { effort: entry.effort.max(effort), ..entry });
    }

    /// Takes the position's own slot, or else the one that took the least effort.
    #[inline]
    fn store(&self, key: u64, entry: Entry) {
        let worth = |[check, data]: &&[AtomicU64; 2]| {
            let data = data.load(Relaxed);
            (check.load(Relaxed) ^ data != key, Entry::unpack(data).effort)
        };
        if let Some([check, data]) = self.bucket(key).iter().min_by_key(worth) {
            check.store(key ^ entry.pack(), Relaxed);
            data.store(entry.pack(), Relaxed);
        }
    }
}
