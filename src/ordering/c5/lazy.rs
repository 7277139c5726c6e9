//! `c5`: the order of the C5 key, from as little of the key as will settle it.
//!
//! Every move starts with an upper bound on its key that costs almost nothing. The move with the
//! greatest bound is examined a little further, which lowers its bound, until one is known to stand
//! above all the other bounds. Most moves never get far. Mating replies are rare and dear to find,
//! so they are sought last, as a move is about to be handed out.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Group;
use super::bound::KeyBound;
use super::plain::{Impact, StaticVector, text_order};
use super::replies::{self, ReplySet};
use crate::chess::{Checks, MAX_MOVES, Move, Piece, Position};
use crate::ordering::Node;
use crate::work::{Halt, Meter};

struct Candidate {
    mv: Move,
    /// Once the move has been looked at, the position after it and the replies that can be the
    /// worst. While those are `ReplySet::Gaining`, its material is exact unless a reply mates.
    examined: Option<(Position, ReplySet)>,
}

pub struct LazyC5 {
    candidates: Vec<Candidate>,
    key_bounds: BinaryHeap<KeyBound>,
    /// The moves that share the greatest worst reply, by the rest of the key, best last.
    tied: Vec<(Impact, Reverse<[u8; 5]>, usize)>,
    started: bool,
    left_out: Option<Move>,
    /// While the first move is sought, the best worst reply so far. A rival drops out of that race
    /// at its first reply that is worse.
    leader: Option<StaticVector>,
    racing: bool,
    last_worst_reply: Option<Move>,
    /// Coordinates that count as zero.
    ablated: Option<Group>,
}

impl Default for LazyC5 {
    fn default() -> Self {
        Self {
            candidates: Vec::with_capacity(MAX_MOVES),
            key_bounds: BinaryHeap::with_capacity(MAX_MOVES),
            tied: Vec::with_capacity(MAX_MOVES),
            started: false,
            left_out: None,
            leader: None,
            racing: true,
            last_worst_reply: None,
            ablated: None,
        }
    }
}

impl LazyC5 {
    pub fn without(group: Group) -> Self {
        Self { ablated: Some(group), ..Self::default() }
    }

    /// Prepares for a new node, at which `left_out` is not to be ranked.
    pub fn reset_without(&mut self, left_out: Option<Move>) {
        self.candidates.clear();
        self.key_bounds.clear();
        self.tied.clear();
        (self.started, self.left_out) = (false, left_out);
        (self.racing, self.leader, self.last_worst_reply) = (true, None, None);
    }

    /// Prepares for a new node, at which only `moves` are to be ranked.
    pub fn reset_among(&mut self, node: &Node, moves: impl Iterator<Item = (Piece, Move)>) {
        self.reset_without(None);
        self.started = true;
        let checks = Checks::new(node.position);
        let material = node.position.material(node.position.turn());
        for (piece, mv) in moves {
            self.enter(mv, checks.gives_check(piece, mv), material + node.gain(mv));
        }
    }

    pub fn next_best(&mut self, node: &Node, meter: &mut Meter) -> Result<Option<Move>, Halt> {
        if !std::mem::replace(&mut self.started, true) {
            self.enter_candidates(node);
        }
        while let Some(index) = self.best_unless_mated(node, meter)? {
            self.leader = None;
            let is_last = self.key_bounds.is_empty() && self.tied.is_empty();
            let candidate = &mut self.candidates[index];
            if let Some((next, candidates @ ReplySet::Gaining(_))) = &mut candidate.examined
                && !is_last
                && replies::any_mates(next, meter)?
            {
                *candidates = ReplySet::All;
                let mated = StaticVector { terminal: -1, ..StaticVector::default() };
                self.key_bounds.push(KeyBound::settled(index, mated));
                continue;
            }
            // A node that wants a second move usually wants them all.
            self.racing = false;
            return Ok(Some(candidate.mv));
        }
        Ok(None)
    }

    fn enter_candidates(&mut self, node: &Node) {
        let position = node.position;
        let (checks, material) = (Checks::new(position), position.material(position.turn()));
        node.for_each_move(|piece, mv| {
            if Some(mv) != self.left_out {
                self.enter(mv, checks.gives_check(piece, mv), material + position.gain(mv));
            }
        });
    }

    /// A check may mate, and a stalemate would wipe out a deficit.
    fn enter(&mut self, mv: Move, gives_check: bool, material: i32) {
        let index = self.candidates.len();
        self.key_bounds.push(KeyBound::at_most(index, gives_check.into(), material.max(0)));
        self.candidates.push(Candidate { mv, examined: None });
    }

    /// Takes out the candidate that comes first, provided that no reply mates it.
    fn best_unless_mated(&mut self, node: &Node, meter: &mut Meter) -> Result<Option<usize>, Halt> {
        if let Some((.., index)) = self.tied.pop() {
            return Ok(Some(index));
        }
        let Some(mut top) = self.key_bounds.pop() else { return Ok(None) };
        while self.key_bounds.peek().is_some_and(|&rival| !self.is_surely_above(top, rival)) {
            if top.is_settled() {
                self.break_tie(top, node);
                return self.best_unless_mated(node, meter);
            }
            top = self.examine(top.index(), node.position, meter)?;
            if let Some(mut rival) = self.key_bounds.peek_mut().filter(|rival| **rival > top) {
                std::mem::swap(&mut *rival, &mut top);
            }
        }
        Ok(Some(top.index()))
    }

    fn is_surely_above(&self, top: KeyBound, rival: KeyBound) -> bool {
        if top.is_settled() {
            return top.has_greater_bound_than(rival);
        }
        top.has_more_material_than(rival)
            && matches!(self.candidates[top.index()].examined, Some((_, ReplySet::Gaining(_))))
    }

    /// Ranks `top` and the moves with the same worst reply by the other nine coordinates.
    fn break_tie(&mut self, top: KeyBound, node: &Node) {
        let next_equal = |_: &KeyBound| {
            self.key_bounds.peek().filter(|&&rival| !top.has_greater_bound_than(rival))?;
            self.key_bounds.pop()
        };
        for index in std::iter::successors(Some(top), next_equal).map(KeyBound::index) {
            let mv = self.candidates[index].mv;
            let impact = Impact::new(node.position, node.field(), mv).without(self.ablated);
            self.tied.push((impact, Reverse(text_order(node.position, mv)), index));
        }
        self.tied.sort_unstable();
    }

    /// Takes one more step towards a candidate's key: its material first, then its worst reply.
    fn examine(
        &mut self,
        index: usize,
        position: &Position,
        meter: &mut Meter,
    ) -> Result<KeyBound, Halt> {
        let candidate = &mut self.candidates[index];
        let (next, candidates) = match &candidate.examined {
            Some((next, candidates)) => (next, *candidates),
            None => return candidate.weigh_material(index, position, self.ablated, meter),
        };
        let worst = replies::worst(
            next,
            (candidates, self.ablated),
            self.leader,
            self.last_worst_reply,
            meter,
        )?;
        self.last_worst_reply = worst.map(|(_, reply)| reply);
        let vector = worst.map_or_else(
            || StaticVector::new(next, position.turn()).without(self.ablated),
            |(v, _)| v,
        );
        if Some(vector) < self.leader {
            return Ok(KeyBound::open(index, vector));
        }
        self.leader = self.racing.then_some(vector);
        Ok(KeyBound::settled(index, vector))
    }
}

impl Candidate {
    fn weigh_material(
        &mut self,
        index: usize,
        position: &Position,
        ablated: Option<Group>,
        meter: &mut Meter,
    ) -> Result<KeyBound, Halt> {
        meter.probe()?;
        let (mover, next) = (position.turn(), position.after(self.mv));
        if ablated == Some(Group::ReplyMaterial) {
            self.examined = Some((next, ReplySet::All));
            return Ok(KeyBound::at_most(index, 0, 0));
        }
        let Some(gain) = replies::greatest_gain(&next, meter)? else {
            return Ok(KeyBound::settled(index, StaticVector::new(&next, mover)));
        };
        let material = next.material(mover) - gain;
        let (most, candidates) = if replies::cannot_be_stalemated(&next, mover) {
            (material, ReplySet::Gaining(gain))
        } else {
            (material.max(0), ReplySet::All)
        };
        self.examined = Some((next, candidates));
        if ablated == Some(Group::ReplyField) && candidates != ReplySet::All {
            return Ok(KeyBound::settled(index, StaticVector { material, ..<_>::default() }));
        }
        Ok(KeyBound::at_most(index, 0, most))
    }
}
