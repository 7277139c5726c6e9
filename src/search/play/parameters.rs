//! Every number that shapes the play search. Depths are in plies and margins in centipawns, except
//! that exchanges are in pawns.

use crate::tunable::tunable;

/// Leaves room below the ply limit for extensions and quiescence.
pub const MAX_DEPTH: u32 = 100;
/// A mate counts as settled once the depth is twice its length and this much more.
pub const MATE_CONFIRMATION_DEPTH: u32 = 6;
/// Shallower iterations are over before a second thread could wake.
pub const PARALLEL_MIN_DEPTH: i32 = 5;
/// From this depth, a move that another thread is searching is deferred. A node defers at most so many.
pub const ABDADA_MIN_DEPTH: i32 = 5;
pub const MAX_DEFERRED_MOVES: usize = 16;

/// In the endgame tables, a move that lets the halfmove clock pass this is judged by its distance.
/// Some distances are stored a ply short, so it is below the hundred that the rule allows.
pub const SAFE_CLOCK: u32 = 90;

pub const ASPIRATION_MIN_DEPTH: i32 = 5;
/// Beyond this the failing side of the window is opened fully.
pub const ASPIRATION_MAX_MARGIN: i32 = 600;
/// Each fail high takes a ply off the next try, up to this many.
pub const ASPIRATION_MAX_REDUCTION: i32 = 2;

/// The percentage of the usual time to spend, by the iterations for which the best move has stood.
pub const TIME_BY_STABILITY: [f64; 5] = [180.0, 135.0, 110.0, 95.0, 85.0];
/// Likewise if the best move took none of the nodes, and if it took them all.
pub const TIME_BY_NODE_SHARE: [f64; 2] = [200.0, 65.0];
/// Likewise at the least and the most, as the score rises or falls from one iteration to the next.
pub const TIME_BY_TREND: [f64; 2] = [85.0, 150.0];

/// A thread's vote weighs its depth, times this plus its score's lead over the lowest.
pub const VOTE_BASE: i32 = 12;

pub const RFP_MAX_DEPTH: i32 = 8;

/// A lead over beta adds up to this many plies to the reduction.
pub const NULL_MOVE_LEAD_LIMIT: i32 = 3;
/// From this depth a null-move cutoff is confirmed by real moves, in case of zugzwang.
pub const NULL_MOVE_VERIFY_DEPTH: i32 = 12;

pub const PROBCUT_MIN_DEPTH: i32 = 5;
pub const PROBCUT_REDUCTION: i32 = 4;
/// A lower bound in the table may be this much shallower than the node, if it is far above beta.
pub const TT_PROBCUT_DEPTH_SLACK: i32 = 3;

/// A node that was reduced by this many plies gets one back if the move to it turns out well.
pub const HINDSIGHT_MIN_REDUCTION: i32 = 3;

/// The table's entry may be this much shallower than the node.
pub const SINGULAR_DEPTH_SLACK: i32 = 3;
/// The plies that a hash move loses if others are as good, and the node should cut off.
pub const NEGATIVE_EXTENSION: i32 = 2;
/// Nothing is extended beyond this many times the iteration's depth, so every iteration ends.
pub const EXTENSION_REACH: usize = 2;

/// Priors are in the units of a history score. A search counts them as at most this either way.
pub const PRIOR_SCALE: i32 = 65_536;

pub const FUTILITY_MAX_DEPTH: i32 = 7;
/// With so few pieces, a pawn taken or a king's step can turn a loss into a draw. So no capture is pruned
/// for its small gain, and quiescence tries every evasion.
pub const SMALL_ENDING_PIECES: u32 = 7;

pub const HISTORY_PRUNING_MAX_DEPTH: i32 = 4;

pub const SEE_PRUNING_MAX_DEPTH: i32 = 8;

/// Quiescence tries at most this many captures, unless it is in check or in a small ending.
pub const QUIESCENCE_MOVE_LIMIT: u32 = 2;

/// Reductions are summed in parts of a ply.
pub const PLY: i32 = 256;
/// Once the replies to this many moves have cut off, the node will very likely fail low.
pub const MANY_CUTOFFS: u32 = 3;

/// The most moves that lose history for having come before a cutoff.
pub const MAX_FAILED_MOVES: usize = 32;

/// Entries in each correction table, as a power of two.
pub const CORRECTION_BITS: u32 = 14;
/// Corrections are kept in these parts of a centipawn, and stay within the limit.
pub const CORRECTION_GRAIN: i32 = 64;
pub const CORRECTION_LIMIT: i32 = 64 * CORRECTION_GRAIN;
/// An error moves an entry in proportion to its size and the depth, but by at most this.
pub const CORRECTION_MAX_STEP: i32 = CORRECTION_LIMIT / 4;

// Each of these has the range that a tuner may try. The pruning margins go with how far shallow
// searches land from the static score, so a new net may need others.
tunable! {
    /// The window reaches this far either side of the last score,
    aspiration_margin = 6, 2..=60;
    /// and each failure widens that by this many sixteenths.
    aspiration_growth = 8, 1..=64;
    /// A clock is spread over at most this many moves, and so many sixteenths more for each piece.
    time_horizon = 14, 4..=60;
    time_horizon_per_piece = 12, 0..=32;
    /// No iteration starts after this percentage of a move's share of the clock, and its increment,
    time_soft_percent = 72, 20..=150;
    /// and an iteration is abandoned at this many shares.
    time_hard_shares = 4, 2..=10;
    /// A move's time grows by a percent for each this many tenths of a centipawn that the score falls.
    time_trend_divisor = 10, 2..=100;
    /// A reduced node loses another ply if the move to it lost this much of the static score.
    hindsight_margin = 55, 0..=250;
    reverse_futility_margin_per_ply = 52, 20..=200;
    /// The margin grows by this percentage of the correction, as a sign of an unreliable static score.
    reverse_futility_by_correction = 45, 0..=200;
    null_move_min_depth = 2, 1..=6;
    /// A null move's reduction in parts of a ply, and what each ply of depth adds to it.
    null_move_reduction = 1_170, 384..=1_536;
    null_move_reduction_per_ply = 81, 30..=150;
    /// It grows by a ply for each this much of a lead over beta.
    null_move_lead_divisor = 200, 50..=500;
    /// A capture that beats beta by this much in a shallow search is taken to beat it in a deep one.
    probcut_margin = 193, 50..=400;
    tt_probcut_margin = 300, 100..=600;
    iir_min_depth = 5, 2..=9;
    singular_min_depth = 6, 3..=10;
    /// In sixteenths of a centipawn.
    singular_margin_per_ply = 19, 4..=64;
    /// A hash move that stands out by this much more is extended twice.
    double_extension_margin = 27, 0..=100;
    /// At a shallow cut node, a hash move that has cut off from this far below alpha is extended.
    low_depth_singular_margin = 25, 0..=150;
    /// In sixteenths: quiet moves are dropped from the base plus the scale times the square of the depth,
    lmp_base = 76, 16..=144;
    lmp_scale = 16, 6..=36;
    /// or from this share of that if the position is getting worse.
    lmp_if_worsening = 8, 3..=16;
    futility_margin = 60, 0..=300;
    futility_margin_per_ply = 65, 20..=250;
    /// What a prior of [`PRIOR_SCALE`] adds to that margin, and to the moves that LMP spares.
    futility_by_prior = 225, 0..=800;
    lmp_by_prior = 9, 0..=32;
    /// What a capture adds to the futility margin, besides its gain.
    capture_futility_margin = 50, 0..=500;
    history_pruning_per_ply = -4_600, -10_000..=-500;
    /// What a move may lose by static exchange, in sixteenths of a pawn for each ply left.
    see_quiet_per_ply = 9, 0..=24;
    see_noisy_per_ply = 19, 2..=40;
    lmr_min_depth = 2, 2..=4;
    lmr_min_rank = 2, 1..=3;
    /// A late move's reduction starts as the base plus the scale times log2(depth) log2(rank).
    reduction_base = 305, 0..=512;
    reduction_scale = 53, 20..=100;
    reduction_if_noisy = -200, -768..=0;
    reduction_if_check = -228, -768..=0;
    reduction_if_principal = -240, -768..=0;
    reduction_if_worsening = 220, 0..=768;
    reduction_if_cutoff_expected = 400, 0..=768;
    reduction_if_many_cutoffs = 215, 0..=768;
    reduction_if_noisy_hash_move = 165, 0..=768;
    reduction_if_entry_fails_low = 170, 0..=768;
    /// A reduced move that beats the best so far by this much, and a little more for each ply, is
    /// searched again a ply deeper than usual.
    deeper_margin = 51, 0..=200;
    deeper_margin_per_ply = 3, 0..=20;
    /// One that beats it by less than this is searched a ply less deeply.
    shallower_margin = 8, 0..=40;
    /// This much history takes one part off the reduction.
    reduction_history_divisor = 52, 10..=100;
    /// Quiescence skips a capture that would fall short of alpha even with this much more.
    delta_margin = 112, 0..=400;
    /// What a pawn of material is taken to be worth in that test.
    delta_pawn = 132, 50..=250;
    /// The static score would fade to nothing at this halfmove clock.
    fading_clock = 230, 110..=500;
    /// In sixteenths: how fast the correction history learns.
    correction_rate = 18, 2..=64;
}
