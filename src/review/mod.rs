//! Reviewing games: where each side went wrong, and why.
//!
//! - `verdict` grades a move by the winning chances that it loses.
//! - `motifs` finds the reasons for a mistake along its `refutation`, and `reason` words them.
//! - `annotate` writes all that into the game.

mod annotate;
mod motifs;
mod reason;
mod refutation;
#[cfg(test)]
mod tests;
mod verdict;

use rayon::ThreadPoolBuildError;

pub use verdict::{CENTIPAWNS_PER_LOGIT, Verdict};

use crate::batch::in_order;
use crate::chess::{Color, Game, Move, Outcome};
use crate::formats::pgn::{NodeId, Tree};
use crate::search::{Engine, Limits, Line, Score, Settings, SetupError};
use crate::work::Control;

/// For each position, unless the user says otherwise.
pub const NODES: u64 = 100_000;
const NODES_PER_MB: u64 = 32_000;
const MAX_HASH_MB: u64 = 256;

/// A game, annotated as far as its review has got.
pub struct Review {
    pub tree: Tree,
    /// For the moves of the main line so far.
    pub verdicts: Vec<Verdict>,
    moves: Vec<(NodeId, Move)>,
    /// From the position before the next move.
    best: Line,
}

impl Review {
    fn new(tree: Tree, best: Line) -> Self {
        Self { moves: tree.main_line().collect(), tree, verdicts: Vec::new(), best }
    }

    pub fn plies(&self) -> usize {
        self.moves.len()
    }

    pub fn is_finished(&self) -> bool {
        self.verdicts.len() == self.plies()
    }

    /// The node of the move that was judged last.
    pub fn latest(&self) -> Option<NodeId> {
        Some(self.moves[self.verdicts.len().checked_sub(1)?].0)
    }

    /// The mean over a side's moves, out of 100.
    pub fn accuracy(&self, color: Color) -> Option<f64> {
        let own = self.verdicts.iter().filter(|verdict| verdict.position.turn() == color);
        let count = own.clone().count();
        (count > 0).then(|| own.map(Verdict::accuracy).sum::<f64>() / count as f64)
    }

    /// Judges the next move, given the best play after it.
    fn advance(&mut self, reply: Line) {
        let (id, mv) = self.moves[self.verdicts.len()];
        let position = &self.tree[self.tree[id].parent].position;
        let verdict = Verdict::new(position, mv, &self.best, &reply);
        annotate::add_verdict(&mut self.tree, id, &verdict);
        self.verdicts.push(verdict);
        self.best = reply;
        if self.is_finished() {
            let accuracies = Color::ALL.map(|color| self.accuracy(color));
            annotate::add_accuracies(&mut self.tree, accuracies);
        }
    }
}

/// Engines with tables that suit searches of so many `nodes`.
pub fn engines(count: usize, nodes: u64) -> Result<Vec<Engine>, SetupError> {
    let hash_mb = nodes.div_ceil(NODES_PER_MB).clamp(1, MAX_HASH_MB) as usize;
    (0..count).map(|_| Engine::new(Settings { hash_mb, ..Settings::default() })).collect()
}

/// Reviews `games` in order, and tells `on_progress` of each position, until `control` is stopped.
///
/// The engines share out positions, so one game keeps them all busy. Each search starts with empty
/// tables, so the result does not depend on how many there are.
pub fn review<E: From<ThreadPoolBuildError>>(
    games: impl Iterator<Item = Result<Tree, E>>,
    engines: Vec<Engine>,
    nodes: u64,
    control: &Control,
    mut on_progress: impl FnMut(&Review) -> Result<(), E>,
) -> Result<(), E> {
    let tasks = games.flat_map(|game| {
        let (tree, failure) = game.map_or_else(|it| (None, Some(Err(it))), |it| (Some(it), None));
        tree.into_iter().flat_map(tasks).map(Ok).chain(failure)
    });
    let search = |engine: &mut Engine, task: Task| {
        let best = task.search(engine, nodes, control);
        (task.tree, best)
    };
    let mut current: Option<Review> = None;
    in_order(engines, tasks.take_while(|_| !control.is_stopped()), search, |(tree, best)| {
        match (tree, &mut current) {
            _ if control.is_stopped() => return Ok(()),
            (Some(tree), _) => current = Some(Review::new(tree, best)),
            (None, Some(review)) => review.advance(best),
            (None, None) => {}
        }
        current.as_ref().map_or(Ok(()), &mut on_progress)
    })
}

/// One position of a game. The first carries the game along.
struct Task {
    tree: Option<Tree>,
    game: Game,
    is_last: bool,
}

fn tasks(tree: Tree) -> impl Iterator<Item = Task> {
    let moves: Vec<Move> = tree.main_line().map(|(_, mv)| mv).collect();
    let (mut game, mut tree) = (Game::new(tree.start().clone()), Some(tree));
    (0..=moves.len()).map(move |ply| {
        if ply > 0 {
            game.play(moves[ply - 1]);
        }
        Task { tree: tree.take(), game: game.clone(), is_last: ply == moves.len() }
    })
}

impl Task {
    fn search(&self, engine: &mut Engine, nodes: u64, control: &Control) -> Line {
        // A draw that nobody claimed does not count.
        let outcome = self.game.outcome().filter(|_| self.is_last);
        let is_drawn = outcome.is_some_and(|it| !matches!(it, Outcome::Checkmate { .. }));
        if is_drawn || control.is_stopped() {
            return Line { score: Score::DRAW, moves: Vec::new() };
        }
        engine.clear();
        engine.search(&self.game, &Limits::nodes(nodes), control, &mut |_| {}).lines.swap_remove(0)
    }
}
