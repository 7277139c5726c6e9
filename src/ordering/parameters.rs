//! The numbers of `threats` and `tension` in play. Bonuses are in the units of a history score.

use crate::tunable::tunable;

/// A weight is a fraction with this many bits after the point.
pub const WEIGHT_BITS: u32 = 6;

/// The plies left from which a principal-variation node pays for the C5 key. The root always does.
pub const KEY_DEPTH: i32 = 6;
/// The key chooses among this many of the policy's best moves.
pub const KEY_CANDIDATES: usize = 2;
/// The policy's bonus counts towards a prior only as far as this many nats either way.
pub const POLICY_PRIOR_NATS: i32 = 4;
/// A change in the static score counts towards a move's history only as far as this either way.
pub const EVALUATION_GAIN_LIMIT: i32 = 100;
/// In play, a capture with more history than this comes with the winning ones,
pub const GOOD_CAPTURE_HISTORY: i32 = 1_500;
/// if it loses at most this many pawns by static exchange.
pub const GOOD_CAPTURE_LOSS: i32 = 2;

/// Exact search has its own history bonus and malus: with one ply left, and for each further ply.
pub const EXACT_HISTORY_BONUS: [i32; 2] = [99, 278];
pub const EXACT_HISTORY_MALUS: [i32; 2] = [125, 322];
/// It also has its own weight for the butterfly history.
pub const EXACT_BUTTERFLY_WEIGHT: i32 = 67;

tunable! {
    /// What a move that cuts off gains in history with one ply left, and for each further ply,
    history_bonus = 260, 0..=600;
    history_bonus_per_ply = 320, 50..=900;
    /// and what those that failed before it lose.
    history_malus = 361, 0..=600;
    history_malus_per_ply = 350, 50..=900;
    /// The histories, which both orderings share.
    butterfly_weight = 48, 0..=192;
    long_continuation_weight = 40, 0..=128;
    pawn_history_weight = 51, 0..=128;
    /// The share of a cutoff's bonus that goes to the move before a fail low.
    fail_low_weight = 50, 0..=128;
    /// A quiet move gains this many quarters for each centipawn that it adds to the static score,
    evaluation_bonus = 34, 0..=100;
    /// counted from this loss.
    evaluation_bonus_offset = 4, -100..=200;

    /// For each pawn's worth of a piece that leaves a lesser piece's attack, or walks into one.
    threats_lesser_attack = 2_405, 0..=8_000;
    /// The same for an attack on a square that no other kind of friend bears on.
    threats_unguarded_attack = 1_734, 0..=8_000;
    threats_threat = 5_011, 0..=20_000;
    threats_safe_check = 8_894, 0..=30_000;
    /// A quiet move's prior is made of these shares of its history and its bonus, and this offset.
    threats_prior_history = 51, 0..=160;
    threats_prior_bonus = 26, 0..=128;
    threats_prior_offset = 500, -12_000..=12_000;

    /// A move's bonus is this for each nat by which its log probability exceeds the neutral one,
    policy_per_nat = 4_800, 0..=12_000;
    /// which is minus so many sixteenths.
    policy_neutral = 44, 0..=128;
    /// For the C5 key's choice.
    policy_key_bonus = 3_000, 0..=20_000;
    /// As for `threats`.
    policy_prior_history = 52, 0..=160;
    policy_prior_bonus = 57, 0..=160;
    policy_prior_offset = 2_300, -12_000..=12_000;
    /// The policy ranks nodes with this many plies left,
    policy_min_depth = 3, 1..=8;
    /// unless the static score is so far below alpha, for each ply, that most quiet moves are futile.
    policy_futility_margin = 150, 0..=2_000;
}
