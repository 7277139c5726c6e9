//! What `tension` adds to the standard ordering near the horizon, where the policy costs too much.
//!
//! Quiet moves gain for rescuing a piece or making a threat, and lose for leaving one to be taken.
//! In exact search a check comes first if the node can afford it, since it leaves few replies.

use cozy_chess::PieceMoves;

use super::parts::Parts;
use crate::chess::{BitBoard, Checks, Move, MoveList, Piece, attacks};
use crate::ordering::standard::{Refinement, SAFE_CHECK, SafeChecks};
use crate::ordering::{Aim, Node, ScoredMoves};
use crate::work::{Halt, Meter};

/// What it is worth to take each kind of piece out of danger, or costs to put it there.
const DANGER: [i32; Piece::NUM] = [3_000, 10_000, 10_000, 14_000, 20_000, 0];
/// For attacking, from a safe square, a piece that is worth more or is undefended.
const THREAT: i32 = 5_000;
/// In pawns. No exchange loses more.
const ANY_LOSS: i32 = -99;

pub struct Horizon(pub Parts);

impl Refinement for Horizon {
    #[inline]
    fn shortcut(
        &self,
        node: &Node,
        groups: &[PieceMoves],
        meter: &mut Meter,
    ) -> Result<Option<Move>, Halt> {
        match node.aim {
            _ if !self.0.has(Parts::SHORTCUT) => Ok(None),
            Aim::Material { enough: enough @ ..=0, .. } => best_check(node, groups, enough, meter),
            // It may cost anything, since the attacker must now meet it with a mate.
            Aim::Survive => best_check(node, groups, ANY_LOSS, meter),
            _ => Ok(None),
        }
    }

    #[inline(never)]
    fn quiets(&self, node: &Node, moves: &mut ScoredMoves) {
        // Saving material is no help where some must be won, or against a mate.
        let is_beside_the_point =
            matches!(node.aim, Aim::Material { needed: 1.., .. } | Aim::Survive);
        if is_beside_the_point || !self.0.has(Parts::HORIZON) {
            return SafeChecks.quiets(node, moves);
        }
        let outlook = Outlook::new(node);
        moves.adjust(|piece, mv| outlook.score(piece, mv));
    }

    fn remarks(&self, node: &Node, mv: Move) -> Vec<String> {
        let terms = Outlook::new(node).terms(node.position.mover(mv), mv);
        terms.into_iter().filter(|&(_, score)| score != 0).map(|(name, _)| name.into()).collect()
    }
}

/// A check that wins `enough` pawns by static exchange. If a pass will search the replies to it in
/// full, it is the one that leaves fewest.
#[inline(never)]
fn best_check(
    node: &Node,
    groups: &[PieceMoves],
    enough: i32,
    meter: &mut Meter,
) -> Result<Option<Move>, Halt> {
    let (position, checks) = (node.position, Checks::new(node.position));
    let any_will_do = node.aim == Aim::Survive || node.final_depth() == 1;
    let mut found = MoveList::new();
    for &group in groups {
        for mv in checks.among(group).filter(|&mv| position.see_ge(mv, enough)) {
            if any_will_do {
                return Ok(Some(mv));
            }
            found.push(mv);
        }
    }
    if found.len() <= 1 {
        return Ok(found.pop());
    }
    found.iter().try_for_each(|_| meter.probe())?;
    Ok(found.iter().copied().min_by_key(|&mv| position.after(mv).count_moves()))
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
        let (position, field) = (node.position, node.field());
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

    #[inline(always)]
    fn score(&self, piece: Piece, mv: Move) -> i32 {
        self.terms(piece, mv).iter().map(|(_, score)| score).sum()
    }

    #[inline(always)]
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
