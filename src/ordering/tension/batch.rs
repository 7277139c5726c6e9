//! The batches in which the policy ranks a node's moves. A cutoff in the first spares it the second.

use cozy_chess::PieceMoves;

use crate::chess::{Checks, Move, Piece};
use crate::ordering::standard::is_winning;
use crate::ordering::{Aim, Node};

/// Some of a node's moves. The hash move is in none.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Batch {
    All,
    Checks,
    NonChecks,
    /// The captures and promotions that lose nothing.
    Gains,
    /// The quiet moves, and the captures and promotions that lose something.
    NonGains,
    /// The same without the quiet moves.
    Losses,
}

impl Batch {
    #[inline]
    pub fn first(aim: Aim) -> Self {
        match aim {
            Aim::Value => Self::Gains,
            Aim::Mate | Aim::MateNow => Self::Checks,
            Aim::Material { .. } | Aim::Survive => Self::All,
        }
    }

    #[inline]
    pub fn next(self, aim: Aim) -> Option<Self> {
        match self {
            Self::Gains => Some(Self::NonGains),
            Self::Checks if aim == Aim::Mate => Some(Self::NonChecks),
            _ => None,
        }
    }

    #[inline]
    pub fn without_quiets(self) -> Self {
        if self == Self::NonGains { Self::Losses } else { self }
    }

    /// Whether it holds the bulk of the node's moves.
    #[inline]
    pub fn is_last(self) -> bool {
        matches!(self, Self::All | Self::NonChecks | Self::NonGains)
    }

    /// Visits its moves, in the generator's order.
    #[inline]
    pub fn for_each(self, node: &Node, checks: &Checks, mut visit: impl FnMut(Piece, Move)) {
        let position = node.position;
        position.generate(|group| {
            let (piece, noisy) = (group.piece, position.noisy_targets(group.piece));
            let keep = |mv| {
                if Some(mv) != node.tt_move {
                    visit(piece, mv);
                }
            };
            let all = group.into_iter();
            let captures = PieceMoves { to: group.to & noisy, ..group }.into_iter();
            let gains = |mv: Move| noisy.has(mv.to) && is_winning(node, mv);
            match self {
                Self::All => all.for_each(keep),
                Self::Checks => checks.among(group).for_each(keep),
                Self::NonChecks => all.filter(|&mv| !checks.gives_check(piece, mv)).for_each(keep),
                Self::Gains => captures.filter(|&mv| gains(mv)).for_each(keep),
                Self::NonGains => all.filter(|&mv| !gains(mv)).for_each(keep),
                Self::Losses => captures.filter(|&mv| !gains(mv)).for_each(keep),
            }
        });
    }
}
