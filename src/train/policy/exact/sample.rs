//! A batch of moves with their terms, and what came of trying each.

use arrayvec::ArrayVec;

use crate::ordering::tension::exact::policy::Role;
use crate::ordering::tension::exact::terms::{Term, TermSink};

/// The rows of the terms that hold.
#[derive(Clone, Default)]
pub struct Rows(pub ArrayVec<u16, { Term::ALL.len() }>);

impl TermSink for Rows {
    fn add_row(&mut self, row: usize) {
        self.0.push(row as u16);
    }
}

#[derive(Clone, Copy)]
pub struct Attempt {
    /// Whether the move does as well as any.
    pub works: bool,
    /// What it costs to find out.
    pub nodes: f32,
}

pub struct Sample {
    pub role: Role,
    /// The node's rows, then those of each move.
    rows: Box<[u16]>,
    /// How many rows each move has.
    moves: Box<[(u8, Attempt)]>,
    shared: usize,
}

impl Sample {
    /// There is nothing to learn if no move works.
    pub fn new(role: Role, node: &Rows, moves: &[Rows], attempts: &[Attempt]) -> Option<Self> {
        let rows = [node].into_iter().chain(moves).flat_map(|rows| &rows.0).copied();
        let lengths = moves.iter().map(|rows| rows.0.len() as u8);
        attempts.iter().any(|attempt| attempt.works).then(|| Self {
            role,
            rows: rows.collect(),
            moves: lengths.zip(attempts.iter().copied()).collect(),
            shared: node.0.len(),
        })
    }

    pub fn node(&self) -> &[u16] {
        &self.rows[..self.shared]
    }

    pub fn moves(&self) -> impl Iterator<Item = (&[u16], Attempt)> {
        self.moves.iter().scan(&self.rows[self.shared..], |rest, &(length, attempt)| {
            Some((rest.split_off(..length as usize)?, attempt))
        })
    }
}
