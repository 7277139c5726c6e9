//! Ranking a batch of a node's moves by the policy.

use arrayvec::ArrayVec;

use super::batch::Batch;
use super::favourite::Favourite;
use super::parts::Parts;
use super::policy::{Policies, Policy, Role};
use super::reader::Reader;
use super::schedule;
use crate::chess::{Checks, MAX_MOVES, Move, Piece};
use crate::ordering::standard::is_winning;
use crate::ordering::{History, Node, ScoredMoves};
use crate::work::{Halt, Meter};

/// Hears of each batch of moves that the policy ranks. The trainer draws its lessons from them.
pub trait Witness: Send {
    fn see(&mut self, _: &Node, _: &History, _batch: &[(Piece, Move)], _reading: Parts) {}
}

impl Witness for () {}

pub struct Judge<'a, W> {
    policies: &'a Policies,
    witness: W,
    parts: Parts,
    favourite: Favourite,
    moves: ArrayVec<(Piece, Move), MAX_MOVES>,
    pub ranked: ScoredMoves,
}

impl<'a, W: Witness> Judge<'a, W> {
    pub fn new(policies: &'a Policies, witness: W, parts: Parts) -> Self {
        let (favourite, moves, ranked) = Default::default();
        Self { policies, witness, parts, favourite, moves, ranked }
    }

    /// Takes on the node, if it can afford the policy.
    #[inline]
    pub fn accepts(&mut self, node: &Node) -> bool {
        let accepts = self.parts.has(Parts::POLICY) && schedule::uses_policy(node);
        if accepts {
            self.favourite.enter(node);
            self.ranked.clear();
        }
        accepts
    }

    /// Replaces `ranked` with the moves of `batch`.
    #[inline(never)]
    pub fn rank(
        &mut self,
        node: &Node,
        batch: Batch,
        history: &History,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let checks = Checks::new(node.position);
        self.moves.clear();
        self.ranked.clear();
        batch.for_each(node, &checks, |piece, mv| self.moves.push((piece, mv)));
        if self.moves.len() <= 1 {
            self.moves.iter().for_each(|&(piece, mv)| self.ranked.push(piece, mv, 0));
            return Ok(());
        }
        let reading = schedule::reading(node, batch) & self.parts;
        self.witness.see(node, history, &self.moves, reading);
        let favourite = self.favourite.find(node, reading, meter)?;
        let reader = Reader::new(node, &checks, history, reading, favourite);
        let mut sum = self.policies[Role::of(node.aim) as usize].sum();
        reader.describe_node(&mut sum);
        reader.describe_moves(&self.moves, &sum, meter, |piece, mv, sum| {
            let limit = ScoredMoves::SCORE_LIMIT;
            self.ranked.push(piece, mv, sum.score().clamp(-limit, limit));
        })
    }

    /// What the key and the policy say of a move at a root in play with cold tables, in words.
    pub fn opinion(&self, node: &Node, mv: Move) -> Result<Vec<String>, Halt> {
        if !self.parts.has(Parts::POLICY) {
            return Ok(Vec::new());
        }
        let (position, history, mut meter) =
            (node.position, History::default(), Meter::unlimited());
        let is_gain = !position.is_quiet(mv) && is_winning(node, mv);
        let batch = if is_gain { Batch::Gains } else { Batch::NonGains };
        let (reading, checks) =
            (schedule::reading(node, batch) & self.parts, Checks::new(position));
        let favourite = Favourite::default().find(node, reading, &mut meter)?;
        let mut words =
            Vec::from_iter((favourite == Some(mv)).then(|| "first by the C5 key".into()));
        let reader = Reader::new(node, &checks, &history, reading, favourite);
        let mut sum = self.policies[Role::of(node.aim) as usize].sum();
        reader.describe_node(&mut sum);
        reader.describe_moves(&[(position.mover(mv), mv)], &sum, &mut meter, |_, _, sum| {
            words.push(format!("policy {:+.2}", sum.score() as f32 / Policy::UNIT.pow(2) as f32));
        })?;
        Ok(words)
    }
}
