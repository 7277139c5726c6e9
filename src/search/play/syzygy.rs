//! What the endgame tables tell a search: which root moves keep the result, and the value of a node.

use std::collections::HashMap;
use std::ops::Neg;
use std::sync::atomic::{AtomicU64, Ordering};

use super::parameters::SAFE_CLOCK;
use crate::chess::{Game, Move, Position};
use crate::search::{Line, Score};
use crate::tablebase::{Tablebases, Unavailable, Wdl};

/// How good the tables say that a root move is. The search chooses only among the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Grade {
    wdl: Wdl,
    /// Nonzero where the fifty-move rule or a repetition makes the distance matter.
    haste: i64,
}

pub struct Syzygy<'a> {
    tables: &'a Tablebases,
    /// Empty unless the root is in the tables.
    grades: HashMap<Move, Grade>,
    /// Once distances have graded the root, every move left keeps the result, and a search that
    /// stopped at the tables would never see a mate.
    probes_nodes: bool,
    hits: AtomicU64,
}

impl<'a> Syzygy<'a> {
    pub fn new(tables: &'a Tablebases, game: &Game) -> Self {
        let mut syzygy =
            Self { tables, grades: HashMap::new(), probes_nodes: true, hits: 0.into() };
        if tables.may_cover(game.position())
            && let Err(lack) = syzygy.grade_root(game)
        {
            tables.note_if_missing(lack);
        }
        *syzygy.hits.get_mut() = syzygy.grades.len() as u64;
        syzygy
    }

    /// Grades by WDL first, so that those grades stand if the distances cannot be had.
    fn grade_root(&mut self, game: &Game) -> Result<(), Unavailable> {
        let results = self.tables.wdl_by_move(game.position())?;
        self.grades = results.iter().map(|&(mv, wdl)| (mv, Grade { wdl, haste: 0 })).collect();
        let grade = |(mv, wdl)| {
            let plies = self.tables.dtz_by(game.position(), mv, wdl)?;
            Ok((mv, Grade::in_game(game, mv, wdl, plies)))
        };
        self.grades = results.into_iter().map(grade).collect::<Result<_, _>>()?;
        self.probes_nodes = false;
        Ok(())
    }

    pub fn grade(&self, mv: Move) -> Option<Grade> {
        self.grades.get(&mv).copied()
    }

    pub fn best_of(&self, moves: &[Move]) -> Vec<Move> {
        let best = moves.iter().map(|&mv| self.grade(mv)).max();
        moves.iter().copied().filter(|&mv| Some(self.grade(mv)) == best).collect()
    }

    /// The line from `root` as it is reported. Unless the search has found a mate, it has the tables'
    /// score, and ends before any move that would change their result.
    pub fn annotate(&self, root: &Position, line: &Line) -> Line {
        let grade = line.moves.first().and_then(|&mv| self.grade(mv));
        let Some(grade) = grade.filter(|_| !line.score.is_mate()) else { return line.clone() };
        let mut position = root.after(line.moves[0]);
        let keeps_result = |&&mv: &&Move| {
            let before = self.tables.wdl(&position);
            position = position.after(mv);
            before.is_ok() && before == self.tables.wdl(&position).map(Neg::neg)
        };
        let kept = line.moves[1..].iter().take_while(keeps_result).count();
        Line { score: score(grade.wdl, 0), moves: line.moves[..=kept].to_vec() }
    }

    /// The tables' value, which holds only just after a capture or a pawn move.
    #[inline]
    pub fn value(&self, position: &Position, ply: usize) -> Option<Score> {
        if !self.tables.may_cover(position) || !self.probes_nodes || position.halfmove_clock() > 0 {
            return None;
        }
        self.probe(position, ply)
    }

    #[inline(never)]
    fn probe(&self, position: &Position, ply: usize) -> Option<Score> {
        let wdl = self.tables.wdl(position).ok()?;
        self.hits.fetch_add(1, Ordering::Relaxed);
        Some(if position.is_checkmate() { Score::mated_at(ply) } else { score(wdl, ply) })
    }

    pub fn hits(&self) -> u64 {
        self.hits.load(Ordering::Relaxed)
    }
}

fn score(wdl: Wdl, ply: usize) -> Score {
    match wdl {
        Wdl::Loss => Score::lost_by_tables_at(ply),
        Wdl::Win => -Score::lost_by_tables_at(ply),
        Wdl::BlessedLoss | Wdl::Draw | Wdl::CursedWin => Score::DRAW,
    }
}

impl Grade {
    /// Allows for the game's clock and repetitions. `mv` leads to `wdl`, and to a zeroing in `plies`.
    fn in_game(game: &Game, mv: Move, wdl: Wdl, plies: u32) -> Self {
        let after = game.after(&[mv]);
        let next = after.position();
        if after.outcome().is_some() && !next.is_checkmate() {
            return Self { wdl: Wdl::Draw, haste: 0 };
        }
        let zeroes_now = next.halfmove_clock() == 0 || next.is_checkmate();
        let clock = if zeroes_now { 0 } else { game.position().halfmove_clock() + plies };
        // A distance may be stored a ply short, so one that just fits is no sure result.
        let (wdl, is_pressing) = match wdl {
            Wdl::Win if clock >= 100 => (Wdl::CursedWin, true),
            Wdl::Loss if clock >= 100 => (Wdl::BlessedLoss, true),
            Wdl::Win => (wdl, clock > SAFE_CLOCK || game.has_repeated()),
            Wdl::Loss => (wdl, clock > SAFE_CLOCK),
            _ => (wdl, true),
        };
        let direction = Wdl::Draw.cmp(&wdl) as i64;
        Self { wdl, haste: if is_pressing { direction * i64::from(plies) } else { 0 } }
    }
}
