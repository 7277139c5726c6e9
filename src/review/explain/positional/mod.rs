//! Causes that cost no material yet. Each is a fact that one line brings about and the other does
//! not. Several usually hold at once, so each has a weight, and the weightiest is named.

mod king_safety;
mod pawns;
mod pieces;

use super::attack::Attack;
use crate::review::reason::Reason;

/// The lines are compared over this many plies.
const HORIZON_PLIES: usize = 8;
const LEAST_WEIGHT: i32 = 32;
const LEAST_SECOND_WEIGHT: i32 = 45;
/// A cause that the attacker can do without, and that the second best line lacks, weighs less.
const UNCONFIRMED_PERCENT: i32 = 70;
/// A cause must account for this share of the fall in the score, or the true one is elsewhere.
const LEAST_SHARE: f64 = 0.15;

/// A reason, and roughly the centipawns that such a cause is worth.
type Cause = (i32, Reason);

const CAUSES: [fn(&Attack) -> Option<Cause>; 17] = [
    pieces::trapped,
    pawns::taken,
    king_safety::forcing_attack,
    king_safety::shelter,
    king_safety::castling,
    king_safety::square,
    pawns::passed,
    pawns::doubled,
    pawns::pawn_break,
    pieces::opposition,
    pieces::invasion,
    pieces::tempo,
    pieces::lost_squares,
    pieces::lost_guard,
    pieces::queen_trade,
    pieces::two_for_a_rook,
    pieces::pin,
];

fn weightiest(attack: &Attack) -> Option<Cause> {
    let weighed = CAUSES.iter().rev().filter_map(|find| {
        let (weight, reason) = find(attack)?;
        let is_confirmed = attack.confirms(|second_best| find(second_best).is_some());
        Some((if is_confirmed { weight } else { weight * UNCONFIRMED_PERCENT / 100 }, reason))
    });
    weighed.max_by_key(|&(weight, _)| weight)
}

/// The weightiest cause in each line, the weightier first.
pub fn explain(attacks: [&Attack; 2]) -> Vec<Reason> {
    let least = (LEAST_SHARE * f64::from(attacks[0].fall())) as i32;
    let mut causes: Vec<_> = attacks.into_iter().filter_map(weightiest).collect();
    causes.sort_by_key(|&(weight, _)| -weight);
    let most = causes.first().map_or(0, |&(weight, _)| weight);
    let is_told = |weight| weight == most || 2 * weight > most && weight >= LEAST_SECOND_WEIGHT;
    causes.retain(|&(weight, _)| most >= least.max(LEAST_WEIGHT) && is_told(weight));
    causes.into_iter().map(|(_, reason)| reason).collect()
}

pub fn outweighing_a_pawn(attacks: [&Attack; 2]) -> Option<Reason> {
    let (weight, reason) = attacks.into_iter().filter_map(weightiest).max_by_key(|it| it.0)?;
    (weight > 100).then_some(reason)
}
