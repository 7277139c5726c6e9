//! What a move does to the exchanges on its own square and on others.

use cozy_chess::get_line_rays;

use super::{Exchange, ExchangeGraph};
use crate::chess::{BitBoard, Move, Piece, Square, attacks, pawn_value};

/// Material that stands to be won on a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stake {
    pub pawns: i32,
    pub square: Square,
}

/// The consequences of a move. Where there are several of a kind, it is the greatest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    /// The pawns that it wins or loses on its own square.
    pub outcome: i32,
    /// The mover, if it was lost where it stood.
    pub rescues: Option<Stake>,
    /// A friend that the mover stops guarding or screening.
    pub abandons: Option<Stake>,
    /// An enemy whose guard or screen it takes, or draws away to take back.
    pub deflects: Option<Stake>,
    /// An enemy on a line that it opens.
    pub uncovers: Option<Stake>,
    /// An enemy that the mover attacks from a safe square.
    pub threatens: Option<Stake>,
}

impl ExchangeGraph<'_> {
    /// The effects of the legal move `mv`. Castling has none.
    pub fn effects(&self, mv: Move) -> Effects {
        if self.position.is_castling(mv) {
            return Effects::default();
        }
        let exchange = Exchange::after(self.position, mv);
        let outcome = self.position.gain(mv) - exchange.outcome();
        let is_safe = outcome >= 0;
        Effects {
            outcome,
            rescues: greatest(mv.from.bitboard(), |at| self.loss(at)).filter(|_| is_safe),
            abandons: self.forsaken(mv.from, Some(mv.to), mv.to),
            deflects: self.deflected(mv, &exchange),
            uncovers: self.uncovered(mv),
            threatens: if is_safe { self.threatened(mv) } else { None },
        }
    }

    /// What is left to be lost when the piece on `from` goes to `to` or off the board, and the
    /// enemy on `gone` has left too.
    #[inline]
    fn forsaken(&self, from: Square, to: Option<Square>, gone: Square) -> Option<Stake> {
        let (mut guarded, mut screened) =
            (self.needed_on[from as usize], self.pinned_to[from as usize]);
        if (guarded | screened).is_empty() {
            return None;
        }
        if let Some((to, color)) = to.zip(self.position.color_on(from)) {
            let occupied = self.position.occupied() - from.bitboard();
            guarded -= attacks(self.position.kind_on(from), color, to, occupied) | to.bitboard();
            screened -= get_line_rays(from, to);
        }
        let absent = from.bitboard() | gone.bitboard();
        greatest(guarded | screened, |at| self.further_loss(at, absent))
    }

    fn deflected(&self, mv: Move, exchange: &Exchange) -> Option<Stake> {
        let by_capture = self.forsaken(mv.to, None, mv.from);
        // The opponent takes back with the piece that it misses least.
        let takers = exchange.takers().iter();
        by_capture.max(takers.map(|it| self.forsaken(it, Some(mv.to), mv.from)).min().flatten())
    }

    fn uncovered(&self, mv: Move) -> Option<Stake> {
        let (position, us) = (self.position, self.position.turn());
        let mut opened = BitBoard::EMPTY;
        for slider in position.sliding_attackers(mv.from, position.occupied()) & position.side(us) {
            let rays = |occupied| attacks(position.kind_on(slider), us, slider, occupied);
            opened |= rays(self.occupied_after(mv)) - rays(position.occupied());
        }
        greatest(opened & self.prey(mv), |at| self.further_loss(at, mv.from.bitboard()))
    }

    fn threatened(&self, mv: Move) -> Option<Stake> {
        let (position, us) = (self.position, self.position.turn());
        let piece = mv.promotion.unwrap_or_else(|| position.mover(mv));
        let guarded = self.reach[!us as usize];
        let mut targets = attacks(piece, us, mv.to, self.occupied_after(mv)) & self.prey(mv);
        if piece == Piece::King {
            targets -= guarded;
        }
        greatest(targets, |at| {
            let price = if guarded.has(at) { pawn_value(piece) } else { 0 };
            pawn_value(position.kind_on(at)) - price - self.loss(at)
        })
    }

    /// The enemies that are left to be taken after `mv`.
    #[inline]
    fn prey(&self, mv: Move) -> BitBoard {
        let position = self.position;
        position.side(!position.turn()) - position.pieces(Piece::King) - mv.to.bitboard()
    }

    #[inline]
    fn occupied_after(&self, mv: Move) -> BitBoard {
        (self.position.occupied() - mv.from.bitboard()) | mv.to.bitboard()
    }
}

#[inline]
fn greatest(squares: BitBoard, pawns: impl Fn(Square) -> i32) -> Option<Stake> {
    let stakes = squares.iter().map(|square| Stake { pawns: pawns(square), square });
    stakes.filter(|stake| stake.pawns > 0).max()
}
