//! When a play search is to end, and how it spends a clock.

use std::time::Duration;

use super::play::parameters as p;
use crate::chess::{Move, Position};

/// The clock always keeps the overhead of this many moves in reserve.
const RESERVE_MOVES: u32 = 8;
/// Overhead that no increment pays for is reserved for at least this many moves, or until the next
/// time control. An ending may last far longer than its horizon.
const UNPAID_MOVES: u32 = 24;
/// An iteration is abandoned, at the latest, at this much of the whole clock.
const HARD_FRACTION: f64 = 0.5;
/// The same for the last move before a time control, which has none to save for.
const LAST_MOVE_FRACTION: f64 = 0.85;

/// The clock of the side to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    pub remaining: Duration,
    pub increment: Duration,
    pub moves_to_go: Option<u32>,
}

/// The limits of one search. It ends at the first that it meets.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    pub(crate) nodes: Option<u64>,
    /// Asks for the quick search of self-play, in which no iteration starts after this many nodes.
    pub(crate) soft_nodes: Option<u64>,
    pub(crate) depth: Option<u32>,
    /// Have the mate solver look for a mate by either side in this many moves.
    pub(crate) mate: Option<u32>,
    pub(crate) move_time: Option<Duration>,
    pub(crate) clock: Option<Clock>,
    /// Time limits wait until the search's control starts the clock.
    pub(crate) ponder: bool,
    /// Analysis, whose answer waits for `stop`. It is always at full strength.
    pub(crate) infinite: bool,
    /// The root moves to choose from, or all of them if empty.
    pub(crate) root_moves: Vec<Move>,
}

impl Limits {
    /// At most this many nodes.
    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    /// Iterations up to this many plies.
    pub fn depth(plies: u32) -> Self {
        Self { depth: Some(plies), ..Self::default() }
    }

    /// Whether anything but a `stop` will end the search.
    pub(crate) fn is_finite(&self) -> bool {
        self.nodes.is_some()
            || self.depth.or(self.mate).is_some()
            || self.move_time.is_some()
            || self.clock.is_some()
    }

    /// The legal moves of `root` that the search may choose from.
    pub(super) fn moves_in(&self, root: &Position) -> Vec<Move> {
        let mut moves = root.legal_moves();
        moves.retain(|mv| self.root_moves.is_empty() || self.root_moves.contains(mv));
        moves
    }

    /// The time for this move, allowing `overhead` for each move to reach the client.
    pub(super) fn deadlines(&self, root: &Position, overhead: Duration) -> Deadlines {
        let planned = self.clock.map(|clock| clock.deadlines(root, overhead)).unwrap_or_default();
        let fixed = self.move_time.map(|time| time.saturating_sub(overhead).max(time / 2));
        Deadlines { hard: planned.hard.into_iter().chain(fixed).min(), ..planned }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Deadlines {
    /// No iteration starts after this, as stretched or shrunk by how the search is going.
    pub soft: Option<Duration>,
    /// The search is cut off here.
    pub hard: Option<Duration>,
}

impl Clock {
    fn deadlines(self, root: &Position, overhead: Duration) -> Deadlines {
        let expected = expected_moves(root);
        let until_control = |most| self.moves_to_go.map_or(most, |moves| moves.clamp(1, most));
        let horizon = until_control(expected);
        // An increment pays for the overhead of later moves, as far as it goes.
        let reserve = (overhead * horizon.min(RESERVE_MOVES)).max(
            overhead.saturating_sub(self.increment) * until_control(expected.max(UNPAID_MOVES)),
        );
        // The floor keeps a nearly empty clock from forcing moves with no search at all.
        let usable = self.remaining.saturating_sub(reserve).max(self.remaining / 4);
        let from_clock = usable / horizon;
        let from_increment = self.increment.saturating_mul(horizon - 1) / horizon;
        let share = from_clock.saturating_add(from_increment);
        let fraction = if self.moves_to_go == Some(1) { LAST_MOVE_FRACTION } else { HARD_FRACTION };
        let hard = share.saturating_mul(p::time_hard_shares() as u32).min(usable.mul_f64(fraction));
        // Time on the clock is gone once it is spent, but the increment comes again.
        let part = |time: Duration| time.mul_f64(f64::from(p::time_soft_percent()) / 100.0);
        let soft = part(from_clock).saturating_add(from_increment).min(part(hard));
        Deadlines { soft: Some(soft), hard: Some(hard) }
    }
}

/// The moves that the clock should last for. The more pieces there are, the longer a game goes on.
fn expected_moves(root: &Position) -> u32 {
    let pieces = root.occupied().len() as i32;
    (p::time_horizon() + p::time_horizon_per_piece() * pieces / 16) as u32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::position;

    const OVERHEAD: Duration = Duration::from_millis(20);
    /// Few pieces give the shortest horizon, and so the greatest risk of running out of time.
    const ENDING: &str = "4k3/8/8/8/8/8/4P3/4K3 w - -";

    fn hard(remaining: Duration, increment: u64, moves_to_go: Option<u32>) -> Duration {
        let clock = Clock { remaining, increment: Duration::from_millis(increment), moves_to_go };
        Limits { clock: Some(clock), ..Limits::default() }
            .deadlines(&position(ENDING), OVERHEAD)
            .hard
            .unwrap()
    }

    #[test]
    fn a_move_with_more_to_come_never_takes_more_than_half_the_clock() {
        for remaining in [0, 1, 37, 100, 200, 60_000, u64::MAX].map(Duration::from_millis) {
            for increment in [0, 20, 2000, u64::MAX] {
                for moves_to_go in [None, Some(0), Some(2), Some(40), Some(u32::MAX)] {
                    assert!(hard(remaining, increment, moves_to_go) <= remaining.mul_f64(0.5));
                }
            }
        }
    }

    #[test]
    fn the_last_move_before_a_control_plans_most_of_the_clock_and_keeps_a_reserve() {
        for remaining in [500, 60_000].map(Duration::from_millis) {
            let clock = Clock { remaining, moves_to_go: Some(1), ..Clock::default() };
            let Deadlines { soft, hard } = clock.deadlines(&position(ENDING), OVERHEAD);
            assert!(soft.unwrap() > remaining / 2);
            assert!(hard.unwrap() + OVERHEAD < remaining.mul_f64(0.9));
        }
    }

    #[test]
    fn an_increment_carries_a_game_in_which_every_move_runs_to_its_limit() {
        let mut remaining = Duration::from_secs(2);
        for _ in 0..500 {
            let spent = hard(remaining, 20, None) + Duration::from_millis(5);
            remaining = remaining.checked_sub(spent).unwrap() + Duration::from_millis(20);
        }
        assert!(remaining > 5 * OVERHEAD, "{remaining:?}");
    }

    #[test]
    fn nearly_all_of_an_increment_is_planned() {
        let soft = |increment| {
            let clock = Clock { remaining: Duration::from_mins(1), increment, moves_to_go: None };
            clock.deadlines(&position(ENDING), OVERHEAD).soft.unwrap()
        };
        let added = soft(Duration::from_secs(2)).abs_diff(soft(Duration::from_secs(1)));
        assert!((900..1000).contains(&added.as_millis()), "{added:?}");
    }

    #[test]
    fn sudden_death_lasts_for_a_long_game_in_which_every_move_loses_half_the_overhead() {
        let mut remaining = Duration::from_secs(10);
        for _ in 0..113 {
            let clock = Clock { remaining, ..Clock::default() };
            let spent = clock.deadlines(&position(ENDING), OVERHEAD).soft.unwrap() + OVERHEAD / 2;
            remaining = remaining.checked_sub(spent).unwrap();
        }
        assert!(remaining > OVERHEAD, "{remaining:?}");
    }

    #[test]
    fn an_ending_gets_more_of_the_clock_than_an_opening_unless_the_control_is_near() {
        let ratio = |moves_to_go| {
            let clock =
                Clock { remaining: Duration::from_mins(1), moves_to_go, ..Clock::default() };
            let soft = |root| clock.deadlines(&root, OVERHEAD).soft.unwrap();
            soft(position(ENDING)).div_duration_f64(soft(Position::default()))
        };
        assert!(ratio(None) > 2.0 && ratio(Some(40)) > 2.0);
        assert!((ratio(Some(10)) - 1.0).abs() < 1e-9);
    }

    #[test]
    fn a_fixed_time_leaves_room_for_the_overhead() {
        for (asked, allowed) in [(100, 80), (20, 10), (0, 0)] {
            let limits =
                Limits { move_time: Some(Duration::from_millis(asked)), ..Limits::default() };
            assert_eq!(
                limits.deadlines(&position(ENDING), OVERHEAD).hard,
                Some(Duration::from_millis(allowed))
            );
        }
    }
}
