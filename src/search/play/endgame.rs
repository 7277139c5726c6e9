//! What the endgame tables tell a search: which root moves keep the result, and the value of a node.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};

use super::parameters::SAFE_CLOCK;
use crate::chess::{Game, Move, Position};
use crate::search::{Line, Score};
use crate::tablebase::{Fate, Tablebases, Unavailable};

/// How good the tables say that a root move is. The search chooses only among the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Grade {
    fate: Fate,
    /// Nonzero where the fifty-move rule or a repetition makes the distance matter.
    haste: i64,
}

pub struct Endgame<'a> {
    tables: &'a Tablebases,
    /// Empty unless the root is in the tables.
    grades: HashMap<Move, Grade>,
    /// Once distances have graded the root, every move left keeps the result, and a search that
    /// stopped at the tables would never see a mate.
    probes_nodes: bool,
    hits: AtomicU64,
}

impl<'a> Endgame<'a> {
    pub fn new(tables: &'a Tablebases, game: &Game) -> Self {
        let mut endgame =
            Self { tables, grades: HashMap::new(), probes_nodes: true, hits: 0.into() };
        if tables.may_cover(game.position())
            && let Err(lack) = endgame.grade_root(game)
        {
            tables.note_if_missing(lack);
        }
        *endgame.hits.get_mut() = endgame.grades.len() as u64;
        endgame
    }

    /// Grades by fate first, so that those grades stand if the distances cannot be had.
    fn grade_root(&mut self, game: &Game) -> Result<(), Unavailable> {
        let fates = self.tables.fates_by_move(game.position())?;
        self.grades = fates.iter().map(|&(mv, fate)| (mv, Grade { fate, haste: 0 })).collect();
        let grade = |(mv, fate)| {
            let plies = self.tables.distance_by(game.position(), mv, fate)?;
            Ok((mv, Grade::in_game(game, mv, fate, plies)))
        };
        self.grades = fates.into_iter().map(grade).collect::<Result<_, _>>()?;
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

    /// The line as it is reported: with the tables' score, unless the search has found a mate.
    pub fn annotate(&self, line: &Line) -> Line {
        let grade = line.moves.first().and_then(|&mv| self.grade(mv));
        let known = grade.filter(|_| !line.score.is_mate()).map(|grade| score(grade.fate, 0));
        Line { score: known.unwrap_or(line.score), moves: line.moves.clone() }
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
        let fate = self.tables.fate(position).ok()?;
        self.hits.fetch_add(1, Ordering::Relaxed);
        Some(if position.is_checkmate() { Score::mated_at(ply) } else { score(fate, ply) })
    }

    pub fn hits(&self) -> u64 {
        self.hits.load(Ordering::Relaxed)
    }
}

fn score(fate: Fate, ply: usize) -> Score {
    match fate {
        Fate::Loss => Score::lost_by_tables_at(ply),
        Fate::Win => -Score::lost_by_tables_at(ply),
        Fate::SavedLoss | Fate::Draw | Fate::SpoiltWin => Score::DRAW,
    }
}

impl Grade {
    /// Allows for the game's clock and repetitions. `mv` leads to `fate`, and to a zeroing in `plies`.
    fn in_game(game: &Game, mv: Move, fate: Fate, plies: u32) -> Self {
        let mut after = game.clone();
        after.play(mv);
        let next = after.position();
        if after.outcome().is_some() && !next.is_checkmate() {
            return Self { fate: Fate::Draw, haste: 0 };
        }
        let zeroes_now = next.halfmove_clock() == 0 || next.is_checkmate();
        let clock = if zeroes_now { 0 } else { game.position().halfmove_clock() + plies };
        let (fate, is_pressing) = match fate {
            Fate::Win if clock > 100 => (Fate::SpoiltWin, true),
            Fate::Loss if clock > 100 => (Fate::SavedLoss, true),
            Fate::Win => (fate, clock > SAFE_CLOCK || game.has_repeated()),
            Fate::Loss => (fate, clock > SAFE_CLOCK),
            _ => (fate, true),
        };
        let direction = Fate::Draw.cmp(&fate) as i64;
        Self { fate, haste: if is_pressing { direction * i64::from(plies) } else { 0 } }
    }
}
