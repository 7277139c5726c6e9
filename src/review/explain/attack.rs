//! One side's play in one of the two lines, and how a finding about it is put into words.

use std::cell::OnceCell;
use std::ops::Range;

use super::material;
use super::variation::{Search, Trade, Variation};
use crate::chess::{Color, Move, Position, Square};
use crate::review::reason::{Branch, Drawing, Motif, Reason};
use crate::search::Score;

/// Allowing or missing a mate this short matters, however the game stood.
pub const SHORT_MATE_MOVES: i32 = 3;
/// Beyond this the size of the fall in the score says nothing more about its cause.
const MAX_FALL_CENTIPAWNS: i32 = 400;
/// The attacker's first move is needed if the next best gives back this share of the fall.
const NEEDED_SHARE: f64 = 0.35;

/// The opponent's play in the refutation, or the player's in the better line. Both lines start in the
/// position before the mistake, so the refutation's first ply is the mistake itself.
pub struct Attack<'a> {
    pub branch: Branch,
    pub attacker: Color,
    pub line: &'a Variation,
    /// The line in which this does not happen.
    pub other: &'a Variation,
    /// The trades that make the difference in material between the two.
    pub prizes: Vec<Trade>,
    /// What the attacker wins in this line on balance, apart from what the other line has too.
    pub pawns: i32,
    pub search: Search<'a>,
    /// In a side line, the ply at which the defender leaves the best line.
    deviates_at: Option<usize>,
    second_best: OnceCell<Option<Variation>>,
}

impl<'a> Attack<'a> {
    pub fn new(
        branch: Branch,
        line: &'a Variation,
        other: &'a Variation,
        search: Search<'a>,
    ) -> Self {
        let player = line.positions[0].turn();
        let attacker = if branch == Branch::Better { player } else { !player };
        let (pawns, prizes) = material::prizes(attacker, line, other);
        let (deviates_at, second_best) = Default::default();
        Self { branch, attacker, line, other, prizes, pawns, search, deviates_at, second_best }
    }

    /// The same attack in a `line` in which the defender plays otherwise at `ply`.
    pub fn in_side_line(&self, line: &'a Variation, ply: usize) -> Self {
        Self { deviates_at: Some(ply), ..Self::new(self.branch, line, self.other, self.search) }
    }

    /// How much better this line is for the attacker than the other, in centipawns.
    pub fn fall(&self) -> i32 {
        let [here, there] = self.scores().map(Score::centipawns);
        (here - there).min(MAX_FALL_CENTIPAWNS)
    }

    /// The attacker's best play without the first move of this line.
    fn second_best(&self) -> Option<&Variation> {
        let search = || {
            let first = self.mv(self.first())?;
            let others = self.position(self.first()).legal_moves().into_iter();
            self.line.deviation(
                self.first(),
                others.filter(|&it| it != first).collect(),
                self.search,
            )
        };
        self.second_best.get_or_init(search).as_ref()
    }

    /// Whether the attacker does clearly worse with any other first move.
    fn needs_first_move(&self) -> bool {
        self.second_best().is_some_and(|line| {
            let cost = self.scores()[0].centipawns() - line.score_for(self.attacker).centipawns();
            f64::from(cost) >= NEEDED_SHARE * f64::from(self.fall())
        })
    }

    /// Whether what this line shows is more than an accident of it: either its first move is needed,
    /// or the same thing `happens` after the next best.
    pub fn confirms(&self, happens: impl FnOnce(&Attack) -> bool) -> bool {
        let happens = |line| happens(&Attack::new(self.branch, line, self.other, self.search));
        self.needs_first_move() || self.second_best().is_none_or(happens)
    }

    /// The attacker's score in this line and in the other.
    pub fn scores(&self) -> [Score; 2] {
        [self.line, self.other].map(|it| it.score_for(self.attacker))
    }

    /// In how many moves the attacker mates, unless the other line mates about as soon.
    pub fn mate_moves(&self) -> Option<i32> {
        let [here, there] = self.scores().map(|it| it.mate_moves().filter(|_| it > Score::DRAW));
        here.filter(|&here| there.is_none_or(|there| here <= SHORT_MATE_MOVES && there > here))
    }

    /// The ply of the attacker's first move.
    pub fn first(&self) -> usize {
        usize::from(self.branch == Branch::Refutation)
    }

    /// The plies of the attacker's first so many `moves`.
    pub fn plies(&self, moves: usize) -> impl Iterator<Item = usize> + Clone + use<> {
        (self.first()..self.line.moves.len()).step_by(2).take(moves)
    }

    pub fn position(&self, ply: usize) -> &Position {
        &self.line.positions[ply]
    }

    pub fn mv(&self, ply: usize) -> Option<Move> {
        self.line.moves.get(ply).copied()
    }

    pub fn san(&self, ply: usize) -> String {
        self.position(ply).san(self.line.moves[ply])
    }

    /// The moves at these `plies`, in SAN.
    pub fn spell(&self, plies: Range<usize>) -> String {
        plies.map(|ply| self.san(ply)).collect::<Vec<_>>().join(" ")
    }

    pub fn capture(&self, ply: usize) -> Option<Move> {
        self.line.victim(ply).and(self.mv(ply))
    }

    /// Whether the move at `ply` is part of winning a prize.
    pub fn wins(&self, ply: usize) -> bool {
        self.prizes.iter().any(|prize| prize.plies.contains(&ply))
    }

    /// The ply at which the piece on `square` is won, within `plies` after `start`, wherever it goes.
    pub fn fall_of(&self, mut square: Square, start: usize, plies: usize) -> Option<usize> {
        for ply in start..=start + plies {
            match self.mv(ply)? {
                mv if mv.from == square => square = mv.to,
                mv if mv.to == square => return self.wins(ply).then_some(ply),
                _ => {}
            }
        }
        None
    }

    /// What the move at `ply` `does`, as in "forks the king and the rook", told from the line's start.
    pub fn finding(&self, motif: Motif, ply: usize, does: &str) -> Reason {
        let first = self.first();
        let opening = format!("{} {}", self.verb(), self.san(first));
        let sentence = if ply == first {
            format!("{opening}, which {does}")
        } else if let Some(start) = self.deviates_at.filter(|&start| start < ply) {
            format!("If instead {}, {} {does}", self.spell(start..ply), self.san(ply))
        } else {
            format!("{opening}: after {}, {} {does}", self.spell(first + 1..ply), self.san(ply))
        };
        let mv = self.line.moves[ply];
        self.statement(motif, ply, sentence).attacks([(mv.from, self.position(ply).landing(mv))])
    }

    /// What the first so many `plies` of the line together `do`, drawn on the position after them.
    pub fn result(&self, motif: Motif, plies: usize, does: &str) -> Reason {
        let sentence = if plies == self.first() {
            does[..1].to_uppercase() + &does[1..]
        } else {
            format!("{} {}, which {does}", self.verb(), self.spell(self.first()..plies))
        };
        self.statement(motif, plies, sentence)
    }

    /// Whether `mv` is one of the attacker's first so many `moves` in the other line too.
    pub fn is_in_other(&self, mv: Move, moves: usize) -> bool {
        self.other.moves.iter().skip(self.first()).step_by(2).take(moves).any(|&it| it == mv)
    }

    /// A whole sentence, to be drawn on the position before `ply`.
    pub fn statement(&self, motif: Motif, ply: usize, sentence: String) -> Reason {
        let (line, drawing, ply) = (self.branch, Drawing::default(), ply - self.first());
        Reason { motif, sentence, line, ply, drawing, proof_plies: ply + 1 }
    }

    pub fn mate_motif(&self) -> Motif {
        if self.branch == Branch::Refutation { Motif::MateAllowed } else { Motif::MateMissed }
    }

    pub fn verb(&self) -> &'static str {
        if self.branch == Branch::Refutation { "Allows" } else { "Misses" }
    }
}

impl Reason {
    /// Keeps the first so many `plies` of the attack's line, which show that the sentence is true.
    pub(super) fn shown_to(mut self, attack: &Attack, plies: usize) -> Self {
        self.proof_plies = self.proof_plies.max(plies - attack.first());
        self
    }
}
