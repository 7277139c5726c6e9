//! Finding a move's worst reply one coordinate at a time.

use cozy_chess::{PieceMoves, get_bishop_rays, get_rook_rays};

use super::Group;
use super::plain::StaticVector;
use crate::chess::{Checks, Color, Move, Piece, Position, Rank, attacks, forward};
use crate::work::{Halt, Meter};

/// The most that a reply wins by capture and promotion, or `None` if there is no reply.
#[inline]
pub fn greatest_gain(next: &Position, meter: &mut Meter) -> Result<Option<i32>, Halt> {
    let (mut greatest, mut paid) = (None, Ok(()));
    next.generate(|group| {
        greatest = greatest.max(Some(0));
        for reply in (PieceMoves { to: group.to & next.noisy_targets(group.piece), ..group }) {
            paid = paid.and_then(|()| meter.probe());
            greatest = greatest.max(Some(next.gain(reply)));
        }
    });
    paid.map(|()| greatest)
}

/// Whether a reply mates. Only checks can.
#[inline]
pub fn any_mates(next: &Position, meter: &mut Meter) -> Result<bool, Halt> {
    let checks = Checks::new(next);
    let mut found = Ok(false);
    next.generate(|group| {
        for reply in checks.among(group) {
            if found == Ok(false) {
                found = meter.probe().map(|()| !next.after(reply).has_legal_move());
            }
        }
    });
    found
}

/// Whether `color` keeps a legal move after any one move of the other side that gives no check.
///
/// A piece off every line through its king cannot be pinned. If it can move now, it takes a capture
/// or, for a pawn, a block to stop it, and one move cannot do that to two of them. Castling fills
/// two squares, so pushes to the last rank do not count.
#[inline]
pub fn cannot_be_stalemated(position: &Position, color: Color) -> bool {
    let king = position.king(color);
    let unpinnable = position.side(color) - get_rook_rays(king) - get_bishop_rays(king);
    let pushes = forward(unpinnable & position.pieces(Piece::Pawn), color)
        - position.occupied()
        - Rank::Eighth.relative_to(color).bitboard();
    let can_move = |&from: &_| {
        let reach = position.piece_on(from).map(|p| attacks(p, color, from, position.occupied()));
        reach.is_some_and(|reach| !reach.is_subset(position.side(color)))
    };
    let mobile_pieces = (unpinnable & position.non_pawns(color)).iter().filter(can_move);
    pushes.len() >= 2 || pushes.len() as usize + mobile_pieces.take(2).count() >= 2
}

/// The replies that can still be the worst.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ReplySet {
    /// No reply ends the game, so only those that win this much, the most there is.
    Gaining(i32),
    /// Some reply may stalemate.
    All,
}

/// The least vector among `candidates` and the reply that gives it, or the first below `floor`.
///
/// `likely` is tried first: the reply that was worst for one move is often bad for the next.
pub fn worst(
    next: &Position,
    (candidates, ablated): (ReplySet, Option<Group>),
    floor: Option<StaticVector>,
    likely: Option<Move>,
    meter: &mut Meter,
) -> Result<Option<(StaticVector, Move)>, Halt> {
    let mover = !next.turn();
    let is_suspect = |reply| match candidates {
        ReplySet::Gaining(gain) => next.gain(reply) == gain,
        ReplySet::All => true,
    };
    let mut worst: Option<(StaticVector, Move)> = None;
    let mut paid = Ok(());
    let mut examine = |reply| {
        if paid.is_err() || worst.is_some_and(|(vector, _)| Some(vector) < floor) {
            return;
        }
        paid = meter.probe();
        let vector = match candidates {
            ReplySet::Gaining(_) => StaticVector::in_play(&next.after(reply), mover),
            ReplySet::All => StaticVector::new(&next.after(reply), mover),
        }
        .without(ablated);
        if worst.is_none_or(|(least, _)| vector < least) {
            worst = Some((vector, reply));
        }
    };
    let likely = likely.filter(|&reply| next.is_legal(reply) && is_suspect(reply));
    likely.into_iter().for_each(&mut examine);
    next.generate(|mut group| {
        if matches!(candidates, ReplySet::Gaining(1..)) {
            group.to &= next.noisy_targets(group.piece);
        }
        let others = group.into_iter().filter(|&reply| Some(reply) != likely && is_suspect(reply));
        others.for_each(&mut examine);
    });
    paid.map(|()| worst)
}
