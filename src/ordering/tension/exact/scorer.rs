//! Handing out a node's moves: the hash move, then each batch as the policy ranks it.

use arrayvec::ArrayVec;

use super::batch::Batch;
use super::policy::{Policies, Role};
use super::reader::Reader;
use super::schedule;
use crate::chess::{Checks, MAX_MOVES, Move, Piece};
use crate::ordering::tension::key::{self, FirstByKey};
use crate::ordering::tension::parts::Parts;
use crate::ordering::{Node, ScoredMoves, ThreatHistory};
use crate::work::{Halt, Meter};

/// For the C5 key's choice. It multiplies the move's odds by *e*.
const KEY_BONUS: i32 = 4096;

/// Hears of each batch of moves that the policy ranks. The trainer draws its samples from them.
pub trait BatchObserver: Send {
    fn see(&mut self, _: &Node, _: &ThreatHistory, _batch: &[(Piece, Move)]) {}
}

impl BatchObserver for () {}

#[derive(Clone, Copy)]
enum Stage {
    Undecided,
    Declined,
    HashMove,
    /// The ranked moves are handed out, and `then` another batch is ranked.
    Ranked {
        then: Option<Batch>,
    },
}

pub struct Batches<'a, O> {
    policies: &'a Policies,
    observer: O,
    parts: Parts,
    stage: Stage,
    first_by_key: FirstByKey<1>,
    moves: ArrayVec<(Piece, Move), MAX_MOVES>,
    ranked: ScoredMoves,
}

impl<'a, O: BatchObserver> Batches<'a, O> {
    pub fn new(policies: &'a Policies, observer: O, parts: Parts) -> Self {
        let (first_by_key, moves, ranked) = Default::default();
        Self { policies, observer, parts, stage: Stage::Undecided, first_by_key, moves, ranked }
    }

    pub fn clear(&mut self) {
        self.first_by_key.clear();
    }

    #[inline]
    pub fn reset(&mut self) {
        self.stage = Stage::Undecided;
    }

    /// Whether the node can afford the policy. The first answer holds as its window narrows.
    #[inline]
    pub fn accepts(&mut self, node: &Node) -> bool {
        if let Stage::Undecided = self.stage {
            let accepts = self.parts.contains(Parts::POLICY) && schedule::uses_policy(node);
            self.stage = if accepts { Stage::HashMove } else { Stage::Declined };
        }
        !matches!(self.stage, Stage::Declined)
    }

    #[inline(never)]
    pub fn next(
        &mut self,
        node: &Node,
        history: &ThreatHistory,
        meter: &mut Meter,
    ) -> Result<Option<Move>, Halt> {
        loop {
            let mv = if let Stage::Ranked { then } = self.stage {
                let best = self.ranked.take_best();
                let (None, Some(batch)) = (best, then) else { return Ok(best) };
                self.rank(node, batch, history, meter)?;
                self.stage = Stage::Ranked { then: batch.next(node.aim) };
                None
            } else {
                self.first_by_key.enter(node);
                self.ranked.clear();
                self.stage = Stage::Ranked { then: Some(Batch::first(node.aim)) };
                node.hash_move()
            };
            if mv.is_some() {
                return Ok(mv);
            }
        }
    }

    /// Replaces `ranked` with the moves of `batch`.
    #[inline(never)]
    fn rank(
        &mut self,
        node: &Node,
        batch: Batch,
        history: &ThreatHistory,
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
        self.observer.see(node, history, &self.moves);
        let reader = Reader::new(node, &checks, history, self.parts);
        let mut sum = self.policies[Role::of(node.aim) as usize].sum();
        reader.describe_node(&mut sum);
        let mut scores = ArrayVec::<_, MAX_MOVES>::new();
        reader.describe_moves(&self.moves, &sum, meter, |sum| scores.push(sum.score()))?;
        if self.parts.contains(Parts::KEY) && key::is_affordable(node) && batch != Batch::Checks {
            self.first_by_key.promote(node, &self.moves, &mut scores, KEY_BONUS, meter)?;
        }
        for (&(piece, mv), score) in self.moves.iter().zip(scores) {
            let limit = ScoredMoves::SCORE_LIMIT;
            self.ranked.push(piece, mv, score.clamp(-limit, limit));
        }
        Ok(())
    }
}
