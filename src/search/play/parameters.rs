//! Every number that shapes the play search. Depths are in plies and margins in centipawns.

/// Leaves room below the ply limit for extensions and quiescence.
pub const MAX_DEPTH: u32 = 100;
/// A mate counts as settled once the depth is twice its length and this much more.
pub const MATE_CONFIRMATION_DEPTH: u32 = 6;
/// Shallower iterations are over before a second thread could wake.
pub const PARALLEL_MIN_DEPTH: i32 = 5;

pub const REVERSE_FUTILITY_MAX_DEPTH: i32 = 6;
pub const REVERSE_FUTILITY_MARGIN_PER_PLY: i32 = 85;

pub const NULL_MOVE_MIN_DEPTH: i32 = 3;
pub const NULL_MOVE_REDUCTION: i32 = 3;
/// The reduction grows by a ply for each this many plies of depth.
pub const NULL_MOVE_DEPTH_DIVISOR: i32 = 4;
/// From this depth a null-move cutoff is confirmed by real moves, in case of zugzwang.
pub const NULL_MOVE_VERIFY_DEPTH: i32 = 10;

pub const LATE_PRUNING_MAX_DEPTH: i32 = 5;
/// Quiet moves are dropped from this rank plus the square of the depth.
pub const LATE_PRUNING_BASE_RANK: i32 = 4;

pub const FUTILITY_MAX_DEPTH: i32 = 4;
pub const FUTILITY_MARGIN: i32 = 70;
pub const FUTILITY_MARGIN_PER_PLY: i32 = 100;

pub const REDUCTION_MIN_DEPTH: i32 = 3;
pub const REDUCTION_MIN_RANK: usize = 2;
/// The reduction, in 256ths of a ply, is the base plus the scale times log2(depth) log2(rank).
pub const REDUCTION_BASE: i32 = 190;
pub const REDUCTION_SCALE: i32 = 54;

/// Quiescence skips a capture that would fall short of alpha even with this much more.
pub const DELTA_MARGIN: i32 = 150;
/// What a pawn of material is taken to be worth in that test.
pub const DELTA_PAWN: i32 = 125;

/// The most quiet moves that lose history for having come before a cutoff.
pub const MAX_FAILED_QUIETS: usize = 32;
