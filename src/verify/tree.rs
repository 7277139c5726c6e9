//! Replays the tree under a root move and works out the interval that it proves.
//!
//! No bound is taken from the file. A position's value is at least that of its best listed move,
//! and at most that only if no move is left out.

use std::fmt;
use std::io::BufRead;

use super::Refusal;
use super::board::{Board, Move};
use super::moves::Choice;
use super::words::Words;

/// The deepest ply at which a certificate may hold a position.
const MAX_PLY: usize = 128;
const MAX_DEPTH: usize = 64;
const MAX_MATE_MOVES: usize = 32;

/// Being mated at ply `p` is worth `p - MATE`.
const MATE: i32 = 10_000;
const UNBOUNDED: i32 = MATE + 1;
/// With a mate goal, a side either gets its way or does not.
const SUCCESS: i32 = 1;

/// The question that a certificate answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Mate { moves: usize },
    Depth { plies: usize },
}

impl Goal {
    pub fn read(words: &mut Words<impl BufRead>) -> Result<Self, Refusal> {
        let (goal, most): (fn(usize) -> Self, _) = match words.next()? {
            b"mate" => (|moves| Self::Mate { moves }, MAX_MATE_MOVES),
            b"depth" => (|plies| Self::Depth { plies }, MAX_DEPTH),
            _ => return Err(words.unexpected("\"mate\" or \"depth\"")),
        };
        let length = words.next_text()?.parse().ok().filter(|length| (1..=most).contains(length));
        length.map(goal).ok_or_else(|| words.unexpected(&format!("a number from 1 to {most}")))
    }

    /// The greatest value that there is. Its negation is the least.
    #[inline]
    pub fn ceiling(self) -> i32 {
        if matches!(self, Self::Mate { .. }) { SUCCESS } else { UNBOUNDED }
    }

    /// The moves that count at `ply`; none once the attacker's moves are used up.
    #[inline]
    pub fn choice(self, ply: usize) -> Option<Choice> {
        match self {
            Self::Mate { moves } if ply == 2 * moves - 1 => None,
            Self::Mate { moves } if ply == 2 * moves - 2 => Some(Choice::Checks),
            Self::Depth { plies } if ply >= plies => Some(Choice::CapturesAndPromotions),
            _ => Some(Choice::All),
        }
    }

    /// What the side to move has without playing a listed move. `listed_any` spares a search
    /// for a legal move.
    #[inline]
    pub fn value_without_moving(self, board: &Board, ply: usize, listed_any: bool) -> i32 {
        let is_stuck = || !listed_any && !board.has_move();
        match self {
            Self::Mate { .. } if ply.is_multiple_of(2) || listed_any => -SUCCESS,
            Self::Mate { .. } if self.choice(ply).is_none() => {
                if board.in_check && is_stuck() {
                    -SUCCESS
                } else {
                    SUCCESS
                }
            }
            Self::Mate { .. } => {
                if !board.in_check && is_stuck() {
                    SUCCESS
                } else {
                    -SUCCESS
                }
            }
            Self::Depth { .. } if is_stuck() => {
                if board.in_check {
                    ply as i32 - MATE
                } else {
                    0
                }
            }
            Self::Depth { plies } if ply >= plies => board.material(),
            Self::Depth { .. } => -UNBOUNDED,
        }
    }

    /// A value for the root's side to move, as a certificate writes it.
    pub fn spell(self, value: i32) -> String {
        let plies_to_mate = MATE - value.abs();
        match self {
            Self::Mate { .. } => if value == SUCCESS { "mate" } else { "no-mate" }.into(),
            Self::Depth { .. } if plies_to_mate < 0 => {
                if value < 0 { "-inf" } else { "inf" }.into()
            }
            Self::Depth { .. } if plies_to_mate <= MAX_PLY as i32 => {
                format!("#{}", value.signum() * ((plies_to_mate + 1) / 2))
            }
            Self::Depth { .. } => value.to_string(),
        }
    }
}

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Mate { moves } => write!(f, "mate {moves}"),
            Self::Depth { plies } => write!(f, "depth {plies}"),
        }
    }
}

/// Proved bounds on a value.
#[derive(Clone, Copy)]
pub struct Interval {
    pub lower: i32,
    pub upper: i32,
}

/// One word of a tree.
#[derive(Clone, Copy)]
enum Step {
    Play(Move),
    /// Every move that counts here has been listed.
    Complete,
    /// The other moves are deleted, dominated by the best alternative at this ply.
    Cut(usize),
}

pub struct Replay<R> {
    pub words: Words<R>,
    pub goal: Goal,
    pub nodes: u64,
    pub cutoffs: u64,
    /// The moves from the root to the position at hand.
    path: Vec<Move>,
    /// For each ply of the path, the proved lower bound of its best alternative so far.
    secured: [i32; MAX_PLY + 1],
    /// The moves listed so far at each ply of the path, one ply after another.
    listed: Vec<Move>,
}

impl<R: BufRead> Replay<R> {
    pub fn new(words: Words<R>, goal: Goal) -> Self {
        let secured = [-goal.ceiling(); _];
        Self { words, goal, nodes: 0, cutoffs: 0, path: Vec::new(), secured, listed: Vec::new() }
    }

    /// Reads the tree under `mv`, and returns the move's interval for the side that plays it.
    pub fn play(&mut self, board: &Board, mv: Move) -> Result<Interval, Refusal> {
        let ply = self.path.len();
        if !board.is_legal(mv) {
            return Err(self.refusal(&format!("{mv} is illegal")));
        }
        if ply == MAX_PLY {
            return Err(self.refusal(&format!("the tree is nested deeper than {MAX_PLY} plies")));
        }
        let next = board.after(mv);
        let counts = match self.goal.choice(ply) {
            Some(Choice::Checks) => next.in_check,
            choice => choice.is_some_and(|choice| board.is_among(choice, mv)),
        };
        if !counts {
            return Err(self.refusal(&format!("{mv} may not be tried this deep")));
        }
        self.nodes += 1;
        self.path.push(mv);
        let reply = self.position(&next)?;
        self.path.pop();
        self.secured[ply] = self.secured[ply].max(-reply.upper);
        Ok(Interval { lower: -reply.upper, upper: -reply.lower })
    }

    fn position(&mut self, board: &Board) -> Result<Interval, Refusal> {
        let (ply, first_listed) = (self.path.len(), self.listed.len());
        let mut step = self.read_step()?;
        let mut upper = self.goal.value_without_moving(board, ply, matches!(step, Step::Play(_)));
        self.secured[ply] = upper;
        while let Step::Play(mv) = step {
            if self.listed[first_listed..].contains(&mv) {
                return Err(self.refusal(&format!("{mv} is listed twice")));
            }
            self.listed.push(mv);
            upper = upper.max(self.play(board, mv)?.upper);
            step = self.read_step()?;
        }
        if let Step::Cut(by) = step {
            self.check_dominance(by)?;
            self.cutoffs += 1;
            upper = self.goal.ceiling();
        } else {
            self.check_complete(board, &self.listed[first_listed..])?;
        }
        self.listed.truncate(first_listed);
        Ok(Interval { lower: self.secured[ply], upper })
    }

    #[inline]
    fn read_step(&mut self) -> Result<Step, Refusal> {
        let step = match self.words.next()? {
            b"." => Some(Step::Complete),
            [b'^', digits @ ..] => {
                str::from_utf8(digits).ok().and_then(|text| text.parse().ok()).map(Step::Cut)
            }
            text => Move::parse(text).map(Step::Play),
        };
        step.ok_or_else(|| self.words.unexpected("a move, \".\" or \"^PLY\""))
    }

    /// Whatever the deleted moves are worth, the side to move here gets what it has secured. They
    /// cannot matter if that is the most there is, or if the opponent did as well at ply `by`.
    fn check_dominance(&self, by: usize) -> Result<(), Refusal> {
        let ply = self.path.len();
        let dominated = if by == ply {
            self.secured[ply] == self.goal.ceiling()
        } else {
            by < ply && (ply - by) % 2 == 1 && self.secured[by] >= -self.secured[ply]
        };
        if dominated {
            return Ok(());
        }
        Err(self.refusal(&format!("nothing at ply {by} dominates the deleted moves")))
    }

    fn check_complete(&self, board: &Board, listed: &[Move]) -> Result<(), Refusal> {
        let Some(choice) = self.goal.choice(self.path.len()) else { return Ok(()) };
        match board.find_move(choice, |mv| !listed.contains(&mv)) {
            Some(missing) => Err(self.refusal(&format!("the reply {missing} is missing"))),
            None => Ok(()),
        }
    }

    #[cold]
    fn refusal(&self, cause: &str) -> Refusal {
        self.words.refusal_after(&self.path, cause)
    }
}
