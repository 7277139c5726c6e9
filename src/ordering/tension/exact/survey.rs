//! The terms that the field gives, read off masks that are made once for the node.

use cozy_chess::{get_between_rays, get_king_moves};

use super::subject::Subject;
use super::terms::{Tally, Term, worth};
use crate::chess::{BitBoard, Move, Piece, Position, Square, attacks, pawn_value};
use crate::field::{CappedCounts, Field};
use crate::ordering::tension::parts::Parts;
use crate::ordering::tension::terms::{centred, count, greatest};

/// A piece that stands to be lost.
#[derive(Clone, Copy, Default)]
struct Peril {
    pawns: i32,
    square: BitBoard,
    /// Where a move takes or blocks one of its attackers.
    relief: BitBoard,
}

/// What the field says of a node, for the side to move.
pub struct Survey<'a> {
    position: &'a Position,
    parts: Parts,
    ours: CappedCounts,
    theirs: CappedCounts,
    /// For each kind of piece, the squares that a lesser enemy bears on.
    lesser: [BitBoard; Piece::NUM],
    /// The squares that an enemy worth at most 1, 3, 5 and 9 pawns bears on.
    by_price: [BitBoard; 4],
    /// The squares that an enemy slider bears on.
    on_rays: BitBoard,
    /// For each kind, the enemies that are worth more or unguarded.
    prey: [BitBoard; Piece::NUM],
    /// The two greatest.
    perils: [Peril; 2],
    enemy_king: Square,
    ring: BitBoard,
}

/// What the field says of the piece that is to move.
pub struct Post {
    reach: BitBoard,
    /// The greatest peril of another piece.
    burden: Peril,
    /// The enemy king's flights once the piece has left.
    flights: BitBoard,
}

impl<'a> Survey<'a> {
    #[inline]
    pub fn new(position: &'a Position, field: &Field, parts: Parts) -> Self {
        let (us, them) = (position.turn(), !position.turn());
        let (ours, theirs) = (field.counts(us).capped(), field.counts(them).capped());
        let loose = position.side(them) - theirs.any() - position.pieces(Piece::King);
        let officers = position.officers(them);
        let (majors, queens) =
            (officers & position.straight_sliders(), officers & position.pieces(Piece::Queen));
        let greater = [officers, majors, majors, queens, BitBoard::EMPTY, BitBoard::EMPTY];
        let enemy_king = position.king(them);
        let of = |piece| field.reach_of(them, piece);
        let lesser = Piece::ALL.map(|piece| field.reach_of_lesser(them, piece));
        let [_, pawns, _, minors, rooks, _] = lesser;
        let mut survey = Self {
            position,
            parts,
            ours,
            theirs,
            lesser,
            by_price: [pawns, minors, rooks, rooks | of(Piece::Queen)],
            on_rays: of(Piece::Bishop) | of(Piece::Rook) | of(Piece::Queen),
            prey: greater.map(|pieces| pieces | loose),
            perils: Default::default(),
            enemy_king,
            ring: get_king_moves(enemy_king),
        };
        if parts.contains(Parts::SAFETY) {
            survey.find_perils();
        }
        survey
    }

    #[inline]
    fn find_perils(&mut self) {
        let (position, us) = (self.position, self.position.turn());
        for square in (position.side(us) - position.pieces(Piece::King)) & self.theirs.any() {
            let pawns = self.loss(position.kind_on(square), square, self.ours.at(square));
            if pawns > self.perils[1].pawns {
                let attackers =
                    position.attackers(square, position.occupied()) & position.side(!us);
                let rays = attackers.iter().map(|attacker| get_between_rays(attacker, square));
                let relief = rays.fold(attackers, |relief, ray| relief | ray);
                self.perils[1] = Peril { pawns, square: square.bitboard(), relief };
                if pawns > self.perils[0].pawns {
                    self.perils.swap(0, 1);
                }
            }
        }
    }

    /// Roughly what `piece` loses on `square` with so many guards, in pawns.
    #[inline(always)]
    fn loss(&self, piece: Piece, square: Square, guards: usize) -> i32 {
        /// By the number of `by_price` that miss the square. A king takes only what has no guard.
        const PRICES: [i32; 5] = [1, 3, 5, 9, 99];
        let price =
            PRICES[self.by_price.iter().map(|set| !set.has(square) as usize).sum::<usize>()];
        let (value, attackers) = (pawn_value(piece), self.theirs.at(square));
        let is_lost = attackers > guards && (guards == 0 || price <= value);
        if is_lost { value } else { (value - price).max(0) }
    }

    #[inline]
    pub fn describe_node(&self, tally: &mut impl Tally) {
        if self.parts.contains(Parts::KING) {
            let (position, us) = (self.position, self.position.turn());
            let flights = self.ring - position.side(!us) - self.ours.any();
            let held = [flights, self.ring & self.ours.any(), self.ring & self.ours.several()];
            tally.add(Term::Siege, held.map(count));
            let own_ring = get_king_moves(position.king(us));
            let own_flights = own_ring - position.side(us) - self.theirs.any();
            tally.add(Term::Shelter, [count(own_flights), count(own_ring & self.theirs.any())]);
        }
    }

    #[inline(always)]
    pub fn describe_origin(&self, piece: Piece, from: Square, tally: &mut impl Tally) -> Post {
        let (position, us) = (self.position, self.position.turn());
        let reach = attacks(piece, us, from, position.occupied());
        let held_alone = reach - self.ours.several();
        let [first, second] = self.perils;
        let (own, burden) = if first.square.has(from) {
            (first.pawns, second)
        } else {
            (second.pawns * second.square.has(from) as i32, first)
        };
        if self.parts.contains(Parts::SAFETY) {
            tally.add(Term::Origin, self.state(piece as usize, piece, from));
            tally.add(Term::Burden, [worth(own), worth(burden.pawns)]);
            tally.add(
                Term::Duty,
                [greatest(position, held_alone & position.side(us) & self.theirs.any())],
            );
        }
        if self.parts.contains(Parts::KING) {
            let own_ring = get_king_moves(position.king(us)) & self.theirs.any();
            let guards = (reach & own_ring) - self.ours.many();
            tally.add(Term::Post, [count(held_alone & self.ring), count(guards)]);
        }
        let flights = self.ring - position.side(!us) - (self.ours.any() - held_alone);
        Post { reach, burden, flights }
    }

    #[inline(always)]
    pub fn describe_move(&self, subject: &Subject, post: &Post, tally: &mut impl Tally) {
        let (position, us) = (self.position, self.position.turn());
        let &Subject { piece, mv, gives_check, holds, .. } = subject;
        // A ray that checks goes on through the king, and takes the flight behind it.
        let blockers = position.occupied() - mv.from.bitboard() - self.enemy_king.bitboard();
        let reach = attacks(mv.promotion.unwrap_or(piece), us, mv.to, blockers);
        let fresh = reach - post.reach;
        if self.parts.contains(Parts::SAFETY) {
            self.describe_safety(subject, post, reach, tally);
        }
        if self.parts.contains(Parts::THREATS) {
            let prey = fresh & self.prey[piece as usize];
            tally
                .add(Term::Prey, [greatest(position, prey), (prey.len() > 1).into(), holds.into()]);
            let attacked_friends = (position.side(us) & self.theirs.any()) - mv.from.bitboard();
            tally.add(
                Term::Pressure,
                [count(fresh & position.side(!us)), count(fresh & attacked_friends)],
            );
            let free = reach - position.side(us) - self.theirs.any();
            tally.add(Term::Scope, [piece as usize, count(free).div_ceil(2)]);
        }
        if self.parts.contains(Parts::KING) {
            let doubled = (fresh & self.ring & self.ours.any()) - self.theirs.several();
            tally.add(Term::Net, [count(post.flights - reach), count(doubled), gives_check.into()]);
            let files = (mv.to.file() as usize).abs_diff(self.enemy_king.file() as usize);
            let ranks = (mv.to.rank() as usize).abs_diff(self.enemy_king.rank() as usize);
            tally.add(Term::Approach, [piece as usize, files, ranks]);
        }
    }

    #[inline(always)]
    fn describe_safety(
        &self,
        subject: &Subject,
        post: &Post,
        reach: BitBoard,
        tally: &mut impl Tally,
    ) {
        let &Subject { piece, mv, gives_check, surplus, holds, gain } = subject;
        let is_push = piece == Piece::Pawn && !post.reach.has(mv.to);
        tally.add(
            Term::Target,
            self.state(if is_push { Piece::NUM } else { piece as usize }, piece, mv.to),
        );
        let Peril { pawns: burden, square, relief } = post.burden;
        let is_relief = relief.has(mv.to);
        tally
            .add(Term::Aid, [worth(burden), (!reach.is_disjoint(square)).into(), is_relief.into()]);
        if self.parts.contains(Parts::WINDOW) {
            let guards = self.ours.at(mv.to).saturating_sub(!is_push as usize);
            let estimate = self.loss(mv.promotion.unwrap_or(piece), mv.to, guards);
            let here = if holds { estimate.min(gain) } else { estimate.max(gain + 1) };
            let elsewhere = if gives_check || is_relief { 0 } else { burden };
            tally
                .add(Term::Margin, [centred(surplus - here.max(elsewhere), 4), gives_check.into()]);
        }
    }

    /// Whether a move loses nothing by static exchange. The field settles most without one.
    #[inline(always)]
    pub fn holds(&self, piece: Piece, mv: Move, gain: i32) -> bool {
        let is_calm = !self.theirs.any().has(mv.to) & !self.on_rays.has(mv.from);
        let is_lost = (gain == 0) & self.lesser[piece as usize].has(mv.to);
        if is_calm | is_lost { is_calm } else { self.position.see_ge(mv, 0) }
    }

    #[inline(always)]
    fn state(&self, kind: usize, piece: Piece, square: Square) -> [usize; 4] {
        let is_under_lesser = self.lesser[piece as usize].has(square);
        [kind, self.ours.at(square), self.theirs.at(square), is_under_lesser.into()]
    }
}
