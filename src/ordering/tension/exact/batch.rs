//! The batches in which the policy ranks a node's moves. A cutoff in the first spares it the second.

use crate::chess::{Checks, Move, Piece};
use crate::ordering::{Aim, Node};

/// Some of a node's moves. The hash move is in none.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Batch {
    All,
    Checks,
    NonChecks,
}

impl Batch {
    #[inline]
    pub fn first(aim: Aim) -> Self {
        if matches!(aim, Aim::Mate | Aim::MateNow) { Self::Checks } else { Self::All }
    }

    #[inline]
    pub fn next(self, aim: Aim) -> Option<Self> {
        (self == Self::Checks && aim == Aim::Mate).then_some(Self::NonChecks)
    }

    /// Visits its moves, in the generator's order.
    #[inline]
    pub fn for_each(self, node: &Node, checks: &Checks, mut visit: impl FnMut(Piece, Move)) {
        node.position.generate(|group| {
            let (piece, all) = (group.piece, group.into_iter());
            let keep = |mv| {
                if Some(mv) != node.tt_move {
                    visit(piece, mv);
                }
            };
            match self {
                Self::All => all.for_each(keep),
                Self::Checks => checks.among(group).for_each(keep),
                Self::NonChecks => all.filter(|&mv| !checks.gives_check(piece, mv)).for_each(keep),
            }
        });
    }
}
