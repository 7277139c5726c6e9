//! Correction history: how far searches have lately landed from the static score, in positions with
//! the same pawns, with one side's pieces on the same squares, or after the same two moves.

use std::sync::Arc;
use std::sync::atomic::AtomicI16;
use std::sync::atomic::Ordering::Relaxed;

use super::parameters as p;
use crate::chess::{BitBoard, Color, Piece, Position};
use crate::eval::{bare_king, book_draws};
use crate::ordering::{PieceTo, Recent};
use crate::search::Score;

const TABLES: usize = 4;
const ENTRIES: usize = TABLES << p::CORRECTION_BITS;

/// By table, hash, and the side to move. Clones share their entries, and take no locks: an update that
/// is lost to another thread's does no harm.
#[derive(Clone)]
pub struct CorrectionHistory(Arc<[[AtomicI16; Color::NUM]]>);

impl Default for CorrectionHistory {
    fn default() -> Self {
        Self((0..ENTRIES).map(|_| Default::default()).collect())
    }
}

impl CorrectionHistory {
    pub fn clear(&self) {
        self.0.as_flattened().iter().for_each(|entry| entry.store(0, Relaxed));
    }

    /// In centipawns.
    #[inline(always)]
    pub fn of(&self, position: &Position, recent: &Recent) -> i32 {
        let entry = |index: usize| self.0[index][position.turn() as usize].load(Relaxed) as i32;
        let sum: i32 = indices(position, recent).into_iter().map(entry).sum();
        sum / p::CORRECTION_GRAIN
    }

    /// Learns that a search of `depth` came out `error` above the corrected score.
    #[inline]
    pub fn learn(&self, position: &Position, recent: &Recent, error: i32, depth: i32) {
        let step = (error * depth * p::correction_rate() / 16)
            .clamp(-p::CORRECTION_MAX_STEP, p::CORRECTION_MAX_STEP);
        for index in indices(position, recent) {
            let entry = &self.0[index][position.turn() as usize];
            let old = entry.load(Relaxed) as i32;
            entry.store((old + step - old * step.abs() / p::CORRECTION_LIMIT) as i16, Relaxed);
        }
    }
}

/// The `evaluation`, faded towards the fifty-move draw and corrected.
#[inline]
pub fn apply(correction: i32, position: &Position, evaluation: Score) -> Score {
    // The way to mate a bare king is marked by small steps, which either change would drown.
    if bare_king::is_rule_score(position, evaluation.centipawns()) {
        return evaluation;
    }
    let left = p::fading_clock() - position.halfmove_clock().min(100) as i32;
    // In a book draw, what is learned from lines where the defender strays would undo the rule.
    let correction = if book_draws::applies(position) { 0 } else { correction };
    Score::from_evaluation(evaluation.centipawns() * left / p::fading_clock() + correction)
}

#[inline(always)]
fn indices(position: &Position, recent: &Recent) -> [usize; TABLES] {
    const ODD: [u64; 2] = [0x9e37_79b9_7f4a_7c15, 0xd6e8_feb8_6659_fd93];
    let pawns = position.pieces(Piece::Pawn);
    let pieces_of = |color| {
        let pieces = position.side(color) - pawns;
        [pieces, pieces & position.straight_sliders()]
    };
    let index_of = |mv: Option<PieceTo>| BitBoard(mv.map_or(PieceTo::COUNT, PieceTo::index) as u64);
    let index = |table: usize, [first, second]: [BitBoard; 2]| {
        // A product spreads only upwards, so the high ranks are folded down first.
        let mix = |squares: BitBoard, odd: u64| (squares.0 ^ squares.0 >> 29).wrapping_mul(odd);
        let hash = mix(first, ODD[0]) ^ mix(second, ODD[1]);
        table << p::CORRECTION_BITS | (hash >> (u64::BITS - p::CORRECTION_BITS)) as usize
    };
    [
        index(0, [pawns & position.side(Color::White), pawns & position.side(Color::Black)]),
        index(1, pieces_of(Color::White)),
        index(2, pieces_of(Color::Black)),
        // Continuation correction history.
        index(3, [index_of(recent[0]), index_of(recent[1])]),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Square;
    use crate::testing::position;

    #[test]
    fn a_book_draw_is_not_corrected() {
        let corrected = |fen| apply(150, &position(fen), Score::DRAW + 10).centipawns();
        assert_eq!(corrected("6k1/8/8/7P/7P/3B1K2/8/8 w - -"), 10);
        assert_eq!(corrected("6k1/8/8/7P/7P/4BK2/8/8 w - -"), 160);
    }

    #[test]
    fn a_repeated_error_is_learned_for_like_positions_only() {
        let learned = position("4k3/pp6/8/8/8/8/PPP5/4K3 w - -");
        let corrections = CorrectionHistory::default();
        let other_thread = corrections.clone();
        let after = |to| [Some(PieceTo::of(Color::Black, Piece::King, to)), None, None, None];
        for _ in 0..200 {
            let error = 90 - corrections.of(&learned, &after(Square::E8));
            other_thread.learn(&learned, &after(Square::E8), error, 4);
        }
        let corrected = |fen, to| corrections.of(&position(fen), &after(to));
        assert!((70..=90).contains(&corrected("4k3/pp6/8/8/8/8/PPP5/4K3 w - -", Square::E8)));
        assert!((15..=25).contains(&corrected("3k4/pp6/8/8/8/8/PPP5/3K4 w - -", Square::D8)));
        assert!((35..=45).contains(&corrected("3k4/pp6/8/8/8/8/PPP5/3K4 w - -", Square::E8)));
        assert_eq!(corrected("4k3/pp6/8/8/8/8/PPP5/4K3 b - -", Square::E8), 0);
    }
}
