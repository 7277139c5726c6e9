//! The full C5 key's choice among the moves that a policy likes best. Each move costs the key a probe
//! for every reply, and ranking them all orders no better.

use std::cmp::Reverse;

use arrayvec::ArrayVec;

use crate::chess::{MAX_MOVES, Move, Piece};
use crate::ordering::Node;
use crate::ordering::c5::LazyC5;
use crate::ordering::parameters::{KEY_CANDIDATES, KEY_DEPTH};
use crate::work::{Halt, Meter};

/// Whether the node's subtree is large enough to pay for the key.
#[inline]
pub fn is_affordable(node: &Node) -> bool {
    node.ply == 0 || (node.is_pv && node.depth >= KEY_DEPTH)
}

/// It remembers the answers for up to `CACHE_ENTRIES` positions.
pub struct FirstByKey<const CACHE_ENTRIES: usize> {
    c5: LazyC5,
    /// The hashes of recent positions, and their first moves. Later iterations come back to them.
    cache: [Option<(u64, Move)>; CACHE_ENTRIES],
}

impl<const CACHE_ENTRIES: usize> Default for FirstByKey<CACHE_ENTRIES> {
    fn default() -> Self {
        Self { c5: LazyC5::default(), cache: [None; _] }
    }
}

impl<const CACHE_ENTRIES: usize> FirstByKey<CACHE_ENTRIES> {
    pub fn clear(&mut self) {
        self.cache.fill(None);
    }

    /// A search's first iteration has no hash move. Its root is ranked afresh, so that the cost of
    /// ranking one position does not depend on earlier searches.
    #[inline]
    pub fn enter(&mut self, node: &Node) {
        if node.ply == 0 && node.tt_move.is_none() {
            self.cache[node.position.key() as usize % CACHE_ENTRIES] = None;
        }
    }

    /// The move that it last promoted at this node.
    pub fn choice(&self, node: &Node) -> Option<Move> {
        let hash = node.position.key();
        let entry = self.cache[hash as usize % CACHE_ENTRIES];
        entry.filter(|&(known, _)| known == hash).map(|(_, mv)| mv)
    }

    /// Adds `bonus` to the score of the first by the key among the best of `moves`.
    #[cold]
    pub fn promote(
        &mut self,
        node: &Node,
        moves: &[(Piece, Move)],
        scores: &mut [i32],
        bonus: i32,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let hash = node.position.key();
        let entry = &mut self.cache[hash as usize % CACHE_ENTRIES];
        if entry.is_none_or(|(known, _)| known != hash) {
            let mut places: ArrayVec<_, MAX_MOVES> = (0..moves.len()).collect();
            places.sort_unstable_by_key(|&place| (Reverse(scores[place]), place));
            let best = places.iter().take(KEY_CANDIDATES).map(|&place| moves[place]);
            self.c5.reset_among(node, best);
            *entry = self.c5.next_best(node, meter)?.map(|mv| (hash, mv));
        }
        if let Some(place) = moves.iter().position(|&(_, mv)| *entry == Some((hash, mv))) {
            scores[place] += bonus;
        }
        Ok(())
    }
}
