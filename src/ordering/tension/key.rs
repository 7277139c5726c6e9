//! A node's first move by the full C5 key, which the lazy key finds for a small part of what the
//! whole order costs.

use super::parts::Parts;
use crate::chess::Move;
use crate::ordering::Node;
use crate::ordering::c5::LazyC5;
use crate::ordering::parameters::KEY_DEPTH;
use crate::work::{Halt, Meter};

/// Whether the node's subtree is large enough to pay for the key.
#[inline]
pub fn is_affordable(node: &Node) -> bool {
    node.ply == 0 || (node.is_pv && node.depth >= KEY_DEPTH)
}

#[derive(Default)]
pub struct FirstByKey {
    c5: LazyC5,
    /// The key of the root in hand, and its first move.
    of_root: Option<(u64, Move)>,
}

impl FirstByKey {
    /// A root's first move is kept from one iteration to the next. A search's first iteration has no
    /// hash move, so no search lives off the work of another.
    #[inline]
    pub fn enter(&mut self, node: &Node) {
        if node.ply == 0 && node.tt_move.is_none() {
            self.of_root = None;
        }
    }

    /// There is none unless `reading` has the key.
    pub fn find(
        &mut self,
        node: &Node,
        reading: Parts,
        meter: &mut Meter,
    ) -> Result<Option<Move>, Halt> {
        if !reading.contains(Parts::KEY) {
            return Ok(None);
        }
        let root = (node.ply == 0).then(|| node.position.key());
        if let Some((_, mv)) = self.of_root.filter(|&(key, _)| Some(key) == root) {
            return Ok(Some(mv));
        }
        self.c5.reset_without(None);
        let first = self.c5.next_best(node, meter)?;
        self.of_root = root.zip(first).or(self.of_root);
        Ok(first)
    }
}
