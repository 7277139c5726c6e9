//! The moves that prove best at the nodes of self-play. The games are played under `threats`, so no
//! policy learns from its own choices.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

use crate::chess::{Game, Move, Position};
use crate::ordering::{MovePicker, Node, Ordering, Pick, Recent};
use crate::search::{Engine, Limits, Score, Settings};
use crate::self_play::{self, Turn, random_opening};
use crate::train::TrainError;
use crate::work::{Halt, Meter};

const OPENING_PLIES: u32 = 6;
const NODES_PER_MOVE: u64 = 1_500;
const MAX_PLIES: usize = 160;
/// A game ends once a side leads by this many centipawns.
const DECISIVE_LEAD: i32 = 500;
/// Nearer the horizon, almost any safe move cuts off.
const MIN_DEPTH: i32 = 2;
/// From that depth on, one node in so many is kept. Shallow nodes are many, and much alike.
const KEPT_ONE_IN: [u64; 2] = [4, 2];
/// Most cutoffs are by captures and promotions, which are easy to rank, so one in this many is kept.
pub const GAINS_ONE_IN: u64 = 6;

/// A node, and its best move.
pub struct Sample {
    position: Position,
    recent: Recent,
    margin: i32,
    depth: i32,
    pub best: Move,
}

impl Sample {
    pub fn node(&self) -> Node<'_> {
        let Self { recent, margin, depth, .. } = *self;
        Node { depth, recent, margin, ..Node::root(&self.position) }
    }
}

/// The deepest sample of each position in a game, by its key. Clones share their contents.
#[derive(Clone, Default)]
struct Deepest(Arc<Mutex<BTreeMap<u64, Sample>>>);

impl Deepest {
    fn lock(&self) -> MutexGuard<'_, BTreeMap<u64, Sample>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn offer(&self, node: &Node, best: Move) {
        let Node { position, recent, margin, depth, .. } = *node;
        let mut samples = self.lock();
        if samples.get(&position.key()).is_none_or(|old| old.depth <= depth) {
            samples.insert(
                position.key(),
                Sample { position: position.clone(), recent, margin, depth, best },
            );
        }
    }
}

/// A picker that records the cutoffs of another.
struct Recorder {
    picker: Box<dyn MovePicker>,
    samples: Deepest,
}

impl MovePicker for Recorder {
    fn start(&mut self, node: &Node) {
        self.picker.start(node);
    }

    fn next(&mut self, node: &Node, meter: &mut Meter) -> Result<Option<Pick>, Halt> {
        self.picker.next(node, meter)
    }

    fn skip_quiets(&mut self, node: &Node) {
        self.picker.skip_quiets(node);
    }

    fn on_cutoff(&mut self, node: &Node, best: Move, failed: &[Move]) {
        if node.depth >= MIN_DEPTH && !node.position.in_check() {
            self.samples.offer(node, best);
        }
        self.picker.on_cutoff(node, best, failed);
    }

    fn on_fail_low(&mut self, node: &Node) {
        self.picker.on_fail_low(node);
    }

    fn clear(&mut self) {
        self.picker.clear();
    }
}

/// In the order of their games.
pub fn collect(
    games: u64,
    seed: u32,
    on_games: impl Fn(u64) + Sync,
) -> Result<Vec<Sample>, TrainError> {
    let play = |game: u64| play(u64::from(seed) << 32 | game).inspect(|_| on_games(1));
    let by_game: Result<Vec<_>, _> = (0..games).into_par_iter().map(play).collect();
    Ok(by_game?.into_iter().flatten().collect())
}

fn play(seed: u64) -> Result<Vec<Sample>, TrainError> {
    let (mut random, samples) = (fastrand::Rng::with_seed(seed), Deepest::default());
    let recorder = || -> Box<dyn MovePicker> {
        Box::new(Recorder { picker: Ordering::THREATS.picker(), samples: samples.clone() })
    };
    let settings = Settings { hash_mb: 1, ordering: Ordering::FORCING, ..Settings::default() };
    let mut engine = Engine::new(settings)?.with_pickers(recorder);
    let plies = (OPENING_PLIES + random.u32(..2)) as usize;
    let mut game = random_opening(Position::default(), plies, &mut random);
    let mut root: Option<Position> = None;
    self_play::play(&mut engine, &mut game, |game: &Game, scores: &[Score]| {
        if let Some((root, &best)) = root.replace(game.position().clone()).zip(game.moves().last())
        {
            samples.offer(&Node { depth: i32::MAX, ..Node::root(&root) }, best);
        }
        let is_decided = scores.last().is_some_and(|it| it.centipawns().abs() >= DECISIVE_LEAD);
        if is_decided || scores.len() >= MAX_PLIES {
            return Turn::Stop;
        }
        Turn::Search(Limits::nodes(NODES_PER_MOVE))
    });
    let is_kept = |it: &Sample| {
        let by_depth = KEPT_ONE_IN.get((it.depth - MIN_DEPTH) as usize).copied().unwrap_or(1);
        random.u64(..by_depth * if it.position.is_quiet(it.best) { 1 } else { GAINS_ONE_IN }) == 0
    };
    let samples = std::mem::take(&mut *samples.lock());
    Ok(samples.into_values().filter(is_kept).collect())
}
