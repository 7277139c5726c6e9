//! Checks a certificate: its heading, each root move's interval, and the claim that they support.
//!
//! Version 2 is described in [`super::mate`]. Version 1 is the tree of the last pass of an exact search.
//! One tree proves both bounds: the lower follows the root side's best move and every reply, and the
//! upper follows every move and the best reply.
//!
//! ```text
//! tension-certificate 1
//! position 7k/8/8/8/8/2p5/1P6/K7 w - - 0 1
//! goal depth 2
//! move b2c3 h8g7 . h8h7 ^1 h8g8 ^1 . interval 1 1
//! move b2b3 c3c2 . ^0 interval -inf 0
//! move b2b4 c3c2 . ^0 interval -inf 0
//! move a1b1 c3c2 b1c2 ^0 . ^0 interval -inf 1
//! move a1a2 c3b2 a2b2 ^0 . ^0 interval -inf 0
//! claim 1 best b2c3
//! end
//! ```
//!
//! The file is a sequence of ASCII words, and the only line break that matters ends the FEN. The goal
//! is `mate N` or `depth D`. The claim's move is `none` if there is no mate or no legal move. Every
//! legal root move appears once, in one of these forms:
//!
//! - `move MOVE TREE interval LOW HIGH`: it was searched, and its tree proves these bounds.
//! - `deleted MOVE interval no-mate mate by BEST`: it was not searched, because `BEST` mates.
//! - `deleted MOVE interval no-mate no-mate by no-check`: the goal is `mate 1`, and it gives no check.
//!
//! Moves are in coordinates, with castling as the king moving onto its rook. Values are for the side to
//! move at the root. For a mate goal they are `mate` or `no-mate`. For a depth they are pawns (`-2`),
//! moves to mate (`#3`, `#-1`, `#0`), or `-inf` if there is no lower bound.
//!
//! A tree lists the moves that were searched, each followed by its own tree, and ends with one of these:
//!
//! - `.`: every move that counts is listed. That normally means all legal moves, but only checks on the
//!   attacker's last move, none after that move, and only captures and promotions in quiescence.
//! - `^P`: the other moves are cut off, because the opponent had an alternative at ply `P` that is at
//!   least as good as allowing this position. The root is ply 0. The alternative is the best move listed
//!   there so far, or keeping the material balance. If `P` is this position's own ply, a listed move
//!   already achieves the best result that a mate goal allows.
//!
//! So `b2b3 c3c2 . ^0` says that after 1. b3 c2 White has no capture, and the material is level. Black's
//! other replies do not matter, because White can already win a pawn at ply 0.

use std::io::BufRead;

use super::Refusal;
use super::board::{Board, Move};
use super::fen::read_fen;
use super::mate;
use super::moves::Choice;
use super::tree::{Goal, Interval, Replay};
use super::words::{MAX_BYTES, Words};

const SIGNATURE: &[u8] = b"tension-certificate";

/// What a certificate has proved, in its own words.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Proved {
    pub fen: String,
    /// `mate N`, `mated N` or `depth D`.
    pub goal: String,
    /// `mate`, `mated` or `no-mate`; for a depth, pawns (`-2`) or moves to mate (`#3`, `#-1`, `#0`).
    pub claim: String,
    /// A move that attains the claim. Castling is the king moving onto its rook.
    #[serde(rename = "move")]
    pub best: Option<String>,
    /// The positions replayed.
    pub nodes: u64,
    /// The positions at which moves were deleted, all of them rightly.
    pub cutoffs: u64,
}

/// Checks the certificate in `input` as it streams past.
pub fn check_certificate(input: impl BufRead) -> Result<Proved, Refusal> {
    let mut words = Words::new(input, MAX_BYTES)?;
    let is_mate_proof = read_version(&mut words)? == 2;
    words.expect("position")?;
    let fen = words.rest_of_line();
    let board = read_fen(&fen).map_err(|cause| words.refusal(cause))?;
    words.expect("goal")?;
    let (mut words, proved) = if is_mate_proof {
        check_mate(words, &board, fen)?
    } else {
        check_search(words, board, fen)?
    };
    words.expect("end")?;
    if words.advance()? {
        return Err(words.unexpected("nothing after \"end\""));
    }
    Ok(proved)
}

fn read_version(words: &mut Words<impl BufRead>) -> Result<u32, Refusal> {
    match words.next() {
        Ok(SIGNATURE) => {}
        Err(error @ Refusal::Unreadable(_)) => return Err(error),
        _ => return Err(words.refusal("this is neither a certificate nor a field report")),
    }
    match words.next()? {
        b"1" => Ok(1),
        b"2" => Ok(2),
        _ => Err(words.unexpected("version 1 or 2")),
    }
}

fn check_mate<R: BufRead>(
    mut words: Words<R>,
    board: &Board,
    fen: String,
) -> Result<(Words<R>, Proved), Refusal> {
    let (claim, moves, plies) = mate::read_goal(&mut words)?;
    let clock = fen.split_whitespace().nth(4).and_then(|it| it.parse().ok()).unwrap_or(0);
    let mate::Replay { first_move, nodes, .. } =
        mate::Replay::check(&mut words, board, clock, plies)?;
    let (goal, best) = (format!("{claim} {moves}"), first_move.map(|mv| mv.to_string()));
    Ok((words, Proved { fen, goal, claim: claim.into(), best, nodes, cutoffs: 0 }))
}

fn check_search<R: BufRead>(
    mut words: Words<R>,
    board: Board,
    fen: String,
) -> Result<(Words<R>, Proved), Refusal> {
    let goal = Goal::read(&mut words)?;
    let unlisted = board.legal_moves(Choice::All);
    let mut root = Root { replay: Replay::new(words, goal), board, unlisted, listed: Vec::new() };
    root.read_moves()?;
    let (value, best) = root.read_claim()?;
    let Replay { words, nodes, cutoffs, .. } = root.replay;
    let (claim, best) = (goal.spell(value), best.map(|mv| mv.to_string()));
    Ok((words, Proved { fen, goal: goal.to_string(), claim, best, nodes, cutoffs }))
}

struct Root<R> {
    replay: Replay<R>,
    board: Board,
    unlisted: Vec<Move>,
    listed: Vec<(Move, Interval)>,
}

impl<R: BufRead> Root<R> {
    /// Reads up to the word `claim`, by which every legal move must have its interval.
    fn read_moves(&mut self) -> Result<(), Refusal> {
        loop {
            let read_interval = match self.replay.words.next()? {
                b"move" => Self::read_searched,
                b"deleted" => Self::read_deleted,
                b"claim" => break,
                _ => {
                    return Err(self.replay.words.unexpected("\"move\", \"deleted\" or \"claim\""));
                }
            };
            let mv = self.read_move()?;
            let Some(index) = self.unlisted.iter().position(|&legal| legal == mv) else {
                let fault = if self.board.is_legal(mv) { "listed twice" } else { "illegal" };
                return Err(self.replay.words.refusal(format!("{mv} is {fault}")));
            };
            self.unlisted.swap_remove(index);
            let interval = read_interval(self, mv)?;
            self.listed.push((mv, interval));
        }
        match self.unlisted.first() {
            Some(mv) => Err(self.replay.words.refusal(format!("the root move {mv} is missing"))),
            None => Ok(()),
        }
    }

    fn read_move(&mut self) -> Result<Move, Refusal> {
        let words = &mut self.replay.words;
        Move::parse(words.next()?).ok_or_else(|| words.unexpected("a move"))
    }

    fn read_searched(&mut self, mv: Move) -> Result<Interval, Refusal> {
        let proved = self.replay.play(&self.board, mv)?;
        self.read_interval(mv, proved)
    }

    fn read_deleted(&mut self, mv: Move) -> Result<Interval, Refusal> {
        let goal = self.replay.goal;
        let counts = goal.choice(0).is_some_and(|choice| self.board.is_among(choice, mv));
        let lower = -goal.ceiling();
        let upper = if counts { goal.ceiling() } else { lower };
        let interval = self.read_interval(mv, Interval { lower, upper })?;
        self.replay.words.expect("by")?;
        if !counts {
            self.replay.words.expect("no-check")?;
            return Ok(interval);
        }
        let by = self.read_move()?;
        if self.attains(by, upper) {
            return Ok(interval);
        }
        Err(self.replay.words.refusal(format!("{by} does not dominate {mv}")))
    }

    /// Reads a stated interval. Each bound must be the proved one, but the lower may be left open.
    fn read_interval(&mut self, mv: Move, proved: Interval) -> Result<Interval, Refusal> {
        let Replay { words, goal, .. } = &mut self.replay;
        words.expect("interval")?;
        let (stated_lower, stated_upper) = (words.next_text()?, words.next_text()?);
        let lower = if stated_lower == "-inf" && matches!(goal, Goal::Depth { .. }) {
            -goal.ceiling()
        } else {
            proved.lower
        };
        if stated_lower == goal.spell(lower) && stated_upper == goal.spell(proved.upper) {
            return Ok(Interval { lower, ..proved });
        }
        Err(words.refusal(format!(
            "the interval of {mv} is given as {stated_lower:?} to {stated_upper:?}, \
             but {} to {} is proved",
            goal.spell(proved.lower),
            goal.spell(proved.upper),
        )))
    }

    fn read_claim(&mut self) -> Result<(i32, Option<Move>), Refusal> {
        let goal = self.replay.goal;
        let start = goal.value_without_moving(&self.board, 0, !self.listed.is_empty());
        let intervals = || self.listed.iter().map(|(_, interval)| interval);
        let value = intervals().fold(start, |best, each| best.max(each.lower));
        let upper = intervals().fold(start, |best, each| best.max(each.upper));
        let claim = self.replay.words.next_text()?;
        if value != upper || claim != goal.spell(value) {
            let (lower, upper) = (goal.spell(value), goal.spell(upper));
            let cause = format!("the claim is {claim:?}, but {lower} to {upper} is proved");
            return Err(self.replay.words.refusal(cause));
        }
        self.replay.words.expect("best")?;
        if value == start {
            self.replay.words.expect("none")?;
            return Ok((value, None));
        }
        let best = self.read_move()?;
        if self.attains(best, value) {
            return Ok((value, Some(best)));
        }
        Err(self.replay.words.refusal(format!("{best} is not proved to attain {claim}")))
    }

    /// Whether `mv` is listed with a lower bound of at least `value`.
    fn attains(&self, mv: Move, value: i32) -> bool {
        self.listed.iter().any(|&(listed, interval)| listed == mv && interval.lower >= value)
    }
}
