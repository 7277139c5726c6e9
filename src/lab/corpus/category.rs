//! The nine categories, and the part of each rule that can be read off the board.

use cozy_chess::get_between_rays;

use crate::chess::{BitBoard, Color, Move, Piece, Position, Square, attacks, forward, pawn_value};
use crate::field::{Field, Rays};
use crate::ordering::C5Key;

/// A sacrifice gives up at least this many pawns by static exchange.
const SACRIFICE: i32 = 2;
/// Zugzwang is sought only with this few knights, bishops, rooks and queens on the board.
const ZUGZWANG_PIECES: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Category {
    Mate,
    Zugzwang,
    Promotion,
    Overload,
    Discovery,
    Pin,
    Sacrifice,
    HotDecoy,
    QuietDefence,
}

impl Category {
    /// In order of precedence: a position belongs to the first whose rule it meets.
    pub const ALL: [Self; 9] = [
        Self::Mate,
        Self::Zugzwang,
        Self::Promotion,
        Self::Overload,
        Self::Discovery,
        Self::Pin,
        Self::Sacrifice,
        Self::HotDecoy,
        Self::QuietDefence,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Mate => "mate",
            Self::Zugzwang => "zugzwang",
            Self::Promotion => "promotion",
            Self::Overload => "overload",
            Self::Discovery => "discovery",
            Self::Pin => "pin",
            Self::Sacrifice => "sacrifice",
            Self::HotDecoy => "hot-decoy",
            Self::QuietDefence => "quiet-defence",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|category| category.name() == name)
    }

    /// The moves that have the look of this category. The rest of its rule needs a search.
    pub fn leads(self, position: &Position) -> Vec<Move> {
        let mut moves = position.legal_moves();
        if self == Self::HotDecoy && !moves.iter().any(|&mv| is_decoy(position, mv)) {
            return Vec::new();
        }
        moves.retain(|&mv| self.suits(position, mv));
        moves
    }

    fn suits(self, position: &Position, mv: Move) -> bool {
        let next = position.after(mv);
        let is_calm = position.is_quiet(mv) && !position.in_check() && !next.in_check();
        match self {
            Self::Mate => false,
            Self::Zugzwang => {
                let non_pawns = position.non_pawns(Color::White) | position.non_pawns(Color::Black);
                is_calm && non_pawns.len() <= ZUGZWANG_PIECES
            }
            Self::Promotion => races(position, mv, &next),
            Self::Overload => overloads(position, mv, &next),
            Self::Discovery => discovers(position, mv, &next),
            Self::Pin => pins(position, mv, &next),
            Self::Sacrifice => !position.see_ge(mv, 1 - SACRIFICE),
            Self::HotDecoy => !hottest(position).has(position.landing(mv)),
            Self::QuietDefence => is_calm,
        }
    }
}

fn field_of(position: &Position) -> Field {
    Field::new(position, Rays::Geometric)
}

fn hottest(position: &Position) -> BitBoard {
    field_of(position).hottest()
}

/// A tension-breaking entry on a hottest square.
fn is_decoy(position: &Position, mv: Move) -> bool {
    !position.is_quiet(mv)
        && hottest(position).has(mv.to)
        && C5Key::of_legal(position, mv).is_entry()
}

/// The squares that the piece on `from` bears on.
fn reach(position: &Position, from: Square) -> BitBoard {
    let occupant = position.piece_on(from).zip(position.color_on(from));
    occupant
        .map_or(BitBoard::EMPTY, |(piece, color)| attacks(piece, color, from, position.occupied()))
}

/// In pawns, with the king above all.
fn worth(position: &Position, square: Square) -> i32 {
    match position.piece_on(square) {
        Some(Piece::King) => i32::MAX,
        piece => piece.map_or(0, pawn_value),
    }
}

/// Whether the piece on `from` would gain by taking `target`: a piece or king that is worth more
/// or is undefended.
fn is_prize(position: &Position, from: Square, target: Square) -> bool {
    let defenders = position.attackers(target, position.occupied());
    let undefended =
        position.color_on(target).is_some_and(|c| defenders.is_disjoint(position.side(c)));
    worth(position, target) > 1 && (undefended || worth(position, target) > worth(position, from))
}

fn has_passed_pawn(position: &Position, color: Color, among: BitBoard) -> bool {
    (position.pieces_of(color, Piece::Pawn) & among).iter().any(|pawn| {
        let row = pawn.file().bitboard() | pawn.file().adjacent();
        let first = forward(row & pawn.rank().bitboard(), color);
        let ahead = (0..6).fold(first, |span, _| span | forward(span, color));
        ahead.is_disjoint(position.pieces_of(!color, Piece::Pawn))
    })
}

/// A pawn promotes or moves on as a passed pawn, while the opponent has a passed pawn too.
fn races(position: &Position, mv: Move, next: &Position) -> bool {
    let runs = mv.promotion.is_some() || has_passed_pawn(next, position.turn(), mv.to.bitboard());
    runs && has_passed_pawn(next, next.turn(), BitBoard::FULL)
}

/// A capture or check can be taken by a piece that must then leave another one hanging.
fn overloads(position: &Position, mv: Move, next: &Position) -> bool {
    let them = next.turn();
    let hanging_now = field_of(next).hanging(next, them);
    let deserts = |reply: Move| {
        let after = next.after(reply);
        let guarded = reach(next, reply.from) & next.non_pawns(them);
        !(guarded - hanging_now).is_disjoint(field_of(&after).hanging(&after, them))
    };
    let mut recaptures = next.legal_moves().into_iter().filter(|reply| reply.to == mv.to);
    (!position.is_quiet(mv) || next.in_check()) && recaptures.any(deserts)
}

/// The move opens a friendly slider's line onto a prize.
fn discovers(position: &Position, mv: Move, next: &Position) -> bool {
    let behind =
        position.sliding_attackers(mv.from, position.occupied()) & next.side(position.turn());
    (behind - mv.to.bitboard()).iter().any(|slider| {
        let uncovered = (reach(next, slider) - reach(position, slider)) & next.side(next.turn());
        uncovered.iter().any(|target| is_prize(next, slider, target))
    })
}

/// The moved piece attacks a piece that alone screens something worth more than both it and the
/// slider behind the pin.
fn pins(position: &Position, mv: Move, next: &Position) -> bool {
    let (us, them) = (position.turn(), next.turn());
    (reach(next, position.landing(mv)) & next.non_pawns(them)).iter().any(|screen| {
        let without = next.occupied() - screen.bitboard();
        (next.sliding_attackers(screen, next.occupied()) & next.side(us)).iter().any(|slider| {
            next.side(them).iter().any(|prize| {
                get_between_rays(slider, prize).has(screen)
                    && next.sliding_attackers(prize, without).has(slider)
                    && worth(next, prize) > worth(next, screen).max(worth(next, slider))
            })
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::position;

    #[test]
    fn each_rule_tells_its_move_from_a_near_miss() {
        for (category, fen, fits, misses) in [
            (Category::Zugzwang, "8/8/4k3/4p3/4P3/3K4/8/7R w - -", "Kc4", "Rh6+"),
            (Category::Promotion, "8/5pk1/8/1P6/7p/8/4P3/K7 w - -", "b6", "e4"),
            (Category::Overload, "6k1/2q3p1/2b4n/b7/8/8/8/R1R3KR w - -", "Rxc6", "Rxh6"),
            (Category::Discovery, "3q2k1/7p/8/8/8/3B4/8/3R2K1 w - -", "Bxh7+", "Rd2"),
            (Category::Pin, "4k3/3p4/4n3/8/5P2/8/8/4RK2 w - -", "f5", "Ra1"),
            (Category::Sacrifice, "6k1/7p/8/8/8/3B4/8/6K1 w - -", "Bxh7+", "Bc4+"),
            (Category::HotDecoy, "4k3/8/4p3/3p4/8/8/B7/3RK3 w - -", "Bb3", "Rxd5"),
            (Category::QuietDefence, "4k3/8/8/8/8/8/8/3RK3 w - -", "Rd2", "Rd8+"),
        ] {
            let position = position(fen);
            let suits =
                |text| category.leads(&position).contains(&position.parse_move(text).unwrap());
            assert!(suits(fits) && !suits(misses), "{category:?}");
        }
    }
}
