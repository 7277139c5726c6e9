//! How a search shows its tree to whoever records it. A plain proof pays nothing for this.

use super::goal::{Goal, Score};
use crate::chess::{Move, Position};
use crate::work::Halt;

/// How the search left a position.
#[derive(Clone, Copy)]
pub struct Exit {
    pub searched: usize,
    /// Whether a cutoff deleted the moves not yet searched.
    pub cutoff: bool,
}

impl Exit {
    pub const LEAF: Self = Self { searched: 0, cutoff: false };
}

pub trait Observer {
    /// Watches one root move on another thread.
    type Branch: Observer + Send;

    fn branch(goal: Goal) -> Self::Branch;

    /// Takes over what `branch` saw, unless its search was halted and so is not `whole`.
    fn join(&mut self, branch: Self::Branch, whole: bool);

    /// The search plays `mv`, and will leave the new position as soon as it scores `beta` there.
    fn enter(&mut self, mv: Move, beta: Score);

    /// The search is done with `position`. An observer that cannot go on halts it.
    fn leave(&mut self, position: &Position, exit: Exit) -> Result<(), Halt>;

    /// The root move just left is worth `score` if that is above `alpha`, and otherwise no more.
    fn root_move_scored(&mut self, score: Score, alpha: Score);
}

impl Observer for () {
    type Branch = ();

    fn branch(_: Goal) {}

    fn join(&mut self, (): (), _: bool) {}

    #[inline]
    fn enter(&mut self, _: Move, _: Score) {}

    #[inline]
    fn leave(&mut self, _: &Position, _: Exit) -> Result<(), Halt> {
        Ok(())
    }

    fn root_move_scored(&mut self, _: Score, _: Score) {}
}
