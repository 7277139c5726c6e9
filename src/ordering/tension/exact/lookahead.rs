//! The terms that need the position after a check, and so cost a probe.

use cozy_chess::PieceMoves;

use super::move_info::MoveInfo;
use super::terms::{Term, TermSink};
use crate::chess::{Checks, Piece, Position, pawn_value};
use crate::ordering::tension::parts::Parts;
use crate::ordering::tension::terms::{centred, count};

/// Adds to `sink` the replies that the move leaves.
#[inline(never)]
pub fn describe<T: TermSink>(position: &Position, info: &MoveInfo, parts: Parts, mut sink: T) -> T {
    Replies::of(&position.after(info.mv), info).describe(info, parts, &mut sink);
    sink
}

#[derive(Default)]
struct Replies {
    all: usize,
    king_steps: usize,
    /// Those that take the piece that moved: the king's, and the others.
    retakes: [usize; 2],
    captures: usize,
    checks: usize,
    /// The most pawns that one wins, if it is taken back where it can be.
    greatest_gain: i32,
}

impl Replies {
    #[inline]
    fn of(next: &Position, info: &MoveInfo) -> Self {
        let (checks, mover) = (Checks::new(next), !next.turn());
        let mut replies = Self::default();
        next.generate(|group| {
            let retakes = group.to.has(info.mv.to) as usize;
            let is_king = group.piece == Piece::King;
            replies.all += group.len();
            replies.king_steps += if is_king { count(group.to) - retakes } else { 0 };
            replies.retakes[!is_king as usize] += retakes;
            replies.checks += checks.count_among(group);
            for reply in (PieceMoves { to: group.to & next.noisy_targets(group.piece), ..group }) {
                replies.captures += 1;
                let gain = next.gain(reply);
                if gain > replies.greatest_gain {
                    let guards = next.attackers(reply.to, next.occupied() - reply.from.bitboard());
                    let is_guarded = !guards.is_disjoint(next.side(mover));
                    let price = pawn_value(reply.promotion.unwrap_or(group.piece));
                    replies.greatest_gain =
                        replies.greatest_gain.max(gain - price * is_guarded as i32);
                }
            }
        });
        replies
    }

    #[inline]
    fn describe(&self, info: &MoveInfo, parts: Parts, sink: &mut impl TermSink) {
        let &Self { all, king_steps, retakes: [by_king, by_others], .. } = self;
        sink.add(Term::Replies, [all]);
        let blocks = all - king_steps - by_king - by_others;
        sink.add(Term::Evasions, [king_steps, by_king, by_others, blocks]);
        sink.add(Term::Captures, [self.captures]);
        sink.add(Term::CounterChecks, [self.checks]);
        if parts.contains(Parts::WINDOW) {
            sink.add(Term::WorstReply, [centred(info.surplus - self.greatest_gain, 4)]);
        }
    }
}
