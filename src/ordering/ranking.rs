//! An ordering's view of one position, outside any search.

use super::{C5Key, MovePicker, Node, Ordering};
use crate::chess::{Move, Position};
use crate::work::Meter;

/// Ranks the moves of positions as an ordering would at the root of a search with cold tables.
///
/// ```
/// use tension::{Position, Ranker};
///
/// let position: Position = "6k1/5ppp/8/8/8/8/8/R3K3 w - -".parse()?;
/// let first = Ranker::new("c5".parse()?).rank(&position).next().unwrap();
/// assert_eq!(position.uci(first), "a1a8");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Ranker {
    picker: Box<dyn MovePicker>,
    meter: Meter,
}

impl Ranker {
    /// A ranker that can be used for any number of positions.
    pub fn new(ordering: Ordering) -> Self {
        Self { picker: ordering.picker(), meter: Meter::unlimited() }
    }

    /// The legal moves, best first. Each is worked out only when it is asked for.
    pub fn rank<'a>(&'a mut self, position: &'a Position) -> impl Iterator<Item = Move> + 'a {
        self.rank_node(Node::root(position))
    }

    pub(crate) fn rank_node<'a>(&'a mut self, node: Node<'a>) -> impl Iterator<Item = Move> + 'a {
        self.picker.start(&node);
        std::iter::from_fn(move || Some(self.picker.next(&node, &mut self.meter).ok()??.mv))
    }
}

/// A move in a ranking, with what the C5 key says of it.
#[derive(Clone, Debug)]
pub struct RankedMove {
    pub mv: Move,
    pub key: C5Key,
    /// What decided its place under the ordering that ranked it.
    pub reason: String,
    /// That it is the best move, by that ordering's policy.
    pub probability: Option<f64>,
}

/// The moves of `position` as `ordering` ranks them, each with its C5 key.
pub fn explain(position: &Position, ordering: Ordering) -> Vec<RankedMove> {
    let mut ranker = Ranker::new(ordering);
    let moves: Vec<Move> = ranker.rank(position).collect();
    let node = Node::root(position);
    let explain = |mv| RankedMove {
        mv,
        key: C5Key::of_legal(position, mv),
        reason: ranker.picker.reason(&node, mv),
        probability: ranker.picker.probability(&node, mv),
    };
    moves.into_iter().map(explain).collect()
}
