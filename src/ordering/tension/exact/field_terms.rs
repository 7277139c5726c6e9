//! The terms that the field gives, read off masks that are made once for the node.

use cozy_chess::{get_between_rays, get_king_moves};

use super::move_info::MoveInfo;
use super::terms::{Term, TermSink, worth};
use crate::chess::{BitBoard, Move, Piece, Position, Square, attacks, pawn_value};
use crate::field::{CappedCounts, Field};
use crate::ordering::tension::parts::Parts;
use crate::ordering::tension::terms::{centred, count, greatest};

/// A piece that stands to be lost.
#[derive(Clone, Copy, Default)]
struct Threat {
    pawns: i32,
    square: BitBoard,
    /// Where a move takes or blocks one of its attackers.
    defences: BitBoard,
}

/// What the field says of a node, for the side to move.
pub struct FieldTerms<'a> {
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
    targets: [BitBoard; Piece::NUM],
    /// The two greatest.
    threats: [Threat; 2],
    enemy_king: Square,
    ring: BitBoard,
}

/// What the field says of the piece that is to move.
pub struct Mover {
    reach: BitBoard,
    /// The greatest threat to another piece.
    en_prise: Threat,
    /// The enemy king's flights once the piece has left.
    flights: BitBoard,
}

impl<'a> FieldTerms<'a> {
    #[inline]
    pub fn new(position: &'a Position, field: &Field, parts: Parts) -> Self {
        let (us, them) = (position.turn(), !position.turn());
        let (ours, theirs) = (field.counts(us).capped(), field.counts(them).capped());
        let loose = position.side(them) - theirs.any() - position.pieces(Piece::King);
        let non_pawns = position.non_pawns(them);
        let (majors, queens) =
            (non_pawns & position.straight_sliders(), non_pawns & position.pieces(Piece::Queen));
        let greater = [non_pawns, majors, majors, queens, BitBoard::EMPTY, BitBoard::EMPTY];
        let enemy_king = position.king(them);
        let of = |piece| field.reach_of(them, piece);
        let lesser = field.reach_of_lesser(them);
        let [_, pawns, _, minors, rooks, _] = lesser;
        let mut field_terms = Self {
            position,
            parts,
            ours,
            theirs,
            lesser,
            by_price: [pawns, minors, rooks, rooks | of(Piece::Queen)],
            on_rays: of(Piece::Bishop) | of(Piece::Rook) | of(Piece::Queen),
            targets: greater.map(|pieces| pieces | loose),
            threats: Default::default(),
            enemy_king,
            ring: get_king_moves(enemy_king),
        };
        if parts.contains(Parts::SAFETY) {
            field_terms.find_threats();
        }
        field_terms
    }

    #[inline]
    fn find_threats(&mut self) {
        let (position, us) = (self.position, self.position.turn());
        for square in (position.side(us) - position.pieces(Piece::King)) & self.theirs.any() {
            let pawns = self.loss(position.kind_on(square), square, self.ours.at(square));
            if pawns > self.threats[1].pawns {
                let attackers =
                    position.attackers(square, position.occupied()) & position.side(!us);
                let rays = attackers.iter().map(|attacker| get_between_rays(attacker, square));
                let defences = rays.fold(attackers, |defences, ray| defences | ray);
                self.threats[1] = Threat { pawns, square: square.bitboard(), defences };
                if pawns > self.threats[0].pawns {
                    self.threats.swap(0, 1);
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
    pub fn describe_node(&self, sink: &mut impl TermSink) {
        if self.parts.contains(Parts::KING) {
            let (position, us) = (self.position, self.position.turn());
            let flights = self.ring - position.side(!us) - self.ours.any();
            let held = [flights, self.ring & self.ours.any(), self.ring & self.ours.several()];
            sink.add(Term::KingAttack, held.map(count));
            let own_ring = get_king_moves(position.king(us));
            let own_flights = own_ring - position.side(us) - self.theirs.any();
            sink.add(Term::Shelter, [count(own_flights), count(own_ring & self.theirs.any())]);
        }
    }

    #[inline(always)]
    pub fn describe_origin(&self, piece: Piece, from: Square, sink: &mut impl TermSink) -> Mover {
        let (position, us) = (self.position, self.position.turn());
        let reach = attacks(piece, us, from, position.occupied());
        let held_alone = reach - self.ours.several();
        let [first, second] = self.threats;
        let (own, en_prise) = if first.square.has(from) {
            (first.pawns, second)
        } else {
            (second.pawns * second.square.has(from) as i32, first)
        };
        if self.parts.contains(Parts::SAFETY) {
            sink.add(Term::Origin, self.state(piece as usize, piece, from));
            sink.add(Term::EnPrise, [worth(own), worth(en_prise.pawns)]);
            sink.add(
                Term::Guard,
                [greatest(position, held_alone & position.side(us) & self.theirs.any())],
            );
        }
        if self.parts.contains(Parts::KING) {
            let own_ring = get_king_moves(position.king(us)) & self.theirs.any();
            let guards = (reach & own_ring) - self.ours.many();
            sink.add(Term::RingControl, [count(held_alone & self.ring), count(guards)]);
        }
        let flights = self.ring - position.side(!us) - (self.ours.any() - held_alone);
        Mover { reach, en_prise, flights }
    }

    #[inline(always)]
    pub fn describe_move(&self, info: &MoveInfo, mover: &Mover, sink: &mut impl TermSink) {
        let (position, us) = (self.position, self.position.turn());
        let &MoveInfo { piece, mv, gives_check, holds, .. } = info;
        // A ray that checks goes on through the king, and takes the flight behind it.
        let blockers = position.occupied() - mv.from.bitboard() - self.enemy_king.bitboard();
        let reach = attacks(mv.promotion.unwrap_or(piece), us, mv.to, blockers);
        let fresh = reach - mover.reach;
        if self.parts.contains(Parts::SAFETY) {
            self.describe_safety(info, mover, reach, sink);
        }
        if self.parts.contains(Parts::THREATS) {
            let targets = fresh & self.targets[piece as usize];
            sink.add(
                Term::NewThreat,
                [greatest(position, targets), (targets.len() > 1).into(), holds.into()],
            );
            let attacked_friends = (position.side(us) & self.theirs.any()) - mv.from.bitboard();
            sink.add(
                Term::Pressure,
                [count(fresh & position.side(!us)), count(fresh & attacked_friends)],
            );
            let free = reach - position.side(us) - self.theirs.any();
            sink.add(Term::Mobility, [piece as usize, count(free).div_ceil(2)]);
        }
        if self.parts.contains(Parts::KING) {
            let doubled = (fresh & self.ring & self.ours.any()) - self.theirs.several();
            sink.add(
                Term::MatingNet,
                [count(mover.flights - reach), count(doubled), gives_check.into()],
            );
            let files = (mv.to.file() as usize).abs_diff(self.enemy_king.file() as usize);
            let ranks = (mv.to.rank() as usize).abs_diff(self.enemy_king.rank() as usize);
            sink.add(Term::Approach, [piece as usize, files, ranks]);
        }
    }

    #[inline(always)]
    fn describe_safety(
        &self,
        info: &MoveInfo,
        mover: &Mover,
        reach: BitBoard,
        sink: &mut impl TermSink,
    ) {
        let &MoveInfo { piece, mv, gives_check, surplus, holds, gain } = info;
        let is_push = piece == Piece::Pawn && !mover.reach.has(mv.to);
        sink.add(
            Term::Target,
            self.state(if is_push { Piece::NUM } else { piece as usize }, piece, mv.to),
        );
        let Threat { pawns: en_prise, square, defences } = mover.en_prise;
        let is_defence = defences.has(mv.to);
        sink.add(
            Term::Defence,
            [worth(en_prise), (!reach.is_disjoint(square)).into(), is_defence.into()],
        );
        if self.parts.contains(Parts::WINDOW) {
            let guards = self.ours.at(mv.to).saturating_sub(!is_push as usize);
            let estimate = self.loss(mv.promotion.unwrap_or(piece), mv.to, guards);
            let here = if holds { estimate.min(gain) } else { estimate.max(gain + 1) };
            let elsewhere = if gives_check || is_defence { 0 } else { en_prise };
            sink.add(Term::Margin, [centred(surplus - here.max(elsewhere), 4), gives_check.into()]);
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
