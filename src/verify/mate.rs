//! Checks a certificate of version 2: the proof of a mate, in which a position's subtree is written once.
//!
//! Unlike version 1 it heeds the draws. No line may bring a position twice, or run out the clock.
//!
//! ```text
//! tension-certificate 2
//! position 6k1/8/8/8/8/7B/3Q2K1/8 w - - 0 1
//! goal mate 4
//! d2d7 g8f8 h3f5 f8g8 d7e7 g8h8 e7h7 . . .
//! g8h8 h3f5 h8g8 = . .
//! end
//! ```
//!
//! The goal is `mate N`, or `mated N` if the side to move is mated. A position's tree is one of these:
//!
//! - With the attacker to move: one move, followed by its tree.
//! - With the defender to move: every legal move, each followed by its tree, and then `.`. Checkmate
//!   is `.` alone.
//! - `=`, which stands for the position's shortest earlier proof that the fifty-move rule allows here.
//!
//! A cycle cannot be written with `=`, because a position on the current line has no complete proof yet.
//! A second proof of a position is refused if it is longer both in plies and on the clock, which rules
//! out any other line that repeats a position.

use std::collections::BTreeSet;
use std::io::BufRead;

use super::Refusal;
use super::board::{Board, Identity, Kind, Move};
use super::moves::Choice;
use super::words::Words;

const MAX_MOVES: u8 = 127;
/// Each takes about 100 bytes.
const MAX_POSITIONS: usize = 10_000_000;
const FIFTY_MOVES: u32 = 100;

/// The most that a position's subtree can take.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Extent {
    plies: u8,
    /// The plies that it can add to the clock before a capture, a pawn move or the mate.
    reversible: u8,
}

pub struct Replay<'a, R> {
    words: &'a mut Words<R>,
    path: Vec<Move>,
    /// The positions whose subtrees are whole. One that is still on the path is not among them.
    proved: BTreeSet<(Identity, Extent)>,
    pub first_move: Option<Move>,
    pub nodes: u64,
}

/// Reads `mate N` or `mated N`, and gives the word, the moves and the plies.
pub fn read_goal(words: &mut Words<impl BufRead>) -> Result<(&'static str, u8, u8), Refusal> {
    let (claim, least) = match words.next()? {
        b"mate" => ("mate", 1),
        b"mated" => ("mated", 0),
        _ => return Err(words.unexpected("\"mate\" or \"mated\"")),
    };
    let moves = words.next_text()?.parse().ok().filter(|it| (least..=MAX_MOVES).contains(it));
    let moves =
        moves.ok_or_else(|| words.unexpected(&format!("a number from {least} to {MAX_MOVES}")))?;
    Ok((claim, moves, 2 * moves - least))
}

impl<'a, R: BufRead> Replay<'a, R> {
    /// Reads the tree that must mate within `plies`. The attacker moves when they are odd.
    pub fn check(
        words: &'a mut Words<R>,
        board: &Board,
        clock: u32,
        plies: u8,
    ) -> Result<Self, Refusal> {
        let mut replay =
            Self { words, path: Vec::new(), proved: BTreeSet::new(), first_move: None, nodes: 0 };
        replay.position(board, clock, plies)?;
        Ok(replay)
    }

    fn position(&mut self, board: &Board, clock: u32, plies: u8) -> Result<Extent, Refusal> {
        let attacks = plies % 2 == 1;
        if !attacks && !board.has_move() {
            self.words.expect(".")?;
            return if board.in_check {
                Ok(Extent::default())
            } else {
                Err(self.refusal("it is stalemate"))
            };
        } else if plies == 0 {
            return Err(self.refusal("the moves are used up, and it is not mate"));
        } else if clock >= FIFTY_MOVES && !(attacks && self.path.is_empty()) {
            return Err(self.refusal("it is a draw by the fifty-move rule"));
        }
        let identity = board.identity();
        if self.words.next()? == b"=" {
            return self.reuse(identity, clock, plies);
        }
        let extent = if attacks {
            self.attack(board, clock, plies)?
        } else {
            self.defend(board, clock, plies)?
        };

        // Were the position in its own subtree, it would have a lesser one that is whole by now.
        if self
            .proofs_of(identity)
            .any(|it| it.plies < extent.plies && it.reversible < extent.reversible)
        {
            return Err(self.refusal("a position is repeated: it has a shorter proof already"));
        } else if self.proved.len() == MAX_POSITIONS {
            return Err(self.refusal(&format!("the limit is {MAX_POSITIONS} positions")));
        }
        self.proved.insert((identity, extent));
        Ok(extent)
    }

    fn attack(&mut self, board: &Board, clock: u32, plies: u8) -> Result<Extent, Refusal> {
        let mv = Move::parse(self.words.word())
            .ok_or_else(|| self.words.unexpected("a move or \"=\""))?;
        self.first_move = self.first_move.or(self.path.is_empty().then_some(mv));
        self.play(board, mv, clock, plies)
    }

    fn defend(&mut self, board: &Board, clock: u32, plies: u8) -> Result<Extent, Refusal> {
        let (mut listed, mut extent) = (Vec::new(), Extent::default());
        while self.words.word() != b"." {
            let mv = Move::parse(self.words.word())
                .ok_or_else(|| self.words.unexpected("a move or \".\""))?;
            if listed.contains(&mv) {
                return Err(self.refusal(&format!("{mv} is listed twice")));
            }
            listed.push(mv);
            let Extent { plies, reversible } = self.play(board, mv, clock, plies)?;
            extent = Extent {
                plies: extent.plies.max(plies),
                reversible: extent.reversible.max(reversible),
            };
            self.words.next()?;
        }
        match board.find_move(Choice::All, |mv| !listed.contains(&mv)) {
            Some(missing) => Err(self.refusal(&format!("the reply {missing} is missing"))),
            None => Ok(extent),
        }
    }

    /// Reads the tree under `mv`, and gives the extent of the two together.
    fn play(&mut self, board: &Board, mv: Move, clock: u32, plies: u8) -> Result<Extent, Refusal> {
        if !board.is_legal(mv) {
            return Err(self.refusal(&format!("{mv} is illegal")));
        }
        let next = board.after(mv);
        let is_reversible = board.kind_on(mv.from) != Some(Kind::Pawn)
            && next.occupied().count_ones() == board.occupied().count_ones();
        self.nodes += 1;
        self.path.push(mv);
        let below = self.position(
            &next,
            if is_reversible { clock.saturating_add(1) } else { 0 },
            plies - 1,
        )?;
        self.path.pop();
        let runs_on = is_reversible && below.plies > 0;
        Ok(Extent {
            plies: below.plies + 1,
            reversible: if runs_on { below.reversible + 1 } else { 0 },
        })
    }

    /// The shortest subtree of the position that holds on this clock.
    fn reuse(&self, identity: Identity, clock: u32, plies: u8) -> Result<Extent, Refusal> {
        let is_in_time = |it: &Extent| clock.saturating_add(it.reversible.into()) < FIFTY_MOVES;
        match self.proofs_of(identity).find(is_in_time) {
            Some(extent) if extent.plies <= plies => Ok(extent),
            Some(_) => Err(self.refusal("the position's earlier proof is too long here")),
            None if self.proofs_of(identity).next().is_some() => {
                Err(self.refusal("the position's earlier proof would run out the clock here"))
            }
            None => {
                Err(self
                    .refusal("the position has no whole proof above, so this is a gap or a cycle"))
            }
        }
    }

    fn proofs_of(&self, identity: Identity) -> impl Iterator<Item = Extent> {
        let from = self.proved.range((identity, Extent::default())..);
        from.take_while(move |(it, _)| *it == identity).map(|&(_, extent)| extent)
    }

    fn refusal(&self, cause: &str) -> Refusal {
        self.words.refusal_after(&self.path, cause)
    }
}
