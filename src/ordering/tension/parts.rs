//! The parts of `tension`, which an ablation can leave out one at a time.

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Parts: u16 {
        /// The full C5 key, which chooses among the best moves.
        const KEY = 1;
        /// The counts on a move's two squares, and what stands to be lost.
        const SAFETY = 1 << 1;
        /// What a move attacks and defends.
        const THREATS = 1 << 2;
        /// The field round the kings.
        const KING = 1 << 3;
        /// The replies that a check leaves.
        const REPLIES = 1 << 4;
        /// The masks of `threats`, at the nodes that the policy does not rank.
        const HORIZON = 1 << 5;
        /// Which piece goes from where to where.
        const SQUARES = 1 << 6;
        /// How much material a move must win to matter.
        const WINDOW = 1 << 7;
        /// The killers and histories.
        const HISTORY = 1 << 8;
        /// The policy as a whole. Without it, every node is ranked as `threats` ranks it.
        const POLICY = 1 << 9;
        /// The check that is tried at once near the horizon.
        const SHORTCUT = 1 << 10;
        /// In play, the counts. Without them the policy is one that was trained on yes/no masks.
        const COUNTS = 1 << 11;
    }
}

impl Parts {
    /// Every part that reads the field.
    pub const FIELD: Self = Self::KEY
        .union(Self::SAFETY)
        .union(Self::THREATS)
        .union(Self::KING)
        .union(Self::HORIZON)
        .union(Self::COUNTS);
}
