//! `c5`: the order of the C5 key, from as little of the key as will settle it.
//!
//! Every move starts with an upper bound on its key that costs almost nothing. The move with the
//! greatest bound is examined a little further, which lowers its bound, until one is known to stand
//! above all the other bounds. Most moves never get far.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::plain::{Impact, StaticVector, text_order};
use super::replies::{self, Suspects};
use crate::chess::{Checks, MAX_MOVES, Move};
use crate::ordering::{History, Node, Picker};
use crate::work::{Halt, Meter};

/// How much of a move's key is known. Among equal bounds the least known sorts highest, so that a
/// move comes out on top only when nothing could still pass it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Known {
    /// All of it.
    Everything(Impact, Reverse<[u8; 5]>),
    /// The worst reply's vector.
    WorstReply,
    /// No reply ends the game, and the best for the opponent wins this much.
    Material(i8),
    /// No reply wins more than this, but one may mate.
    Captures(i8),
    /// Some reply may stalemate, so there is no short cut.
    NeedsAllReplies,
    Nothing,
}

#[derive(Clone, Copy)]
struct Candidate {
    /// The worst reply's vector is no greater than this.
    bound: StaticVector,
    known: Known,
    mv: Move,
}

impl Ord for Candidate {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        (self.bound, self.known).cmp(&(other.bound, other.known))
    }
}

impl PartialOrd for Candidate {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Candidate {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Candidate {}

/// The greatest vector with these first two coordinates.
fn at_most(terminal: i32, material: i32) -> StaticVector {
    StaticVector { terminal, material, pressure: i32::MAX, control: 0, mobility: 0 }
}

pub struct LazyC5 {
    candidates: BinaryHeap<Candidate>,
    started: bool,
    left_out: Option<Move>,
    /// While the first move is sought, the best worst reply so far. A rival drops out of that race
    /// at its first reply that is worse.
    leader: Option<StaticVector>,
    racing: bool,
    last_worst_reply: Option<Move>,
}

impl Default for LazyC5 {
    fn default() -> Self {
        Self {
            candidates: BinaryHeap::with_capacity(MAX_MOVES),
            started: false,
            left_out: None,
            leader: None,
            racing: true,
            last_worst_reply: None,
        }
    }
}

impl Picker for LazyC5 {
    fn reason(&self, node: &Node, mv: Move) -> String {
        format!("key {:?}", super::C5Key::of_legal(node.position, mv).coordinates())
    }

    fn reset(&mut self) {
        self.reset_without(None);
    }

    fn next(&mut self, node: &Node, _: &History, meter: &mut Meter) -> Result<Option<Move>, Halt> {
        self.next_best(node, meter)
    }
}

impl LazyC5 {
    /// Prepares for a new node, at which `left_out` is not to be ranked.
    pub fn reset_without(&mut self, left_out: Option<Move>) {
        self.candidates.clear();
        (self.started, self.left_out) = (false, left_out);
        (self.racing, self.leader, self.last_worst_reply) = (true, None, None);
    }

    pub fn next_best(&mut self, node: &Node, meter: &mut Meter) -> Result<Option<Move>, Halt> {
        if !std::mem::replace(&mut self.started, true) {
            self.enter_candidates(node);
        }
        while let Some(mut top) = self.candidates.pop() {
            loop {
                let rival = self.candidates.peek();
                if rival.is_none_or(|rival| top.is_surely_above(rival)) {
                    // A node that wants a second move usually wants them all.
                    (self.racing, self.leader) = (false, None);
                    return Ok(Some(top.mv));
                }
                if rival.is_some_and(|rival| *rival > top) {
                    break self.candidates.push(top);
                }
                (top.bound, top.known) = self.examine(top, node, meter)?;
            }
        }
        Ok(None)
    }

    fn enter_candidates(&mut self, node: &Node) {
        let position = node.position;
        let (checks, material) = (Checks::new(position), position.material(position.turn()));
        node.for_each_move(|piece, mv| {
            if Some(mv) != self.left_out {
                // A check may mate, and a stalemate would wipe out a deficit.
                let may_mate = checks.gives_check(piece, mv) as i32;
                let bound = at_most(may_mate, (material + position.gain(mv)).max(0));
                self.candidates.push(Candidate { bound, known: Known::Nothing, mv });
            }
        });
    }

    /// Takes one more step towards the candidate's key.
    fn examine(
        &mut self,
        Candidate { bound, known, mv }: Candidate,
        node: &Node,
        meter: &mut Meter,
    ) -> Result<(StaticVector, Known), Halt> {
        let (position, mover) = (node.position, node.position.turn());
        let next = position.after(mv);
        let suspects = match known {
            Known::Nothing => {
                meter.probe()?;
                return Ok(match replies::greatest_gain(&next, meter)? {
                    None => (StaticVector::new(&next, mover), Known::WorstReply),
                    Some(gain) if replies::cannot_be_stalemated(&next, mover) => {
                        (at_most(0, next.material(mover) - gain), Known::Captures(gain as i8))
                    }
                    Some(_) => (at_most(0, bound.material), Known::NeedsAllReplies),
                });
            }
            Known::Captures(_) if replies::any_mates(&next, meter)? => {
                return Ok((
                    StaticVector { terminal: -1, ..Default::default() },
                    Known::WorstReply,
                ));
            }
            Known::Captures(gain) => return Ok((bound, Known::Material(gain))),
            Known::Material(gain) => Suspects::Gaining(gain.into()),
            Known::NeedsAllReplies => Suspects::All,
            Known::WorstReply | Known::Everything(..) => {
                let impact = Impact::new(position, node.field.get(), mv);
                return Ok((bound, Known::Everything(impact, Reverse(text_order(position, mv)))));
            }
        };
        let worst = replies::worst(&next, suspects, self.leader, self.last_worst_reply, meter)?;
        let vector = worst.map_or(bound, |(vector, _)| vector);
        self.last_worst_reply = worst.map(|(_, reply)| reply);
        if Some(vector) < self.leader {
            return Ok((vector, known));
        }
        self.leader = self.racing.then_some(vector);
        Ok((vector, Known::WorstReply))
    }
}

impl Candidate {
    fn is_surely_above(&self, rival: &Self) -> bool {
        match self.known {
            Known::Everything(..) => self > rival,
            Known::WorstReply => self.bound > rival.bound,
            Known::Material(_) => {
                (0, self.bound.material) > (rival.bound.terminal, rival.bound.material)
            }
            _ => false,
        }
    }
}
