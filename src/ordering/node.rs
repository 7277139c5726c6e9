//! What a search tells an ordering about the position in hand.

use super::Step;
use crate::chess::{Checks, Move, Piece, Position};
use crate::field::LazyField;

/// No search goes this many plies from its root.
pub const MAX_PLY: usize = 128;

/// What the side to move is trying to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// Reach the best value, in play.
    Value,
    /// Win material, in exact search. The pawns are counted from the balance in hand, and may be
    /// negative or out of reach.
    Material {
        /// What would make a move the best so far.
        needed: i32,
        /// What would cut the search off.
        enough: i32,
        /// The deeper passes still to come, in which a move that works now will be the hash move.
        passes_left: i32,
    },
    /// Force mate, with more moves to come after this one.
    Mate,
    /// Mate with this move. The node's only moves are its checks.
    MateNow,
    /// Escape mate.
    Survive,
}

/// A position whose moves are to be ranked, and its place in the tree.
pub struct Node<'a> {
    pub position: &'a Position,
    pub field: LazyField<'a>,
    pub aim: Aim,
    /// Plies from the root, below [`MAX_PLY`].
    pub ply: usize,
    /// Plies left to the horizon.
    pub depth: i32,
    /// Whether the node is on the principal variation.
    pub is_pv: bool,
    /// The table's move for this position. It may be illegal here.
    pub hash_move: Option<Move>,
    /// The last move and the one before it.
    pub recent: [Option<Step>; 2],
}

impl<'a> Node<'a> {
    /// A root about which nothing is known. Other nodes override its fields.
    #[inline]
    pub fn root(position: &'a Position) -> Self {
        Self {
            position,
            field: LazyField::new(position),
            aim: Aim::Value,
            ply: 0,
            depth: 1,
            is_pv: true,
            hash_move: None,
            recent: [None; 2],
        }
    }

    /// The plies that will be left here in the search's last pass, as far as that is known.
    #[inline]
    pub fn final_depth(&self) -> i32 {
        if let Aim::Material { passes_left, .. } = self.aim {
            self.depth + passes_left
        } else {
            self.depth
        }
    }

    /// Visits the moves to be ranked, in the generator's order.
    #[inline]
    pub fn for_each_move(&self, mut visit: impl FnMut(Piece, Move)) {
        if self.aim == Aim::MateNow {
            let checks = Checks::new(self.position);
            self.position
                .generate(|group| checks.among(group).for_each(|mv| visit(group.piece, mv)));
        } else {
            self.position.generate(|group| group.into_iter().for_each(|mv| visit(group.piece, mv)));
        }
    }

    /// The hash move, if it is one of the moves to be ranked.
    #[inline]
    pub fn playable_hash_move(&self) -> Option<Move> {
        self.hash_move.filter(|&mv| {
            self.position.is_legal(mv)
                && (self.aim != Aim::MateNow || self.position.after(mv).in_check())
        })
    }
}
