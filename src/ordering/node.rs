//! What a search tells an ordering about the position in hand.

use crate::chess::{Checks, Color, Move, Piece, Position, Square};
use crate::field::{Field, LazyField};

/// No search goes this many plies from its root.
pub const MAX_PLY: usize = 128;

/// What the side to move is trying to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// Reach the best value, in play.
    Value,
    /// Win material, in exact search. The pawns are counted from the balance in hand, and may be
    /// negative or out of reach.
    Material {
        /// What would make a move the best so far.
        needed: i32,
        /// What would cut the search off.
        enough: i32,
        /// The deeper passes still to come, in which a move that works now will be the hash move.
        passes_left: i32,
    },
    /// Force mate, with more moves to come after this one.
    Mate,
    /// Mate with this move. The node's only moves are its checks.
    MateNow,
    /// Escape mate.
    Survive,
}

/// A move reduced to who went where, which is what later moves are learned against.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PieceTo(u16);

impl PieceTo {
    pub const COUNT: usize = Color::NUM * Piece::NUM * Square::NUM;

    #[inline]
    pub fn new(position: &Position, mv: Move) -> Self {
        Self::of(position.turn(), position.mover(mv), mv.to)
    }

    #[inline]
    pub fn of(color: Color, piece: Piece, to: Square) -> Self {
        Self(((color as usize * Piece::NUM + piece as usize) * Square::NUM + to as usize) as u16)
    }

    #[inline]
    pub fn piece(self) -> Piece {
        Piece::index(self.index() / Square::NUM % Piece::NUM)
    }

    #[inline]
    pub fn target(self) -> Square {
        Square::index(self.index() % Square::NUM)
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The last moves, latest first. A null move is none.
pub type Recent = [Option<PieceTo>; 4];

/// A position whose moves are to be ranked, and its place in the tree.
pub struct Node<'a> {
    pub(crate) position: &'a Position,
    pub(crate) field: LazyField<'a>,
    pub(crate) aim: Aim,
    pub(crate) ply: usize,
    pub(crate) depth: i32,
    pub(crate) is_pv: bool,
    /// It may be illegal here.
    pub(crate) tt_move: Option<Move>,
    pub(crate) recent: Recent,
    /// In play, the static score less alpha, or zero if there is none.
    pub(crate) margin: i32,
}

impl<'a> Node<'a> {
    /// A root about which nothing is known. Other nodes override its fields.
    #[inline]
    pub(crate) fn root(position: &'a Position) -> Self {
        Self {
            position,
            field: LazyField::new(position),
            aim: Aim::Value,
            ply: 0,
            depth: 1,
            is_pv: true,
            tt_move: None,
            recent: [None; _],
            margin: 0,
        }
    }

    #[inline]
    pub(crate) fn is_play(&self) -> bool {
        matches!(self.aim, Aim::Value)
    }

    /// The plies that will be left here in the search's last pass, as far as that is known.
    #[inline]
    pub(crate) fn final_depth(&self) -> i32 {
        if let Aim::Material { passes_left, .. } = self.aim {
            self.depth + passes_left
        } else {
            self.depth
        }
    }

    /// The position.
    #[inline]
    pub fn position(&self) -> &Position {
        self.position
    }

    /// The geometric field, which is built at most once for the node and shared with the evaluation.
    #[inline]
    pub fn field(&self) -> &Field {
        self.field.get()
    }

    /// Plies from the root, below 128.
    #[inline]
    pub fn ply(&self) -> usize {
        self.ply
    }

    /// Plies left to the horizon.
    #[inline]
    pub fn depth(&self) -> i32 {
        self.depth
    }

    /// Whether the node is on the principal variation.
    #[inline]
    pub fn is_pv(&self) -> bool {
        self.is_pv
    }

    /// The piece that made the last move and its target, unless this is the root or follows a null move.
    pub fn last_move(&self) -> Option<(Piece, Square)> {
        self.recent[0].map(|piece_to| (piece_to.piece(), piece_to.target()))
    }

    /// What one of the node's moves wins at once by capture and promotion, in pawns.
    #[inline]
    pub fn gain(&self, mv: Move) -> i32 {
        self.position.gain(mv)
    }

    /// Whether one of the node's moves wins at least `pawns` by static exchange evaluation (SEE).
    #[inline]
    pub fn see_ge(&self, mv: Move, pawns: i32) -> bool {
        self.field.see_ge(mv, pawns)
    }

    /// Visits the moves to be ranked, each with its piece, in the generator's order. They are the
    /// legal moves, or on the last move of a mate proof the checks.
    #[inline]
    pub fn for_each_move(&self, mut visit: impl FnMut(Piece, Move)) {
        if self.aim == Aim::MateNow {
            let checks = Checks::new(self.position);
            self.position
                .generate(|group| checks.among(group).for_each(|mv| visit(group.piece, mv)));
        } else {
            self.position.generate(|group| group.into_iter().for_each(|mv| visit(group.piece, mv)));
        }
    }

    /// The transposition table's move, if it is one of the moves to be ranked.
    #[inline]
    pub fn hash_move(&self) -> Option<Move> {
        self.tt_move.filter(|&mv| self.has_move(mv))
    }

    #[inline]
    pub(crate) fn has_move(&self, mv: Move) -> bool {
        self.position.is_legal(mv)
            && (self.aim != Aim::MateNow || self.position.after(mv).in_check())
    }
}
