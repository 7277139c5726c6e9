//! `tension`: the standard ordering, with what the field knows.
//!
//! Quiet moves gain for rescuing a piece or making a threat, and lose for leaving one to be taken.
//! Where a subtree is large enough to repay it, their rank by the full C5 key counts too. In a mate
//! proof the checks go by how few replies they leave.

use super::c5::LazyC5;
use super::standard::{Refinement, SAFE_CHECK, Staged};
use super::{Aim, Node, ScoredMoves};
use crate::chess::{BitBoard, Checks, Move, MoveList, Piece, attacks};
use crate::work::{Halt, Meter};

/// The plies left at which a principal-variation node pays for the C5 key. The root always does.
const C5_DEPTH: i32 = 6;
/// The cost of each place that a move stands below the first by the C5 key.
const C5_PLACE: i32 = 300;
/// What it is worth to take each kind of piece out of danger, or costs to put it there.
const DANGER: [i32; Piece::NUM] = [3_000, 10_000, 10_000, 14_000, 20_000, 0];
/// For attacking, from a safe square, a piece that is worth more or is undefended.
const THREAT: i32 = 5_000;
/// The cost of each reply to a check in a mate proof, counted up to a limit that keeps checks first.
const REPLY: i32 = 150_000;
const REPLY_LIMIT: usize = 10;

pub type Tension = Staged<FieldTerms>;

#[derive(Default)]
pub struct FieldTerms {
    c5: LazyC5,
    by_c5: MoveList,
}

impl Refinement for FieldTerms {
    fn quiets(
        &mut self,
        node: &Node,
        moves: &mut ScoredMoves,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let outlook = Outlook::new(node);
        moves.try_adjust(|piece, mv| Ok(outlook.score(piece, mv)))?;
        if node.ply == 0 || (node.is_pv && node.depth >= C5_DEPTH) {
            self.weigh_c5_rank(node, moves, meter)?;
        }
        Ok(())
    }

    fn attacks(
        &mut self,
        node: &Node,
        moves: &mut ScoredMoves,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        // Counting the replies to a last move would be the search itself.
        if node.aim == Aim::MateNow && node.ply > 0 {
            return Ok(());
        }
        let outlook = Outlook::new(node);
        moves.try_adjust(|piece, mv| {
            if !outlook.checks.gives_check(piece, mv) {
                return Ok(outlook.score(piece, mv));
            }
            meter.probe()?;
            Ok(-REPLY * node.position.after(mv).count_moves().min(REPLY_LIMIT) as i32)
        })?;
        if node.ply == 0 {
            self.weigh_c5_rank(node, moves, meter)?;
        }
        Ok(())
    }

    fn remarks(&self, node: &Node, mv: Move) -> Vec<String> {
        let terms = Outlook::new(node).terms(node.position.mover(mv), mv);
        let place = self.c5_place(mv);
        let by_c5 = format!("number {} by the C5 key ({:+})", place + 1, -C5_PLACE * place);
        let counted = terms.into_iter().filter(|&(_, score)| score != 0);
        counted.map(|(name, score)| format!("{name} ({score:+})")).chain([by_c5]).collect()
    }
}

impl FieldTerms {
    fn c5_place(&self, mv: Move) -> i32 {
        self.by_c5.iter().take_while(|&&better| better != mv).count() as i32
    }

    fn weigh_c5_rank(
        &mut self,
        node: &Node,
        moves: &mut ScoredMoves,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        self.c5.reset_without(None);
        self.by_c5.clear();
        while let Some(mv) = self.c5.next_best(node, meter)? {
            self.by_c5.push(mv);
        }
        moves.try_adjust(|_, mv| Ok(-C5_PLACE * self.c5_place(mv)))
    }
}

/// For each kind of piece, what the field says of the squares that it might leave or go to.
struct Outlook<'a> {
    /// Squares where it stands to be lost now.
    exposed: [BitBoard; Piece::NUM],
    /// Squares where it would stand to be lost on arrival.
    perilous: [BitBoard; Piece::NUM],
    /// Squares from which it would threaten to win something.
    menacing: [BitBoard; Piece::NUM],
    checks: Checks<'a>,
}

impl<'a> Outlook<'a> {
    #[inline]
    fn new(node: &Node<'a>) -> Self {
        let (position, field) = (node.position, node.field.get());
        let (us, them) = (position.turn(), !position.turn());
        let outnumbered = field.dominated_by(them);
        // A piece bears on the square that it moves to, and must not count as its own defender.
        let unsupported = field.reach(them) - field.counts(us).several();
        let lesser = Piece::ALL.map(|piece| field.reach_of_lesser(them, piece));
        let mut perilous = lesser.map(|squares| squares | unsupported);
        perilous[Piece::Pawn as usize] = field.reach(them) - field.reach(us);

        let mut menacing = [BitBoard::EMPTY; Piece::NUM];
        let loose = position.officers(them) - field.reach(them);
        let majors = position.officers(them) & position.straight_sliders();
        for (piece, prey) in [
            (Piece::Pawn, position.officers(them)),
            (Piece::Knight, majors | loose),
            (Piece::Bishop, (majors | loose) - position.diagonal_sliders()),
            (Piece::Rook, loose - position.straight_sliders()),
        ] {
            for target in prey {
                menacing[piece as usize] |= attacks(piece, them, target, position.occupied());
            }
        }
        let exposed = lesser.map(|squares| squares | outnumbered);
        Self { exposed, perilous, menacing, checks: Checks::new(position) }
    }

    #[inline]
    fn score(&self, piece: Piece, mv: Move) -> i32 {
        self.terms(piece, mv).iter().map(|(_, score)| score).sum()
    }

    #[inline]
    fn terms(&self, piece: Piece, mv: Move) -> [(&'static str, i32); 4] {
        let kind = piece as usize;
        let safe = !self.perilous[kind].has(mv.to);
        let when = |holds: bool, score: i32| score * holds as i32;
        [
            ("can be taken there", when(!safe, -DANGER[kind])),
            ("escapes", when(safe & self.exposed[kind].has(mv.from), DANGER[kind])),
            ("makes a threat", when(safe & self.menacing[kind].has(mv.to), THREAT)),
            ("safe check", when(safe & self.checks.gives_check(piece, mv), SAFE_CHECK)),
        ]
    }
}
