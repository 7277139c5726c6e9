//! Why a move is a mistake. The line after it is compared with the better line, and the nearest
//! cause of the difference is named. A pattern that is only on the board is no reason: one line must
//! use it, and the other must not.

mod attack;
mod board;
mod concession;
mod defenders;
mod draws;
mod endings;
mod king;
mod lines;
mod material;
mod positional;
mod tactics;
mod targets;
#[cfg(test)]
mod tests;
mod threat;
mod variation;

use super::reason::{Branch, Reason};
use crate::chess::{Game, Move};
use crate::search::Line;
use attack::Attack;
pub use attack::SHORT_MATE_MOVES;
pub use material::thrown_away;
use variation::{Search, Variation};

const MAX_REASONS: usize = 3;
/// A longer mate is usually the result of something nearer, such as a lost queen.
const NEAR_MATE_MOVES: i32 = 5;

/// The reasons why `mv` is worse at the end of `game` than the line `best`, the main one first.
/// `reply` is the best play after `mv`, and `threat` the opponent's best play if the player passed.
/// `search` gives the side lines that test a reason.
pub fn explain(
    game: &Game,
    mv: Move,
    best: &Line,
    reply: &Line,
    threat: Option<&Line>,
    search: Search,
) -> Vec<Reason> {
    let played = Variation::new(game, [&[mv], &reply.moves[..]].concat(), -reply.score);
    let better = Variation::new(game, best.moves.clone(), best.score);
    let allowed = Attack::new(Branch::Refutation, &played, &better, search);
    let missed = Attack::new(Branch::Better, &better, &played, search);
    let both = [&allowed, &missed];
    let near_mates =
        both.into_iter().filter(|it| it.mate_moves().is_some_and(|it| it <= NEAR_MATE_MOVES));

    let mut reasons: Vec<_> = both.into_iter().filter_map(draws::find).collect();
    reasons.extend(near_mates.flat_map(king::mate));
    if reasons.is_empty() {
        reasons = material::explain(both);
        if allowed.pawns.max(missed.pawns) == 1 && !reasons.is_empty() {
            let ending = both.into_iter().find_map(endings::trade_of_last_pieces);
            reasons.splice(..0, ending.or_else(|| positional::outweighing_a_pawn(both)));
        }
        reasons.extend(both.into_iter().flat_map(king::mate));
    }
    if reasons.is_empty() {
        let draw = both.into_iter().find_map(draws::by_rule);
        reasons.extend(draw.or_else(|| both.into_iter().find_map(endings::trade)));
    }
    if reasons.is_empty() {
        reasons = positional::explain(both);
    }
    if reasons.is_empty() {
        reasons.extend(both.into_iter().find_map(material::won_late));
    }
    let main = reasons.first().filter(|main| main.line == Branch::Refutation);
    let source = main.and_then(|main| {
        let ignored = threat.and_then(|threat| threat::ignored(&allowed, threat));
        ignored.or_else(|| threat::dropped_guard(&allowed, main))
    });
    reasons.extend(source);
    // The trap that outweighs a pawn may also be the tactic that wins it.
    reasons.dedup_by(|a, b| a.sentence == b.sentence);
    reasons.truncate(MAX_REASONS);
    reasons
}
