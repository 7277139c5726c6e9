//! The history heuristics: what a search has learned about moves from its cutoffs.

use super::node::{MAX_PLY, Node, PieceTo};
use super::parameters as p;
use super::picker::Pick;
use crate::chess::{BitBoard, Color, Move, Piece, Position, Square};

/// Each table's scores stay within this of zero.
const SCORE_LIMIT: i32 = 16_384;
const BONUS_LIMIT: i32 = 2_400;

const PAWN_BITS: u32 = 8;
/// The row for a move that was never made. It stays at zero.
const NO_MOVE: usize = PieceTo::COUNT;
const FIRST_PAWN_ROW: usize = NO_MOVE + 1;

/// The classic tables, and with `THREATS` the modern ones: the butterfly table is split by whether
/// the two squares are attacked, and there are a pawn history and a longer continuation history.
pub struct History<const THREATS: bool = false> {
    killers: [[Option<Move>; 2]; MAX_PLY],
    counters: [Option<Move>; PieceTo::COUNT],
    /// By colour and attacked squares, then origin and target.
    butterfly: Box<[[[i16; Square::NUM]; Square::NUM]; Color::NUM * 4]>,
    /// The continuation history by an earlier step, then the pawn history by the pawns' hash. Each
    /// row is by this step.
    rows: Vec<[i16; PieceTo::COUNT]>,
    /// By step and victim. A promotion that takes nothing has the king's place.
    captures: [[i16; Piece::NUM]; PieceTo::COUNT],
    /// The last quiet move picked at each ply.
    picked: [Option<(Context, PieceTo, Move)>; MAX_PLY],
}

pub type ThreatHistory = History<true>;

/// Where the scores of one node's quiet moves are kept.
#[derive(Clone, Copy)]
pub struct Context {
    color: Color,
    attacked: BitBoard,
    /// For the moves one, two and four plies back, and for the pawns.
    rows: [usize; 4],
    butterfly_weight: i32,
}

impl Context {
    #[inline(always)]
    fn butterfly(&self, mv: Move) -> usize {
        let [from, to] = [mv.from, mv.to].map(|square| self.attacked.has(square) as usize);
        4 * self.color as usize + 2 * from + to
    }
}

impl<const THREATS: bool> Default for History<THREATS> {
    fn default() -> Self {
        Self {
            killers: [[None; _]; _],
            counters: [None; _],
            butterfly: bytemuck::zeroed_box(),
            rows: vec![[0; _]; FIRST_PAWN_ROW + ((THREATS as usize) << PAWN_BITS)],
            captures: [[0; _]; _],
            picked: [None; _],
        }
    }
}

impl<const THREATS: bool> History<THREATS> {
    pub fn clear(&mut self) {
        self.killers.fill([None; _]);
        self.counters.fill(None);
        self.butterfly.fill([[0; _]; _]);
        self.rows.fill([0; _]);
        self.captures.fill([0; _]);
        self.picked.fill(None);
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

    /// Exact search and a node in check have no evaluation to share a field with, and do without.
    #[inline(always)]
    pub fn context(node: &Node) -> Context {
        let (position, color) = (node.position, node.position.turn());
        let row = |plies: usize| node.recent[plies - 1].map_or(NO_MOVE, PieceTo::index);
        let rows = [row(1), row(2), NO_MOVE, NO_MOVE];
        let butterfly_weight =
            if node.is_play() { p::butterfly_weight() } else { p::EXACT_BUTTERFLY_WEIGHT };
        let mut context = Context { color, attacked: BitBoard::EMPTY, rows, butterfly_weight };
        if THREATS {
            (context.rows[2], context.rows[3]) = (row(4), FIRST_PAWN_ROW + pawn_hash(position));
            if node.is_play() && !position.in_check() {
                context.attacked = node.field().reach(!color);
            }
        }
        context
    }

    #[inline(always)]
    pub fn quiet_score(&self, context: &Context, piece: Piece, mv: Move) -> i32 {
        let piece_to = PieceTo::of(context.color, piece, mv.to).index();
        let row = |place: usize| self.rows[context.rows[place]][piece_to] as i32;
        let butterfly = self.butterfly[context.butterfly(mv)][mv.from as usize][mv.to as usize];
        if !THREATS {
            return butterfly as i32 + row(0) + row(1);
        }
        let weighed = context.butterfly_weight * butterfly as i32
            + p::long_continuation_weight() * row(2)
            + p::pawn_history_weight() * row(3);
        row(0) + row(1) + (weighed >> p::WEIGHT_BITS)
    }

    /// For a capture or a promotion.
    #[inline(always)]
    pub fn capture_score(&self, position: &Position, piece: Piece, mv: Move) -> i32 {
        self.captures[PieceTo::of(position.turn(), piece, mv.to).index()][victim(position, mv)]
            as i32
    }

    /// The score of any move, from the tables for its kind.
    #[inline]
    pub fn score(&self, node: &Node, piece: Piece, mv: Move) -> i32 {
        if node.position.is_quiet(mv) {
            self.quiet_score(&Self::context(node), piece, mv)
        } else {
            self.capture_score(node.position, piece, mv)
        }
    }

    /// The move, with its score as its prior.
    #[inline]
    pub fn pick(&self, node: &Node, mv: Move) -> Pick {
        Pick::new(mv).with_prior(self.score(node, node.position.mover(mv), mv))
    }

    /// The score of a quiet move that is about to be searched.
    #[inline(always)]
    pub fn pick_quiet(&mut self, node: &Node, mv: Move) -> i32 {
        let (context, piece) = (Self::context(node), node.position.mover(mv));
        if THREATS {
            self.picked[node.ply] = Some((context, PieceTo::of(context.color, piece, mv.to), mv));
        }
        self.quiet_score(&context, piece, mv)
    }

    /// Learns that `best` caused a cutoff after the moves in `failed` did not.
    pub fn record_cutoff(&mut self, node: &Node, best: Move, failed: &[Move]) {
        let position = node.position;
        let (bonus, malus) = (bonus(node), malus(node));
        // A capture that works says nothing against a quiet move.
        let context = position.is_quiet(best).then(|| Self::context(node));
        if context.is_some() {
            self.record_refutation(node, best);
        }
        for (mv, bonus) in failed.iter().map(|&mv| (mv, -malus)).chain([(best, bonus)]) {
            let piece_to = PieceTo::new(position, mv);
            if !position.is_quiet(mv) {
                apply_gravity(&mut self.captures[piece_to.index()][victim(position, mv)], bonus);
            } else if let Some(context) = &context {
                self.adjust_quiet(context, piece_to, mv, bonus);
            }
        }
    }

    /// Rewards the quiet move that led to a node which failed low.
    #[inline]
    pub fn record_fail_low(&mut self, node: &Node) {
        if THREATS
            && let Some(last) = node.recent[0]
            && let Some((context, piece_to, mv)) = self.picked[node.ply - 1].take()
            && piece_to == last
        {
            let bonus = (bonus(node) * p::fail_low_weight()) >> p::WEIGHT_BITS;
            self.adjust_quiet(&context, piece_to, mv, bonus);
        }
    }

    /// Adjusts the continuation history of a reduced quiet move by whether its re-search `held`.
    #[inline]
    pub fn record_re_search(&mut self, node: &Node, mv: Move, held: bool) {
        if THREATS {
            let [continuations @ .., _] = Self::context(node).rows;
            let bonus = if held { bonus(node) } else { -malus(node) / 2 };
            self.adjust_rows(&continuations, PieceTo::new(node.position, mv), bonus);
        }
    }

    /// Adjusts the butterfly history of the quiet move that led to `node` by its `gain` in static score.
    #[inline]
    pub fn record_evaluation(&mut self, node: &Node, gain: i32) {
        if THREATS
            && let Some(last) = node.recent[0]
            && let Some((context, piece_to, mv)) = self.picked[node.ply - 1]
            && piece_to == last
        {
            let limit = p::EVALUATION_GAIN_LIMIT;
            let gain = (gain + p::evaluation_bonus_offset()).clamp(-limit, limit);
            self.adjust_butterfly(&context, mv, gain * p::evaluation_bonus() / 4);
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

    #[inline(always)]
    fn adjust_quiet(&mut self, context: &Context, piece_to: PieceTo, mv: Move, bonus: i32) {
        self.adjust_butterfly(context, mv, bonus);
        self.adjust_rows(&context.rows, piece_to, bonus);
    }

    #[inline(always)]
    fn adjust_butterfly(&mut self, context: &Context, mv: Move, bonus: i32) {
        let table = &mut self.butterfly[context.butterfly(mv)];
        apply_gravity(&mut table[mv.from as usize][mv.to as usize], bonus);
    }

    #[inline(always)]
    fn adjust_rows(&mut self, rows: &[usize], piece_to: PieceTo, bonus: i32) {
        for &row in rows.iter().filter(|&&row| row != NO_MOVE) {
            apply_gravity(&mut self.rows[row][piece_to.index()], bonus);
        }
    }
}

#[inline]
fn bonus(node: &Node) -> i32 {
    let in_play = [p::history_bonus(), p::history_bonus_per_ply()];
    by_depth(node, if node.is_play() { in_play } else { p::EXACT_HISTORY_BONUS })
}

#[inline]
fn malus(node: &Node) -> i32 {
    let in_play = [p::history_malus(), p::history_malus_per_ply()];
    by_depth(node, if node.is_play() { in_play } else { p::EXACT_HISTORY_MALUS })
}

#[inline]
fn by_depth(node: &Node, [base, per_ply]: [i32; 2]) -> i32 {
    (base + per_ply * (node.depth - 1).max(0)).min(BONUS_LIMIT)
}

/// History gravity: a score moves less the nearer it is to the limit, so old evidence fades.
#[inline(always)]
fn apply_gravity(score: &mut i16, bonus: i32) {
    *score += (bonus - *score as i32 * bonus.abs() / SCORE_LIMIT) as i16;
}

#[inline(always)]
fn pawn_hash(position: &Position) -> usize {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let pawns = position.pieces(Piece::Pawn).0;
    ((pawns ^ pawns >> 29).wrapping_mul(ODD) >> (u64::BITS - PAWN_BITS)) as usize
}

#[inline]
fn victim(position: &Position, mv: Move) -> usize {
    position.captured(mv).unwrap_or(Piece::King) as usize
}
