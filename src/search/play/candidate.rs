//! A move that is about to be searched, with what the rules ask of it.

use super::parameters::PRIOR_SCALE;
use crate::chess::{Checks, Move};
use crate::ordering::{Node, Pick};

/// A move that the ordering has offered.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub mv: Move,
    /// Its place in the order, from zero.
    pub rank: usize,
    pub is_quiet: bool,
    pub gives_check: bool,
    pub prior: i32,
}

impl Candidate {
    #[inline(always)]
    pub fn new(node: &Node, checks: &Checks, pick: Pick, rank: usize) -> Self {
        let (mv, prior) = (pick.mv, pick.prior.clamp(-PRIOR_SCALE, PRIOR_SCALE));
        let (piece, is_quiet) = (node.position.mover(mv), node.position.is_quiet(mv));
        Self { mv, rank, is_quiet, gives_check: checks.gives_check(piece, mv), prior }
    }

    #[inline]
    pub fn is_quiet_non_check(&self) -> bool {
        self.is_quiet && !self.gives_check
    }
}
