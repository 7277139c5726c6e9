//! The policy's verdicts on the quiet moves of recent positions. Iterative deepening comes back to
//! most of the nodes that the policy ranks, and a lookup costs a small part of a ranking.

use bytemuck::{Pod, Zeroable};

use super::policy::NAT;
use crate::hardware::prefetch;

const ENTRIES: usize = 1 << 14;
/// Positions with more quiet moves are rare, and are not kept.
const MOST_MOVES: usize = 56;
/// Log probabilities are rounded to this, so that each fits a byte.
const STEP: i32 = NAT / 16;

/// One cache line.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Entry {
    key: u64,
    /// Minus each move's log probability, in steps, in the generator's order.
    surprises: [u8; MOST_MOVES],
}

/// It takes no memory until the first store, since exact search never uses it.
#[derive(Default)]
pub struct PolicyCache(Vec<Entry>);

impl PolicyCache {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    #[inline]
    pub fn prefetch(&self, key: u64) {
        if let Some(entry) = self.0.get(key as usize % ENTRIES) {
            prefetch(entry);
        }
    }

    /// Fills in `log_probabilities` if the position is there, and says whether it was.
    #[inline]
    pub fn load(&self, key: u64, log_probabilities: &mut [i32]) -> bool {
        let Some(entry) = self.0.get(key as usize % ENTRIES).filter(|it| it.key == key) else {
            return false;
        };
        for (value, &surprise) in log_probabilities.iter_mut().zip(&entry.surprises) {
            *value = -STEP * i32::from(surprise);
        }
        true
    }

    #[inline]
    pub fn store(&mut self, key: u64, log_probabilities: &[i32]) {
        if log_probabilities.len() <= MOST_MOVES {
            if self.0.is_empty() {
                self.0.resize(ENTRIES, Entry::zeroed());
            }
            let entry = &mut self.0[key as usize % ENTRIES];
            entry.key = key;
            for (surprise, value) in entry.surprises.iter_mut().zip(log_probabilities) {
                *surprise = ((STEP / 2 - value) / STEP).clamp(0, u8::MAX.into()) as u8;
            }
        }
    }
}
