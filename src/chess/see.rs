//! Static exchange evaluation (SEE): the outcome of trading off on one square, blind to pins and checks.

use super::{Move, Piece, Position, pawn_value};

impl Position {
    /// Whether `mv` wins at least `threshold` pawns once both sides have recaptured as they like.
    pub(crate) fn see_ge(&self, mv: Move, threshold: i32) -> bool {
        if self.is_castling(mv) {
            return threshold <= 0;
        }
        // `surplus` is the margin of the side that has just captured, should the exchange end there.
        let mut surplus = self.gain(mv) - threshold;
        let mut exposed = mv.promotion.unwrap_or_else(|| self.mover(mv));
        if surplus < 0 || surplus >= pawn_value(exposed) {
            return surplus >= 0;
        }
        let mut occupied = self.occupied_during(mv);
        let mut attackers = self.attackers(mv.to, occupied) & occupied;
        let mut winner = self.turn();
        loop {
            let takers = attackers & self.side(!winner);
            let cheapest = |piece| Some((piece, (takers & self.pieces(piece)).next_square()?));
            let Some((taker, from)) = Piece::ALL.into_iter().find_map(cheapest) else { break };
            occupied -= from.bitboard();
            attackers = (attackers | self.sliding_attackers(mv.to, occupied)) & occupied;
            if taker == Piece::King && !attackers.is_disjoint(self.side(winner)) {
                break;
            }
            // One less, because the new side must do strictly better than what was on offer.
            surplus = pawn_value(exposed) - surplus - 1;
            (winner, exposed) = (!winner, taker);
            if surplus >= pawn_value(exposed) {
                break;
            }
        }
        winner == self.turn()
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::position;

    #[test]
    fn exchanges_have_their_textbook_values() {
        for (fen, text, value) in [
            ("4k3/8/8/3p4/8/8/8/3RK3 w - -", "Rxd5", 1),
            ("4k3/8/4p3/3p4/8/8/8/3RK3 w - -", "Rxd5", -4),
            ("3rk3/8/8/3p4/8/8/3R4/3RK3 w - -", "Rxd5", 1),
            ("3rk3/3r4/8/3p4/8/8/3R4/3RK3 w - -", "Rxd5", -4),
            ("8/8/4k3/3p4/8/8/3R4/3RK3 w - -", "Rxd5", 1),
            ("8/8/4k3/3p4/8/8/8/3RK3 w - -", "Rxd5", -4),
            ("4k3/2p5/8/3pP3/8/8/8/4K3 w - d6", "exd6", 0),
            ("4k2r/P7/8/8/8/8/8/4K3 w - -", "a8=Q", 8),
            ("r3k3/1P6/1n6/8/8/8/8/4K3 w - -", "bxa8=Q", 4),
            ("4k3/8/4p3/8/8/2N5/8/3RK3 w - -", "Nd5", -2),
            ("4k3/8/8/8/8/8/8/4K2R w K -", "O-O", 0),
        ] {
            let position = position(fen);
            let mv = position.parse_move(text).unwrap();
            assert!(position.see_ge(mv, value), "{fen}");
            assert!(!position.see_ge(mv, value + 1), "{fen}");
        }
    }
}
