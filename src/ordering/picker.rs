//! The interface between a search and an ordering.

use std::ops::{Index, IndexMut};

use super::node::{MAX_PLY, Node};
use crate::chess::Move;
use crate::work::{Halt, Meter};

/// A move ordering at work. Each search thread has one, which owns whatever tables it learns.
///
/// At a node the search calls [`start`](Self::start), then [`next`](Self::next) until it has a
/// cutoff or no move is left. In between it searches the plies below with the same picker, so what
/// belongs to a node must be kept by its ply, as [`ScoredLists`](crate::ScoredLists) does. Most
/// nodes want only one move, so it pays to put off work.
pub trait MovePicker: Send {
    /// Begins a node, and forgets the last one at the same ply.
    fn start(&mut self, node: &Node);

    /// The next of the node's moves, each exactly once.
    ///
    /// # Errors
    /// Passes on the [`Halt`] of [`Meter::probe`], which it calls for each position that it examines.
    fn next(&mut self, node: &Node, meter: &mut Meter) -> Result<Option<Pick>, Halt>;

    /// The search will pass over the node's remaining quiet moves, so they may be left out.
    fn skip_quiets(&mut self, _node: &Node) {}

    /// `best` caused a cutoff, after the moves in `failed` did not.
    fn on_cutoff(&mut self, _node: &Node, _best: Move, _failed: &[Move]) {}

    /// In play, no move reached alpha, which speaks well of the move that led here.
    fn on_fail_low(&mut self, _node: &Node) {}

    /// In play, the quiet move `mv` beat alpha at a reduced depth. `held` is whether it did so at full
    /// depth too.
    fn on_re_search(&mut self, _node: &Node, _mv: Move, _held: bool) {}

    /// In play, the move that led here added `gain` centipawns to its side's static score. The node
    /// has not been started.
    fn on_evaluation(&mut self, _node: &Node, _gain: i32) {}

    /// Forgets all that it has learned, as for a new game.
    fn clear(&mut self) {}

    /// What its history tables say of one of the node's moves, for `tension decisions`.
    fn history_score(&self, _node: &Node, _mv: Move) -> i32 {
        0
    }

    /// What decides the place of `mv` at a root that it has just ranked, in a few words for people.
    fn reason(&self, _node: &Node, _mv: Move) -> String {
        String::new()
    }

    /// The chance that `mv` is the best at a root that it has just ranked, if it has a view on that.
    fn probability(&self, _node: &Node, _mv: Move) -> Option<f64> {
        None
    }
}

/// A move that an ordering hands to the search.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pick {
    /// The move.
    pub mv: Move,
    /// How much more promising the move is than its rank suggests; see [`Self::with_prior`].
    pub prior: i32,
}

impl Pick {
    /// A move about which the ordering says nothing but its rank.
    #[inline]
    pub fn new(mv: Move) -> Self {
        Self { mv, prior: 0 }
    }

    /// With `Selective` on, a prior above zero lessens the move's late move reduction and shields it
    /// from pruning, and one below zero does the reverse. About 13,000 is worth a ply.
    #[inline]
    #[must_use]
    pub fn with_prior(self, prior: i32) -> Self {
        Self { prior, ..self }
    }
}

/// A `T` for the node in hand at each ply.
pub struct PerPly<T>(Box<[T]>);

impl<T> PerPly<T> {
    pub fn new(mut make: impl FnMut() -> T) -> Self {
        Self((0..MAX_PLY).map(|_| make()).collect())
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.iter_mut()
    }
}

impl<T: Default> Default for PerPly<T> {
    fn default() -> Self {
        Self::new(T::default)
    }
}

impl<T> Index<&Node<'_>> for PerPly<T> {
    type Output = T;

    #[inline]
    fn index(&self, node: &Node) -> &T {
        &self.0[node.ply]
    }
}

impl<T> IndexMut<&Node<'_>> for PerPly<T> {
    #[inline]
    fn index_mut(&mut self, node: &Node) -> &mut T {
        &mut self.0[node.ply]
    }
}

/// An ordering's name, and the way to make its pickers.
#[derive(Clone, Copy)]
pub struct Registration {
    pub name: &'static str,
    pub summary: &'static str,
    pub new_picker: fn() -> Box<dyn MovePicker>,
}
