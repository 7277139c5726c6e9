//! Every number that shapes the play search. Depths are in plies and margins in centipawns, except
//! that exchanges are in pawns.

/// Leaves room below the ply limit for extensions and quiescence.
pub const MAX_DEPTH: u32 = 100;
/// A mate counts as settled once the depth is twice its length and this much more.
pub const MATE_CONFIRMATION_DEPTH: u32 = 6;
/// Shallower iterations are over before a second thread could wake.
pub const PARALLEL_MIN_DEPTH: i32 = 5;

/// In the endgame tables, a move that lets the halfmove clock pass this is judged by its distance.
/// Some distances are stored a ply short, so it is below the hundred that the rule allows.
pub const SAFE_CLOCK: u32 = 90;

pub const ASPIRATION_MIN_DEPTH: i32 = 5;
/// The window reaches this far either side of the last score, and twice as far after each failure.
pub const ASPIRATION_MARGIN: i32 = 18;
/// Beyond this the failing side of the window is opened fully.
pub const ASPIRATION_MAX_MARGIN: i32 = 600;

/// The percentage of the usual time to spend, by the iterations for which the best move has stood.
pub const TIME_BY_STABILITY: [f64; 5] = [180.0, 135.0, 110.0, 95.0, 85.0];
/// Likewise if the best move took none of the nodes, and if it took them all.
pub const TIME_BY_NODE_SHARE: [f64; 2] = [200.0, 65.0];

pub const REVERSE_FUTILITY_MAX_DEPTH: i32 = 8;
pub const REVERSE_FUTILITY_MARGIN_PER_PLY: i32 = 75;

pub const NULL_MOVE_MIN_DEPTH: i32 = 3;
pub const NULL_MOVE_REDUCTION: i32 = 3;
/// The reduction grows by a ply for each this many plies of depth,
pub const NULL_MOVE_DEPTH_DIVISOR: i32 = 3;
/// and for each this much of a lead over beta, up to a limit.
pub const NULL_MOVE_LEAD_DIVISOR: i32 = 200;
pub const NULL_MOVE_LEAD_LIMIT: i32 = 3;
/// From this depth a null-move cutoff is confirmed by real moves, in case of zugzwang.
pub const NULL_MOVE_VERIFY_DEPTH: i32 = 12;

/// From this depth a node that matters and has no hash move loses a ply.
pub const ITERATIVE_REDUCTION_MIN_DEPTH: i32 = 4;

pub const SINGULAR_MIN_DEPTH: i32 = 6;
/// The table's entry may be this much shallower than the node.
pub const SINGULAR_DEPTH_SLACK: i32 = 3;
pub const SINGULAR_MARGIN_PER_PLY: i32 = 1;
/// A hash move that stands out by this much more is extended twice.
pub const DOUBLE_EXTENSION_MARGIN: i32 = 20;
/// Nothing is extended beyond this many times the iteration's depth, so every iteration ends.
pub const EXTENSION_REACH: usize = 2;

/// Quiet moves are dropped from this rank plus the square of the depth, or half that if the position
/// is getting worse.
pub const LATE_PRUNING_BASE_RANK: i32 = 4;

pub const FUTILITY_MAX_DEPTH: i32 = 7;
pub const FUTILITY_MARGIN: i32 = 90;
pub const FUTILITY_MARGIN_PER_PLY: i32 = 90;

pub const HISTORY_PRUNING_MAX_DEPTH: i32 = 4;
pub const HISTORY_PRUNING_PER_PLY: i32 = -3_500;

pub const EXCHANGE_PRUNING_MAX_DEPTH: i32 = 8;
/// What a move may lose by static exchange, in quarters of a pawn for each ply left.
pub const QUIET_LOSS_PER_PLY: i32 = 2;
pub const SHARP_LOSS_PER_PLY: i32 = 4;

/// Reductions are summed in parts of a ply.
pub const PLY: i32 = 256;
pub const REDUCTION_MIN_DEPTH: i32 = 3;
pub const REDUCTION_MIN_RANK: usize = 2;
/// The reduction starts as the base plus the scale times log2(depth) log2(rank).
pub const REDUCTION_BASE: i32 = 200;
pub const REDUCTION_SCALE: i32 = 52;
pub const REDUCTION_IF_NOISY: i32 = -256;
pub const REDUCTION_IF_CHECK: i32 = -230;
pub const REDUCTION_IF_PRINCIPAL: i32 = -256;
pub const REDUCTION_IF_WORSENING: i32 = 150;
pub const REDUCTION_IF_CUTOFF_EXPECTED: i32 = 300;
/// This much history takes one part off the reduction.
pub const REDUCTION_HISTORY_DIVISOR: i32 = 36;

/// Quiescence skips a capture that would fall short of alpha even with this much more.
pub const DELTA_MARGIN: i32 = 150;
/// What a pawn of material is taken to be worth in that test.
pub const DELTA_PAWN: i32 = 125;

/// The most moves that lose history for having come before a cutoff.
pub const MAX_FAILED_MOVES: usize = 32;

/// Entries in each correction table, as a power of two.
pub const CORRECTION_BITS: u32 = 12;
/// Corrections are kept in these parts of a centipawn, and stay within the limit.
pub const CORRECTION_GRAIN: i32 = 64;
pub const CORRECTION_LIMIT: i32 = 64 * CORRECTION_GRAIN;
/// An error moves an entry by its size times the depth, in those parts, but by at most this.
pub const CORRECTION_MAX_STEP: i32 = CORRECTION_LIMIT / 4;
/// The static score would fade to nothing at this halfmove clock.
pub const FADING_CLOCK: i32 = 220;
