//! Reading a node's moves into terms, for the policy to score or the trainer to learn from.

use super::field_terms::{FieldTerms, Mover};
use super::lookahead;
use super::move_info::MoveInfo;
use super::terms::{Term, TermSink};
use crate::chess::{BitBoard, Checks, Move, Piece};
use crate::ordering::history::Context;
use crate::ordering::tension::parts::Parts;
use crate::ordering::tension::terms::{centred, count};
use crate::ordering::{Aim, Node, PieceTo, ThreatHistory};
use crate::work::{Halt, Meter};

/// A bound this many pawns away is a mate, or no bound at all.
const UNBOUNDED: i32 = 100;

pub struct Reader<'a> {
    node: &'a Node<'a>,
    history: &'a ThreatHistory,
    context: Context,
    reading: Parts,
    checks: &'a Checks<'a>,
    field_terms: FieldTerms<'a>,
    /// The pawns that a move should win: enough to cut off, or failing that to be the best so far.
    wanted: i32,
    /// Where the refutations go.
    refuting: BitBoard,
    refutations: [Option<Move>; 3],
}

impl<'a> Reader<'a> {
    #[inline]
    pub fn new(
        node: &'a Node<'a>,
        checks: &'a Checks<'a>,
        history: &'a ThreatHistory,
        reading: Parts,
    ) -> Self {
        let field_terms = FieldTerms::new(node.position, node.field(), reading);
        let refutations = history.refutations(node);
        let refuting =
            refutations.iter().flatten().fold(BitBoard::EMPTY, |all, mv| all | mv.to.bitboard());
        let wanted = match node.aim {
            Aim::Material { enough, .. } if enough < UNBOUNDED => enough,
            Aim::Material { needed, .. } if needed > -UNBOUNDED => needed,
            _ => 0,
        };
        let context = ThreatHistory::context(node);
        Self { node, history, context, reading, checks, field_terms, wanted, refuting, refutations }
    }

    /// Calls `visit` for each move with a copy of `sink`, to which the move's terms have been added.
    #[inline]
    pub fn describe_moves<T: TermSink>(
        &self,
        moves: &[(Piece, Move)],
        sink: &T,
        meter: &mut Meter,
        mut visit: impl FnMut(T),
    ) -> Result<(), Halt> {
        for group in moves.chunk_by(|(_, first), (_, second)| first.from == second.from) {
            let (mut shared, (piece, Move { from, .. })) = (sink.clone(), group[0]);
            let origin = self.field_terms.describe_origin(piece, from, &mut shared);
            for &(_, mv) in group {
                let mut sink = shared.clone();
                self.describe_move(&self.move_info(piece, mv), &origin, &mut sink, meter)?;
                visit(sink);
            }
        }
        Ok(())
    }

    /// The terms that all the node's moves share.
    #[inline]
    pub fn describe_node(&self, sink: &mut impl TermSink) {
        let Node { position, depth, aim, .. } = *self.node;
        // Greater depths count as `deep` or one more, which keeps whose move is the last.
        let graded = |depth: i32, deep: i32| depth.min(deep + (depth + deep) % 2) as usize;
        if let Aim::Material { .. } = aim {
            sink.add(Term::Passes, [depth, self.node.final_depth()].map(|it| graded(it, 3)));
            sink.add(Term::Horizon, [0, position.in_check().into()]);
        } else {
            sink.add(Term::Horizon, [graded(depth, 5), position.in_check().into()]);
        }
        let non_pawns = position.non_pawns(position.turn()) | position.non_pawns(!position.turn());
        sink.add(Term::Phase, [count(non_pawns) / 2]);
        if let Aim::Material { needed, enough, .. } = aim
            && self.reading.contains(Parts::WINDOW)
        {
            let graded = |pawns: i32| match pawns {
                _ if pawns <= -UNBOUNDED => 0,
                UNBOUNDED.. => usize::MAX,
                _ => centred(pawns.clamp(-6, 6), 7),
            };
            sink.add(Term::Enough, [graded(enough)]);
            sink.add(Term::Needed, [graded(needed)]);
        }
        self.field_terms.describe_node(sink);
    }

    #[inline(always)]
    fn move_info(&self, piece: Piece, mv: Move) -> MoveInfo {
        let position = self.node.position;
        let gain = position.gain(mv);
        let holds = self.field_terms.holds(piece, mv, gain);
        let gives_check = self.checks.gives_check(piece, mv);
        MoveInfo { piece, mv, gain, surplus: gain - self.wanted, gives_check, holds }
    }

    #[inline(always)]
    fn describe_move(
        &self,
        info: &MoveInfo,
        mover: &Mover,
        sink: &mut impl TermSink,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let gives_check = info.gives_check;
        let parts = self.reading;
        self.describe_on_the_board(info, sink);
        self.field_terms.describe_move(info, mover, sink);

        if parts.contains(Parts::WINDOW) {
            sink.add(Term::Surplus, [centred(info.surplus, 4), gives_check.into()]);
        }
        if parts.contains(Parts::HISTORY) {
            self.describe_history(info, sink);
        }
        if gives_check && parts.contains(Parts::REPLIES) {
            meter.probe()?;
            *sink = lookahead::describe(self.node.position, info, parts, sink.clone());
        }
        Ok(())
    }

    #[inline(always)]
    fn describe_on_the_board(&self, info: &MoveInfo, sink: &mut impl TermSink) {
        let &MoveInfo { piece, mv, gain, gives_check, holds, .. } = info;
        let prize = match mv.promotion {
            _ if gain == 0 => 0,
            None => 1 + self.node.position.captured(mv).map_or(0, |victim| victim as usize),
            Some(Piece::Queen) => 6,
            Some(Piece::Knight) => 7,
            Some(_) => 8,
        };
        sink.add(Term::Gain, [piece as usize, prize]);
        let manner = if gives_check { self.checks.manner(piece, mv) } else { 0 };
        sink.add(Term::Check, [piece as usize, holds.into(), manner]);
        let [theirs, ours, ..] = self.node.recent.map(|piece_to| piece_to.map(PieceTo::target));
        sink.add(Term::Recent, [(theirs == Some(mv.to)).into(), (ours == Some(mv.from)).into()]);
    }

    #[inline(always)]
    fn describe_history(&self, info: &MoveInfo, sink: &mut impl TermSink) {
        /// Scores are graded by half octaves from this size up.
        const GRAIN: u32 = 64;
        let &MoveInfo { piece, mv, gain, holds, .. } = info;
        let score = if gain == 0 {
            self.history.quiet_score(&self.context, piece, mv)
        } else {
            self.history.capture_score(self.node.position, piece, mv)
        };
        let grade = ((score.unsigned_abs() / GRAIN + 1).pow(2).ilog2()) as i32;
        sink.add(Term::Score, [(gain == 0).into(), centred(grade * score.signum(), 20)]);
        if self.refuting.has(mv.to)
            && let Some(place) = self.refutations.iter().position(|&known| known == Some(mv))
        {
            sink.add(Term::Refutation, [place, holds.into()]);
        }
    }
}
