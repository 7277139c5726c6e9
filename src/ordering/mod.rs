//! Move orderings. One search serves them all, and only the order of moves differs.
//!
//! An ordering is a file with a [`Picker`] in it, and a line in [`ORDERINGS`].

mod ablations;
mod c5;
mod c5_hash;
mod exchange;
mod forcing;
mod history;
/// The example in `docs/orderings.md`.
#[cfg(test)]
mod hottest;
mod node;
mod random;
mod ranking;
mod scored;
mod standard;
pub mod tension;
#[cfg(test)]
mod tests;
mod unordered;

use std::fmt;
use std::str::FromStr;

pub use c5::{C5Key, COORDINATES};
pub use history::{History, Step};
pub use node::{Aim, MAX_PLY, Node};
pub use ranking::{RankedMove, Ranker, explain};
pub use scored::{ScoredMoves, capture_score};

use ablations::ABLATIONS;

use crate::chess::Move;
use crate::work::{Halt, Meter};

static ORDERINGS: &[Registration] = &[
    register::<unordered::Unordered>("unordered", "the move generator's order"),
    register::<random::Random>("random", "a shuffle seeded by the position"),
    register::<forcing::Forcing>("forcing", "checks, then captures by victim, then the rest"),
    register::<standard::Standard>("standard", "hash move, exchanges, killers and histories"),
    register::<c5::LazyC5>("c5", "the C5 key and nothing else"),
    register::<c5_hash::C5Hash>("c5-hash", "the hash move, then the C5 key"),
    register::<exchange::ByExchange>("exchange", "the hash move, then the exchange graph"),
    register::<tension::Tension>("tension", "the hash move, then a policy on the field"),
];

/// Hands out the moves of one node, best first.
///
/// A search keeps one picker for each ply and reuses it, so a picker may own large buffers. Most
/// nodes want only one move, so it should put off what work it can.
pub trait Picker: Send {
    /// Forgets the previous node.
    fn reset(&mut self);

    /// The next of the node's moves, each exactly once. It pays `meter` for every probe.
    fn next(
        &mut self,
        node: &Node,
        history: &History,
        meter: &mut Meter,
    ) -> Result<Option<Move>, Halt>;

    /// Says that the search will pass over the node's remaining quiet moves, so they may be left out.
    fn skip_quiets(&mut self) {}

    /// What decides the move's place at a root with cold tables, in a few words for people.
    fn reason(&self, node: &Node, mv: Move) -> String;
}

struct Registration {
    name: &'static str,
    summary: &'static str,
    new_picker: fn() -> Box<dyn Picker>,
}

const fn register<P: Picker + Default + 'static>(
    name: &'static str,
    summary: &'static str,
) -> Registration {
    Registration { name, summary, new_picker: || Box::new(P::default()) }
}

/// One of the move orderings. It parses from and displays as its name; the default is `tension`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Ordering(usize);

impl Ordering {
    pub(crate) const FORCING: Self = Self::named("forcing");
    pub(crate) const STANDARD: Self = Self::named("standard");
    pub(crate) const C5: Self = Self::named("c5");
    pub(crate) const TENSION: Self = Self::named("tension");

    /// Every ordering, baselines first.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..ORDERINGS.len()).map(Self)
    }

    pub(crate) fn names() -> Vec<&'static str> {
        Self::all().map(Self::name).collect()
    }

    /// The orderings with a part left out. They parse from their names too.
    pub(crate) fn ablations() -> impl Iterator<Item = Self> {
        (0..ABLATIONS.len()).map(|index| Self(ORDERINGS.len() + index))
    }

    /// The ordering that this one leaves a part out of, if it does.
    pub(crate) fn whole(self) -> Option<Self> {
        self.name().split_once(ablations::SEPARATOR)?.0.parse().ok()
    }

    fn registration(self) -> &'static Registration {
        ORDERINGS.get(self.0).unwrap_or_else(|| &ABLATIONS[self.0 - ORDERINGS.len()])
    }

    pub(crate) fn name(self) -> &'static str {
        self.registration().name
    }

    pub(crate) fn summary(self) -> &'static str {
        self.registration().summary
    }

    pub(crate) fn picker(self) -> Box<dyn Picker> {
        (self.registration().new_picker)()
    }

    /// For constants, where an unknown name fails to compile.
    const fn named(name: &str) -> Self {
        let mut index = 0;
        while !ORDERINGS[index].name.eq_ignore_ascii_case(name) {
            index += 1;
        }
        Self(index)
    }
}

impl Default for Ordering {
    fn default() -> Self {
        Self::TENSION
    }
}

/// A name that no ordering has. It displays the names that exist.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "there is no ordering {0:?}; choose from {names}",
    names = Ordering::names().join(", ")
)]
pub struct UnknownOrdering(String);

impl FromStr for Ordering {
    type Err = UnknownOrdering;

    fn from_str(name: &str) -> Result<Self, UnknownOrdering> {
        let found = Self::all()
            .chain(Self::ablations())
            .find(|ordering| ordering.name().eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| UnknownOrdering(name.into()))
    }
}

impl fmt::Display for Ordering {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Ordering {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

impl serde::Serialize for Ordering {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> serde::Deserialize<'de> for Ordering {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}
