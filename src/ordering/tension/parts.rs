//! The parts of `tension`, which an ablation can leave out one at a time.

use std::ops::{BitAnd, BitOr, Sub};

/// A set of parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parts(u16);

impl Parts {
    pub const NONE: Self = Self(0);
    /// Whether the move is the first by the full C5 key.
    pub const KEY: Self = Self(1);
    /// The counts on a move's two squares, and what stands to be lost.
    pub const SAFETY: Self = Self(1 << 1);
    /// What a move attacks and defends.
    pub const THREATS: Self = Self(1 << 2);
    /// The field round the kings.
    pub const KING: Self = Self(1 << 3);
    /// The replies that a check leaves.
    pub const REPLIES: Self = Self(1 << 4);
    /// The masks of `threats`, at the nodes that the policy does not rank.
    pub const HORIZON: Self = Self(1 << 5);
    /// Which piece goes from where to where.
    pub const SQUARES: Self = Self(1 << 6);
    /// How much material a move must win to matter.
    pub const WINDOW: Self = Self(1 << 7);
    /// The killers and histories.
    pub const HISTORY: Self = Self(1 << 8);
    /// The policy as a whole. Without it, every node is ranked as `threats` ranks it.
    pub const POLICY: Self = Self(1 << 9);
    /// The check that is tried at once near the horizon.
    pub const SHORTCUT: Self = Self(1 << 10);
    /// In play, the counts. Without them the policy is one that was trained on yes/no masks.
    pub const COUNTS: Self = Self(1 << 11);
    pub const ALL: Self = Self((1 << 12) - 1);

    /// Every part that reads the field.
    pub const FIELD: Self = Self(
        Self::KEY.0
            | Self::SAFETY.0
            | Self::THREATS.0
            | Self::KING.0
            | Self::HORIZON.0
            | Self::COUNTS.0,
    );

    #[inline]
    pub fn has(self, parts: Self) -> bool {
        self.0 & parts.0 == parts.0
    }

    /// These parts if `condition` holds, and otherwise none.
    #[inline]
    pub fn when(self, condition: bool) -> Self {
        Self(self.0 * condition as u16)
    }
}

impl BitOr for Parts {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Parts {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Parts {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
