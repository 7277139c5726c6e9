//! What a search has learned about moves from its cutoffs.

use super::node::{MAX_PLY, Node, Step};
use super::picker::Pick;
use crate::chess::{Color, Move, Piece, Position, Square};

/// Each table's scores stay within this of zero.
const SCORE_LIMIT: i32 = 16_384;
const BONUS_PER_PLY: i32 = 300;
const BONUS_OFFSET: i32 = -200;
const BONUS_LIMIT: i32 = 2_400;

/// Killer moves, counter moves and history scores.
pub struct History {
    killers: [[Option<Move>; 2]; MAX_PLY],
    counters: [Option<Move>; Step::COUNT],
    /// By colour, origin and target.
    butterfly: [[[i16; Square::NUM]; Square::NUM]; Color::NUM],
    /// By an earlier step, then this one.
    continuation: Vec<[i16; Step::COUNT]>,
    /// By step and victim. A promotion that takes nothing has the king's place.
    captures: [[i16; Piece::NUM]; Step::COUNT],
}

impl Default for History {
    fn default() -> Self {
        Self {
            killers: [[None; _]; _],
            counters: [None; _],
            butterfly: [[[0; _]; _]; _],
            continuation: vec![[0; _]; Step::COUNT],
            captures: [[0; _]; _],
        }
    }
}

impl History {
    pub fn clear(&mut self) {
        self.killers.fill([None; _]);
        self.counters.fill(None);
        self.butterfly.fill([[0; _]; _]);
        self.continuation.fill([0; _]);
        self.captures.fill([0; _]);
    }

    /// Drops the killers two plies below a new node, which come from a distant part of the tree.
    #[inline]
    pub fn start(&mut self, node: &Node) {
        if let Some(killers) = self.killers.get_mut(node.ply + 2) {
            *killers = [None; _];
        }
    }

    /// The two killers and the counter move. They may be illegal here, or repeat each other.
    #[inline]
    pub fn refutations(&self, node: &Node) -> [Option<Move>; 3] {
        let [first, second] = self.killers[node.ply];
        [first, second, node.recent[0].and_then(|last| self.counters[last.index()])]
    }

    #[inline(always)]
    pub fn quiet_score(&self, node: &Node, piece: Piece, mv: Move) -> i32 {
        let color = node.position.turn();
        let step = Step::of(color, piece, mv.to).index();
        let follows = |earlier: Option<Step>| {
            earlier.map_or(0, |earlier| self.continuation[earlier.index()][step] as i32)
        };
        let alone = self.butterfly[color as usize][mv.from as usize][mv.to as usize];
        alone as i32 + follows(node.recent[0]) + follows(node.recent[1])
    }

    /// For a capture or a promotion.
    #[inline(always)]
    pub fn capture_score(&self, position: &Position, piece: Piece, mv: Move) -> i32 {
        self.captures[Step::of(position.turn(), piece, mv.to).index()][victim(position, mv)] as i32
    }

    /// The score of any move, from the table for its kind.
    #[inline]
    pub fn score(&self, node: &Node, piece: Piece, mv: Move) -> i32 {
        if node.position.is_quiet(mv) {
            self.quiet_score(node, piece, mv)
        } else {
            self.capture_score(node.position, piece, mv)
        }
    }

    /// The move, with its score as its prior.
    #[inline]
    pub fn pick(&self, node: &Node, mv: Move) -> Pick {
        Pick::new(mv).with_prior(self.score(node, node.position.mover(mv), mv))
    }

    /// Learns that `best` caused a cutoff after the moves in `failed` did not.
    pub fn record_cutoff(&mut self, node: &Node, best: Move, failed: &[Move]) {
        let is_quiet = node.position.is_quiet(best);
        if is_quiet {
            self.record_refutation(node, best);
        }
        let bonus = (BONUS_PER_PLY * node.depth.max(1) + BONUS_OFFSET).min(BONUS_LIMIT);
        self.adjust(node, best, bonus);
        // A capture that works says nothing against a quiet move.
        for &mv in failed.iter().filter(|&&mv| is_quiet || !node.position.is_quiet(mv)) {
            self.adjust(node, mv, -bonus);
        }
    }

    fn record_refutation(&mut self, node: &Node, mv: Move) {
        let killers = &mut self.killers[node.ply];
        if killers[0] != Some(mv) {
            *killers = [Some(mv), killers[0]];
        }
        if let Some(last) = node.recent[0] {
            self.counters[last.index()] = Some(mv);
        }
    }

    fn adjust(&mut self, node: &Node, mv: Move, bonus: i32) {
        // A score moves less the nearer it is to the limit, so old evidence fades.
        let pull = |score: &mut i16| {
            *score += (bonus - *score as i32 * bonus.abs() / SCORE_LIMIT) as i16;
        };
        let position = node.position;
        let step = Step::new(position, mv).index();
        if !position.is_quiet(mv) {
            return pull(&mut self.captures[step][victim(position, mv)]);
        }
        pull(&mut self.butterfly[position.turn() as usize][mv.from as usize][mv.to as usize]);
        for earlier in node.recent.into_iter().flatten() {
            pull(&mut self.continuation[earlier.index()][step]);
        }
    }
}

#[inline]
fn victim(position: &Position, mv: Move) -> usize {
    position.captured(mv).unwrap_or(Piece::King) as usize
}
