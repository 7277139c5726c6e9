//! One thread's alpha-beta search below the root.

use arrayvec::ArrayVec;
use cozy_chess::PieceMoves;

use super::goal::{Goal, SUCCESS, Score};
use super::move_table::MoveTable;
use super::observer::{Exit, Observer};
use crate::chess::{MAX_MOVES, Move, Piece, Position};
use crate::field::LazyField;
use crate::ordering::{Aim, MovePicker, Node, PieceTo, Recent};
use crate::work::{Halt, Meter, Work};

/// The most moves that a cutoff holds against in the history.
const FAILURES_KEPT: usize = 32;

/// A position's place in the tree, and the scores between which its own matters.
#[derive(Clone, Copy)]
pub struct Frame {
    pub goal: Goal,
    pub alpha: Score,
    pub beta: Score,
    /// Whether only first moves lead here.
    pub is_pv: bool,
    pub ply: usize,
    /// The deeper passes still to come.
    pub passes_left: i32,
    /// The lead of the side to move, in pawns.
    pub material: Score,
    pub recent: Recent,
}

impl Frame {
    pub fn root(position: &Position, goal: Goal) -> Self {
        let (beta, material) = (goal.ceiling(), position.material(position.turn()));
        Self {
            goal,
            alpha: -beta,
            beta,
            is_pv: true,
            ply: 0,
            passes_left: 0,
            material,
            recent: [None; _],
        }
    }

    #[inline]
    fn after(&self, gain: Score) -> Self {
        let material = -(self.material + gain);
        Self { alpha: -self.beta, beta: -self.alpha, ply: self.ply + 1, material, ..*self }
    }

    #[inline]
    pub fn aim(&self) -> Aim {
        match self.goal {
            Goal::Depth(_) => Aim::Material {
                needed: self.alpha + 1 - self.material,
                enough: self.beta - self.material,
                passes_left: self.passes_left,
            },
            Goal::Mate(_) if self.goal.checks_only(self.ply) => Aim::MateNow,
            Goal::Mate(_) if self.ply.is_multiple_of(2) => Aim::Mate,
            Goal::Mate(_) => Aim::Survive,
        }
    }
}

pub struct Searcher<'a> {
    picker: &'a mut dyn MovePicker,
    move_table: &'a MoveTable,
    meter: Meter,
}

impl<'a> Searcher<'a> {
    pub fn new(picker: &'a mut dyn MovePicker, move_table: &'a MoveTable, meter: Meter) -> Self {
        Self { picker, move_table, meter }
    }

    pub fn work(&self) -> Work {
        self.meter.work()
    }

    /// Readies the ordering to hand out the moves of `position`.
    #[inline]
    pub fn open<'p>(&mut self, position: &'p Position, frame: &Frame) -> Node<'p> {
        let node = Node {
            position,
            field: LazyField::new(position),
            aim: frame.aim(),
            ply: frame.ply,
            depth: (frame.goal.plies() - frame.ply) as i32,
            is_pv: frame.is_pv,
            tt_move: self.move_table.get(position),
            recent: frame.recent,
            margin: 0,
        };
        self.picker.start(&node);
        node
    }

    #[inline]
    pub fn next_move(&mut self, node: &Node) -> Result<Option<Move>, Halt> {
        Ok(self.picker.next(node, &mut self.meter)?.map(|pick| pick.mv))
    }

    /// The score of `mv` for the side that plays it: exact within the frame's window, and beyond
    /// it a bound.
    #[inline]
    pub fn play(
        &mut self,
        position: &Position,
        mv: Move,
        frame: &Frame,
        observer: &mut impl Observer,
    ) -> Result<Score, Halt> {
        self.meter.node()?;
        let (next, mut below) = (position.after(mv), frame.after(position.gain(mv)));
        observer.enter(mv, below.beta);
        let (score, exit) = if below.ply < below.goal.plies() {
            let [first, second, third, _] = frame.recent;
            below.recent = [Some(PieceTo::new(position, mv)), first, second, third];
            self.search(&next, below, observer)?
        } else if let Goal::Depth(_) = below.goal {
            self.quiesce(&next, below, observer)?
        } else {
            (if next.is_checkmate() { -SUCCESS } else { SUCCESS }, Exit::LEAF)
        };
        observer.leave(&next, exit)?;
        Ok(-score)
    }

    fn search(
        &mut self,
        position: &Position,
        mut frame: Frame,
        observer: &mut impl Observer,
    ) -> Result<(Score, Exit), Halt> {
        let mut node = self.open(position, &frame);
        let mut failed = ArrayVec::<Move, FAILURES_KEPT>::new();
        let (mut best, mut searched) = (-frame.goal.ceiling(), 0);
        while let Some(mv) = self.next_move(&node)? {
            best = best.max(self.play(position, mv, &frame, observer)?);
            (frame.is_pv, searched) = (false, searched + 1);
            if best > frame.alpha {
                frame.alpha = best;
                node.aim = frame.aim();
                self.move_table.put(position, mv);
            }
            if best >= frame.beta {
                self.picker.on_cutoff(&node, mv, &failed);
                return Ok((best, Exit { searched, cutoff: true }));
            }
            if !failed.is_full() {
                failed.push(mv);
            }
        }
        if searched == 0 {
            best = frame.goal.score_without_moves(frame.ply, position.in_check());
        }
        Ok((best, Exit { searched, cutoff: false }))
    }

    /// The better of standing on the material and each capture or promotion.
    fn quiesce(
        &mut self,
        position: &Position,
        mut frame: Frame,
        observer: &mut impl Observer,
    ) -> Result<(Score, Exit), Halt> {
        let mut moves = NoisyMoves::default();
        let (mut best, mut searched) = (frame.material, 0);
        let can_move =
            if best >= frame.beta { position.has_legal_move() } else { moves.gather(position) };
        if !can_move {
            return Ok((
                frame.goal.score_without_moves(frame.ply, position.in_check()),
                Exit::LEAF,
            ));
        }
        while best < frame.beta
            && let Some(mv) = moves.take_first()
        {
            frame.alpha = frame.alpha.max(best);
            best = best.max(self.play(position, mv, &frame, observer)?);
            searched += 1;
        }
        Ok((best, Exit { searched, cutoff: best >= frame.beta }))
    }
}

/// Captures and promotions in quiescence's one order: the greatest gain, then the least attacker,
/// then the generator's order.
#[derive(Default)]
struct NoisyMoves(ArrayVec<(u8, Move), MAX_MOVES>);

impl NoisyMoves {
    /// Returns whether the position has any legal move, quiet or not.
    #[inline]
    fn gather(&mut self, position: &Position) -> bool {
        let mut can_move = false;
        position.generate(|group| {
            can_move = true;
            for mv in (PieceMoves { to: group.to & position.noisy_targets(group.piece), ..group }) {
                let rank = position.gain(mv) as usize * Piece::NUM - group.piece as usize;
                let place = self.0.iter().take_while(|&&(other, _)| other < rank as u8).count();
                self.0.insert(place, (rank as u8, mv));
            }
        });
        can_move
    }

    #[inline]
    fn take_first(&mut self) -> Option<Move> {
        self.0.pop().map(|(_, mv)| mv)
    }
}
