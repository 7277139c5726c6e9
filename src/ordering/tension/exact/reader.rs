//! Reading a node's moves into terms, for the policy to score or the trainer to learn from.

use super::lookahead;
use super::subject::Subject;
use super::survey::{Post, Survey};
use super::terms::{Tally, Term};
use crate::chess::{BitBoard, Checks, Move, Piece};
use crate::ordering::history::Context;
use crate::ordering::tension::parts::Parts;
use crate::ordering::tension::terms::{centred, count};
use crate::ordering::{Aim, Node, Step, ThreatHistory};
use crate::work::{Halt, Meter};

/// A bound this many pawns away is a mate, or no bound at all.
const UNBOUNDED: i32 = 100;

pub struct Reader<'a> {
    node: &'a Node<'a>,
    history: &'a ThreatHistory,
    context: Context,
    reading: Parts,
    /// The first move by the C5 key.
    first_by_key: Option<Move>,
    checks: &'a Checks<'a>,
    survey: Survey<'a>,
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
        first_by_key: Option<Move>,
    ) -> Self {
        let survey = Survey::new(node.position, node.field(), reading);
        let refutations = history.refutations(node);
        let refuting =
            refutations.iter().flatten().fold(BitBoard::EMPTY, |all, mv| all | mv.to.bitboard());
        let wanted = match node.aim {
            Aim::Material { enough, .. } if enough < UNBOUNDED => enough,
            Aim::Material { needed, .. } if needed > -UNBOUNDED => needed,
            _ => 0,
        };
        let context = ThreatHistory::context(node);
        Self {
            node,
            history,
            context,
            reading,
            first_by_key,
            checks,
            survey,
            wanted,
            refuting,
            refutations,
        }
    }

    /// Calls `visit` for each move with a copy of `tally`, to which the move's terms have been added.
    #[inline]
    pub fn describe_moves<T: Tally>(
        &self,
        moves: &[(Piece, Move)],
        tally: &T,
        meter: &mut Meter,
        mut visit: impl FnMut(Piece, Move, T),
    ) -> Result<(), Halt> {
        for group in moves.chunk_by(|(_, first), (_, second)| first.from == second.from) {
            let (mut shared, (piece, Move { from, .. })) = (tally.clone(), group[0]);
            let post = self.survey.describe_origin(piece, from, &mut shared);
            for &(_, mv) in group {
                let mut tally = shared.clone();
                self.describe_move(&self.subject(piece, mv), &post, &mut tally, meter)?;
                visit(piece, mv, tally);
            }
        }
        Ok(())
    }

    /// The terms that all the node's moves share.
    #[inline]
    pub fn describe_node(&self, tally: &mut impl Tally) {
        let Node { position, depth, aim, .. } = *self.node;
        // Greater depths count as `deep` or one more, which keeps whose move is the last.
        let graded = |depth: i32, deep: i32| depth.min(deep + (depth + deep) % 2) as usize;
        if let Aim::Material { .. } = aim {
            tally.add(Term::Passes, [depth, self.node.final_depth()].map(|it| graded(it, 3)));
            tally.add(Term::Horizon, [0, position.in_check().into()]);
        } else {
            tally.add(Term::Horizon, [graded(depth, 5), position.in_check().into()]);
        }
        let officers = position.officers(position.turn()) | position.officers(!position.turn());
        tally.add(Term::Phase, [count(officers) / 2]);
        if let Aim::Material { needed, enough, .. } = aim
            && self.reading.contains(Parts::WINDOW)
        {
            let graded = |pawns: i32| match pawns {
                _ if pawns <= -UNBOUNDED => 0,
                UNBOUNDED.. => usize::MAX,
                _ => centred(pawns.clamp(-6, 6), 7),
            };
            tally.add(Term::Enough, [graded(enough)]);
            tally.add(Term::Needed, [graded(needed)]);
        }
        self.survey.describe_node(tally);
    }

    #[inline(always)]
    fn subject(&self, piece: Piece, mv: Move) -> Subject {
        let position = self.node.position;
        let gain = position.gain(mv);
        let holds = self.survey.holds(piece, mv, gain);
        let gives_check = self.checks.gives_check(piece, mv);
        Subject { piece, mv, gain, surplus: gain - self.wanted, gives_check, holds }
    }

    #[inline(always)]
    fn describe_move(
        &self,
        subject: &Subject,
        post: &Post,
        tally: &mut impl Tally,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let &Subject { mv, gives_check, .. } = subject;
        let parts = self.reading;
        self.describe_on_the_board(subject, tally);
        self.survey.describe_move(subject, post, tally);

        if parts.contains(Parts::WINDOW) {
            tally.add(Term::Surplus, [centred(subject.surplus, 4), gives_check.into()]);
        }
        if parts.contains(Parts::HISTORY) {
            self.describe_history(subject, tally);
        }
        if parts.contains(Parts::KEY) {
            tally.add(Term::FirstByKey, [(self.first_by_key == Some(mv)).into()]);
        }
        if gives_check && parts.contains(Parts::REPLIES) {
            meter.probe()?;
            *tally = lookahead::describe(self.node.position, subject, parts, tally.clone());
        }
        Ok(())
    }

    #[inline(always)]
    fn describe_on_the_board(&self, subject: &Subject, tally: &mut impl Tally) {
        let &Subject { piece, mv, gain, gives_check, holds, .. } = subject;
        let prize = match mv.promotion {
            _ if gain == 0 => 0,
            None => 1 + self.node.position.captured(mv).map_or(0, |victim| victim as usize),
            Some(Piece::Queen) => 6,
            Some(Piece::Knight) => 7,
            Some(_) => 8,
        };
        tally.add(Term::Gain, [piece as usize, prize]);
        let manner = if gives_check { self.checks.manner(piece, mv) } else { 0 };
        tally.add(Term::Check, [piece as usize, holds.into(), manner]);
        let [theirs, ours, ..] = self.node.recent.map(|step| step.map(Step::target));
        tally.add(Term::Recent, [(theirs == Some(mv.to)).into(), (ours == Some(mv.from)).into()]);
    }

    #[inline(always)]
    fn describe_history(&self, subject: &Subject, tally: &mut impl Tally) {
        /// Scores are graded by half octaves from this size up.
        const GRAIN: u32 = 64;
        let &Subject { piece, mv, gain, holds, .. } = subject;
        let score = if gain == 0 {
            self.history.quiet_score(&self.context, piece, mv)
        } else {
            self.history.capture_score(self.node.position, piece, mv)
        };
        let grade = ((score.unsigned_abs() / GRAIN + 1).pow(2).ilog2()) as i32;
        tally.add(Term::Score, [(gain == 0).into(), centred(grade * score.signum(), 20)]);
        if self.refuting.has(mv.to)
            && let Some(place) = self.refutations.iter().position(|&known| known == Some(mv))
        {
            tally.add(Term::Refutation, [place, holds.into()]);
        }
    }
}
