//! How hard a move looks before it is searched: the replies that it leaves, and the field round the king.

use super::parameters as p;
use crate::chess::{Checks, Color, Move, Piece, Position, attacks, distance, pawn_value};
use crate::field::{Field, Rays};

/// What is known of a mate within some plies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// In at most this many.
    Mate(u8),
    NoMate,
    /// With its proof number.
    Open(u32),
}

pub fn mate_in_one(position: &Position) -> Option<Move> {
    let (checks, mut mate) = (Checks::new(position), None);
    position.generate(|group| {
        mate =
            mate.or_else(|| checks.among(group).find(|&mv| !position.after(mv).has_legal_move()));
    });
    mate
}

/// Whether the side to move would be mated at once if it passed.
pub fn is_threatened(position: &Position) -> bool {
    position.after_pass().is_some_and(|passed| mate_in_one(&passed).is_some())
}

/// What so many open replies add to the proof number of the hardest.
#[inline]
pub fn breadth(replies: usize) -> u32 {
    let (replies, whole) = (replies as u32, replies.ilog2());
    let log2_sixteenths = 16 * whole + ((replies << 4) >> whole) - 16;
    p::PER_REPLY * (replies - 1) + p::PER_DOUBLING_OF_REPLIES * log2_sixteenths / 16
}

/// The attacker's counts on the squares round the king.
#[inline]
fn control(position: &Position, attacker: Color) -> i32 {
    let zone = attacks(Piece::King, attacker, position.king(!attacker), position.occupied());
    Field::new(position, Rays::Geometric).counts(attacker).sum(zone)
}

/// The judge of the attacker's moves in one position.
pub struct Attack<'a> {
    position: &'a Position,
    /// None if the field is not used.
    control: Option<i32>,
}

impl<'a> Attack<'a> {
    pub fn new(position: &'a Position, uses_field: bool) -> Self {
        Self { position, control: uses_field.then(|| control(position, position.turn())) }
    }

    /// The cost of `mv`, and the verdict on the position `next` that it leads to.
    #[inline]
    pub fn judge(&self, mv: Move, next: &Position) -> (i32, Verdict) {
        let (mut replies, mut flights, mut is_offered) = (0, 0, false);
        next.generate(|group| {
            replies += group.len();
            flights += if group.piece == Piece::King { group.len() as i32 } else { 0 };
            is_offered |= group.to.has(mv.to);
        });
        if replies == 0 {
            return (0, if next.in_check() { Verdict::Mate(0) } else { Verdict::NoMate });
        }
        let (position, king) = (self.position, next.king(next.turn()));
        let mut cost = p::MOVE
            + p::PER_PAWN_WON * position.gain(mv).min(5)
            + p::PER_PAWN_OFFERED * i32::from(is_offered) * pawn_value(position.mover(mv)).min(6)
            + p::PER_STEP_FROM_KING
                * (distance(mv.to, king) - distance(mv.from, king)).clamp(-2, 2)
            + p::UNDERPROMOTION * i32::from(mv.promotion.is_some_and(|it| it != Piece::Queen));
        if let Some(before) = self.control {
            cost += p::PER_FLIGHT * flights
                + p::PER_CONTROL * (control(next, position.turn()) - before).clamp(-3, 3);
        }
        let parries = 2 + replies / p::REPLIES_PER_PARRY;
        if flights <= p::THREAT_MAX_FLIGHTS && replies > parries + 1 && is_threatened(next) {
            (replies, cost) = (parries, cost + p::THREAT);
        }
        (cost, Verdict::Open(breadth(replies) + p::LEAF as u32))
    }
}

/// The proof number after the defence `mv`.
#[inline]
pub fn defence(position: &Position, mv: Move, next: &Position) -> i32 {
    p::LEAF
        + p::DEFENCE_PER_PAWN_WON * position.gain(mv)
        + p::DEFENCE_CHECK * i32::from(next.in_check())
}
