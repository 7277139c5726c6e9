//! The decisions of the play search, on given positions or in games of self-play.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{FORMAT, Heading, append, terms};
use crate::chess::{Move, Position};
use crate::ordering::Ordering;
use crate::ordering::tension::play::inputs::{FieldDetail, Inputs};
use crate::search::sampler::{Decision, Sampler, Sampling};
use crate::search::statistics::NodeKind;
use crate::search::{Engine, Limits, Score, Settings, SetupError};
use crate::self_play::{self, Turn, random_opening};

const OPENING_PLIES: usize = 6;
const MAX_PLIES: usize = 160;
/// A game ends once a side leads by this many centipawns.
const DECISIVE_LEAD: i32 = 500;
/// Long searches are spread over many games, because samples from few games overfit.
const LONG_ONE_IN: u32 = 10;
const NODES_PER_MB: u64 = 8_000;
const MAX_HASH_MB: u64 = 256;

/// Where a series of searches takes place.
pub enum Source {
    Position(Position),
    SelfPlay,
}

/// All that decides the lines, besides the sources.
#[derive(Clone, Copy)]
pub struct Recipe {
    pub ordering: Ordering,
    pub nodes: u64,
    /// The budget of one search in [`LONG_ONE_IN`] of a game.
    pub long_nodes: u64,
    pub sampling: Sampling,
    /// Whether to add the inputs of the policies that see less of the field.
    pub ablations: bool,
    pub seed: u32,
}

#[derive(Serialize)]
struct Line {
    #[serde(flatten)]
    heading: Heading,
    source: u64,
    node_type: NodeKind,
    alpha: i32,
    beta: i32,
    static_score: Option<i32>,
    score: i32,
    hash_move: Option<String>,
    best_move: Option<String>,
    cutoff: bool,
    weight: f64,
    r#move: Vec<String>,
    rank: Vec<usize>,
    prior: Vec<i32>,
    history: Vec<i32>,
    quiet: Vec<bool>,
    nodes: Vec<u64>,
    works: Vec<Option<bool>>,
    #[serde(flatten)]
    node_inputs: BTreeMap<String, Vec<usize>>,
    #[serde(flatten)]
    move_inputs: BTreeMap<String, Vec<Vec<usize>>>,
}

impl Recipe {
    pub fn engine(&self) -> Result<Engine, SetupError> {
        let hash_mb =
            self.nodes.max(self.long_nodes).div_ceil(NODES_PER_MB).min(MAX_HASH_MB) as usize;
        Engine::new(Settings { hash_mb, ordering: self.ordering, ..Settings::default() })
    }

    /// The lines of the source with this `number`.
    pub fn lines(&self, engine: &mut Engine, number: u64, source: &Source) -> Vec<u8> {
        let mut random = fastrand::Rng::with_seed(u64::from(self.seed) << 32 | number);
        *engine.sampler() = Some(Sampler::new(self.sampling, random.fork()).into());
        if let Source::Position(position) = source {
            engine.clear();
            engine.analyse(position, &Limits::nodes(self.nodes));
        } else {
            let plies = OPENING_PLIES + usize::from(random.bool());
            let mut game = random_opening(Position::default(), plies, &mut random);
            self_play::play(engine, &mut game, |_, scores| {
                let lead = scores.last().map_or(0, |score| score.centipawns().abs());
                let is_over = lead >= DECISIVE_LEAD || scores.len() >= MAX_PLIES;
                let nodes =
                    if random.u32(..LONG_ONE_IN) == 0 { self.long_nodes } else { self.nodes };
                if is_over { Turn::Stop } else { Turn::Search(Limits::nodes(nodes)) }
            });
        }
        let mut lines = Vec::new();
        for decision in engine.sampler().iter().flat_map(|sampler| &sampler.decisions) {
            append(&mut lines, &self.line(number, decision));
        }
        lines
    }

    fn line(&self, source: u64, decision: &Decision) -> Line {
        let &Decision { ref position, ply, depth, beta, score, ref moves, .. } = decision;
        let (node, fen) = (decision.node(), position.to_string());
        let picked = || moves.iter().map(|attempt| attempt.pick.mv);
        let (mut node_inputs, mut move_inputs) = (BTreeMap::new(), BTreeMap::new());
        let details = FieldDetail::ALL.into_iter().zip(["", "_no_counts", "_no_field"]);
        for (detail, suffix) in details.take(if self.ablations { usize::MAX } else { 1 }) {
            let (inputs, mut of_node) = (Inputs::new(&node, detail), Vec::new());
            inputs.of_position(|row| of_node.push(row));
            let of_move = |mv: Move| inputs.all_of_move(position.mover(mv), mv).collect();
            node_inputs.insert(format!("node_inputs{suffix}"), of_node);
            move_inputs.insert(format!("move_inputs{suffix}"), picked().map(of_move).collect());
        }
        Line {
            heading: Heading {
                format: FORMAT,
                search: "play",
                terms: &terms::PLAY.name,
                fen,
                ply,
                depth,
            },
            source,
            node_type: decision.kind,
            alpha: decision.alpha.centipawns(),
            beta: beta.centipawns(),
            static_score: decision.static_score.map(Score::centipawns),
            score: score.centipawns(),
            hash_move: decision.hash_move.map(|mv| position.uci(mv)),
            best_move: decision.best_move.map(|mv| position.uci(mv)),
            cutoff: score >= beta,
            weight: decision.weight,
            r#move: picked().map(|mv| position.uci(mv)).collect(),
            rank: (0..moves.len()).collect(),
            prior: moves.iter().map(|attempt| attempt.pick.prior).collect(),
            history: moves.iter().map(|attempt| attempt.history).collect(),
            quiet: picked().map(|mv| position.is_quiet(mv)).collect(),
            nodes: moves.iter().map(|attempt| attempt.nodes).collect(),
            works: moves.iter().map(|attempt| attempt.works).collect(),
            node_inputs,
            move_inputs,
        }
    }
}
