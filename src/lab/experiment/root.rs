//! Judging a ranking of the root moves: regret, and the lure of the hottest squares.

use std::collections::HashMap;

use super::cases::Case;
use super::row::{Hotspot, Loss, Ranking};
use crate::chess::{BitBoard, Move, Position};
use crate::field::{Field, Rays};
use crate::lab::solve::exact::budget;
use crate::search::exact::{Answer, Goal, Prover, Value};

pub struct Root<'a> {
    position: &'a Position,
    goal: Option<Goal>,
    referee: &'a mut Prover,
    nodes: u64,
    /// The value of the position, if a search has found it and a move that attains it.
    value: Option<Answer>,
    /// What is known of each move's value. None where the budget ran out.
    values: HashMap<Move, Option<Answer>>,
    /// Empty if they are unknown.
    best: Vec<Move>,
    hottest: BitBoard,
}

impl<'a> Root<'a> {
    /// `proved` has the moves that searches of the whole position ended with. Any further search
    /// may take `nodes`.
    pub fn new(
        case: &'a Case,
        proved: &[(Move, Answer)],
        referee: &'a mut Prover,
        nodes: u64,
    ) -> Self {
        let Case { record, goal, .. } = case;
        let position = &record.position;
        let mut best = position.legal_moves();
        // Such a record says that there is a mate, and leaves the moves to be found.
        if record.bm.is_empty() && record.dm.is_some() {
            let found =
                goal.and_then(|goal| referee.best_moves(position, goal, budget(Some(nodes))));
            best = found.map(|(_, moves)| moves).unwrap_or_default();
        }
        best.retain(|&mv| record.has_answer() && record.accepts(mv));
        Self {
            position,
            goal: *goal,
            referee,
            nodes,
            value: proved.first().map(|&(_, value)| value),
            values: proved.iter().map(|&(mv, value)| (mv, Some(value))).collect(),
            best,
            hottest: Field::new(position, Rays::Geometric).hottest(),
        }
    }

    fn is_hot(&self, mv: Move) -> bool {
        self.hottest.has(self.position.landing(mv))
    }

    pub fn hotspot(&self) -> Option<Hotspot> {
        let moves = self.position.legal_moves();
        (!self.hottest.is_empty() && !self.best.is_empty()).then(|| Hotspot {
            is_false: !self.best.iter().any(|&mv| self.is_hot(mv)),
            legal_moves: moves.len(),
            moves_elsewhere: moves.iter().filter(|&&mv| !self.is_hot(mv)).count(),
        })
    }

    pub fn judge(&mut self, ranked: impl Iterator<Item = Move>) -> Ranking {
        let ranked: Vec<Move> = ranked.collect();
        let first = ranked[0];
        Ranking {
            first_move: self.position.uci(first),
            rank: ranked.iter().position(|mv| self.best.contains(mv)),
            loss: self.loss(first),
            lured: self.is_hot(first) && !self.best.contains(&first),
        }
    }

    fn loss(&mut self, mv: Move) -> Option<Loss> {
        let (goal, best) = self.goal.zip(self.value)?;
        let search = || self.referee.answer_for(self.position, mv, goal, budget(Some(self.nodes)));
        Some(match (best, (*self.values.entry(mv).or_insert_with(search))?) {
            (Answer::Exact(Value::Pawns(best)), Answer::Exact(Value::Pawns(kept))) => {
                Loss::Pawns(best - kept)
            }
            (best, kept) => Loss::Mate(best != kept),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::suite::Suite;
    use crate::lab::split::Split;
    use crate::ordering::Ordering;

    /// Judges the ranking that starts with `moves`.
    fn judge(epd: &str, goal: Goal, moves: &str) -> (Ranking, Option<Hotspot>) {
        let record = Suite::new("", epd.as_bytes()).next().unwrap().unwrap();
        let case =
            Case { record, goal: Some(goal), category: String::new(), split: Split::Dev, draw: 0 };
        let position = &case.record.position;
        let mut prover = Prover::new(Ordering::FORCING);
        let proof = prover.prove(position, goal, budget(None));
        let found = Vec::from_iter(proof.best.zip(proof.answer));
        let mut root = Root::new(&case, &found, &mut prover, 100_000);
        (
            root.judge(moves.split(' ').map(|text| position.parse_move(text).unwrap())),
            root.hotspot(),
        )
    }

    #[test]
    fn a_capture_on_the_hottest_square_can_be_a_lure() {
        // Two pawns guard d5 against the queen, and the knight on h5 is loose.
        let epd = "1k6/8/2p1p3/3p3n/8/8/8/1K1Q4 w - - bm Qxh5";
        let (lured, hotspot) = judge(epd, Goal::Depth(1), "Qxd5 Ka1 Qxh5");
        assert_eq!((lured.rank, lured.loss, lured.lured), (Some(2), Some(Loss::Pawns(11)), true));
        assert_eq!(hotspot, Some(Hotspot { is_false: true, legal_moves: 21, moves_elsewhere: 20 }));
        let (right, _) = judge(epd, Goal::Depth(1), "Qxh5");
        assert_eq!((right.rank, right.loss, right.lured), (Some(0), Some(Loss::Pawns(0)), false));
    }

    #[test]
    fn mates_are_counted_apart_and_found_where_the_record_lists_no_move() {
        let epd = "6k1/5ppp/8/8/8/8/8/RR2K3 w - - dm 1";
        for goal in [Goal::Mate(1), Goal::Depth(1)] {
            let (missed, _) = judge(epd, goal, "Ra7 Rb8#");
            assert_eq!((missed.rank, missed.loss), (Some(1), Some(Loss::Mate(true))));
            assert_eq!(judge(epd, goal, "Rb8#").0.loss, Some(Loss::Mate(false)));
        }
    }

    #[test]
    fn without_a_contested_square_there_is_no_hotspot() {
        let start = format!("{} bm e4", Position::default().epd());
        assert_eq!(judge(&start, Goal::Depth(1), "e4").1, None);
    }
}
