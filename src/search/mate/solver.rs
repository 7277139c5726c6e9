//! Finding a mate, shortening it, and finding its other key moves.
//!
//! The proof-number search and the play search take turns that double in length. The play search is
//! good where the other is weak, as in endings. A mate of its own only guides the proof.

use std::sync::Arc;
use std::time::{Duration, Instant};

use rayon::ThreadPool;

use super::parameters as p;
use super::pns::Guide;
use super::proof::Proof;
use super::provers::Provers;
use super::rules::Rules;
use super::table::Table;
use crate::chess::{Game, Move, Position};
use crate::search::tt::TranspositionTable;
use crate::search::{Report, Score};
use crate::work::{Budget, Control, Halt, Work};

#[derive(Clone, Copy, Debug)]
pub struct Question {
    /// Within how many moves may the side to move mate,
    pub mates_within: Option<u32>,
    /// and be mated?
    pub is_mated_within: Option<u32>,
    /// Whether to go on until the shortest mate is proved so.
    pub wants_shortest: bool,
    pub wants_keys: bool,
    pub uses_field: bool,
}

impl Question {
    pub fn mate_within(moves: u32) -> Self {
        let (is_mated_within, wants_shortest, wants_keys) = Default::default();
        Self {
            mates_within: Some(moves),
            is_mated_within,
            wants_shortest,
            wants_keys,
            uses_field: true,
        }
    }

    /// The plies of each kind of mate that is asked for.
    fn bounds(self) -> Vec<u8> {
        let plies = |moves: u32| 2 * moves.min(p::MAX_MOVES) as u8;
        let mates = self.mates_within.and_then(|moves| plies(moves).checked_sub(1));
        mates.into_iter().chain(self.is_mated_within.map(plies)).collect()
    }
}

/// What the solver may use.
pub struct Resources<'a> {
    pub game: &'a Game,
    pub root_moves: Vec<Move>,
    pub nodes: Option<u64>,
    pub counts_probes: bool,
    pub time: Option<Duration>,
    pub control: &'a Control,
    pub table_bytes: usize,
    pub pool: Option<&'a ThreadPool>,
    pub tt: &'a TranspositionTable,
    /// Runs the play search, which fills `tt`, for so many nodes.
    pub play: &'a mut dyn FnMut(u64) -> Report,
}

#[derive(Clone, Debug, Default)]
pub struct Solution {
    pub proof: Option<Proof>,
    /// Whether it is proved that there is no shorter mate or, without a proof, none at all.
    pub is_settled: bool,
    /// The first moves that mate within the length asked for, and those of which that is not known.
    pub keys: Vec<Move>,
    pub undecided: Vec<Move>,
    /// The deepest play search.
    pub play: Option<Report>,
    pub work: Work,
    pub elapsed: Duration,
}

/// `on_progress` hears of each round and each new mate.
pub fn solve(
    resources: Resources,
    question: Question,
    on_progress: &mut dyn FnMut(&Solution),
) -> Solution {
    let rules = Rules::new(resources.game, resources.root_moves.clone());
    let provers =
        Provers::new(Table::new(resources.table_bytes), rules, question.uses_field, resources.pool);
    let (root, started) = (resources.game.position(), Instant::now());
    let mut solver =
        Solver { resources, root, provers, started, solution: Solution::default(), on_progress };
    solver.find_mate(question);
    if question.wants_keys {
        solver.find_keys(question);
    }
    Solution { elapsed: started.elapsed(), ..solver.solution }
}

struct Solver<'a, 'b> {
    resources: Resources<'a>,
    root: &'a Position,
    provers: Provers<'a>,
    started: Instant,
    solution: Solution,
    on_progress: &'b mut dyn FnMut(&Solution),
}

impl Solver<'_, '_> {
    fn find_mate(&mut self, question: Question) {
        let (mut bounds, mut turn) = (question.bounds(), p::FIRST_TURN);
        // While a mate is being shortened: the nodes for each try, and the count at which this one ends.
        let (mut allowance, mut end) = (None, u64::MAX);
        loop {
            let mut open = Vec::new();
            for plies in bounds {
                let nodes = if self.is_likely(plies) { turn } else { turn / 8 };
                match self.prove(self.root, plies, nodes) {
                    Ok(Some(proof)) => {
                        open = proof.plies.checked_sub(2).into_iter().collect();
                        self.solution.proof = Some(proof);
                        self.report();
                        let spent = self.solution.work.nodes;
                        end = spent + *allowance.get_or_insert(spent.max(p::SHORTENING_NODES));
                        turn = p::FIRST_TURN;
                        break;
                    }
                    Ok(None) => {}
                    Err(Halt) => open.push(plies),
                }
            }
            bounds = open;
            self.solution.is_settled = bounds.is_empty();
            if self.solution.play.is_none() || !(bounds.is_empty() || self.has_guide(&bounds)) {
                self.play(turn);
            }
            let left = end.saturating_sub(self.solution.work.nodes);
            if bounds.is_empty() || self.is_spent() || (left == 0 && !question.wants_shortest) {
                return;
            }
            self.report();
            turn =
                turn.saturating_mul(2).min(if question.wants_shortest { u64::MAX } else { left });
        }
    }

    fn find_keys(&mut self, question: Question) {
        let Some(proof) = self.solution.proof.as_ref().filter(|it| it.moves() > 0) else { return };
        let is_open_ended = question.is_mated_within.is_some();
        let plies = if is_open_ended { proof.plies } else { question.bounds()[0] };
        self.solution.keys = proof.at(self.root).1;
        self.solution.undecided = self.resources.root_moves.clone();
        self.solution.undecided.retain(|mv| !self.solution.keys.contains(mv));
        let mut turn = p::FIRST_TURN;
        while !self.solution.undecided.is_empty() && !self.is_spent() {
            for mv in std::mem::take(&mut self.solution.undecided) {
                match self.prove(&self.root.after(mv), plies - 1, turn) {
                    Ok(Some(_)) => self.solution.keys.push(mv),
                    Ok(None) => {}
                    Err(Halt) => self.solution.undecided.push(mv),
                }
            }
            self.report();
            turn = turn.saturating_mul(2);
        }
    }

    /// Searches for so many `nodes`. Replaying a mate that is found may take all that is left.
    fn prove(&mut self, position: &Position, plies: u8, nodes: u64) -> Result<Option<Proof>, Halt> {
        let is_mated = plies.is_multiple_of(2) && position.is_checkmate();
        let may_claim_draw = plies.is_multiple_of(2) && position.is_fifty_move_draw();
        let is_drawn =
            position != self.root && self.provers.rules.key_unless_drawn(position, plies).is_none();
        if !is_mated && (plies == 0 || may_claim_draw || is_drawn || !position.has_legal_move()) {
            return Ok(None);
        }
        let length = if is_mated {
            Some(0)
        } else {
            self.spend(nodes, |provers, budget| provers.search(position, plies, budget))?
        };
        let replay = |length| {
            self.spend(u64::MAX, |provers, budget| provers.replay(position, length, budget))
        };
        length.map(replay).map(|proof| proof.ok_or(Halt)).transpose()
    }

    fn play(&mut self, nodes: u64) {
        let nodes = nodes.min(self.nodes_left());
        let report = (self.resources.play)(nodes);
        self.solution.work += report.work;
        if self.solution.play.as_ref().is_none_or(|last| report.depth >= last.depth) {
            let (tt, root_score) = (self.resources.tt, report.lines[0].score);
            let guide = report.best_move().map(|root_move| Guide { tt, root_move, root_score });
            self.provers.guide = guide.filter(|_| root_score.is_mate());
            self.solution.play = Some(report);
        }
    }

    fn play_score(&self) -> Option<Score> {
        self.solution.play.as_ref().map(|report| report.lines[0].score)
    }

    /// Whether the play search has found a mate that only wants its proof.
    fn has_guide(&self, bounds: &[u8]) -> bool {
        let length = self.play_score().and_then(Score::mate_plies);
        let covers = |&plies: &u8| {
            length.is_some_and(|it| it <= plies.into() && it % 2 == u32::from(plies % 2))
        };
        bounds.iter().any(covers)
    }

    /// Problems often look lost for the side that mates, so only the other kind of mate must look likely.
    fn is_likely(&self, plies: u8) -> bool {
        plies % 2 == 1 || self.play_score().is_none_or(|score| score < Score::DRAW)
    }

    fn spend<T>(&mut self, nodes: u64, work: impl FnOnce(&mut Provers, &Arc<Budget>) -> T) -> T {
        let budget =
            Budget::new(Some(nodes.min(self.nodes_left())), self.resources.control.clone());
        let budget = Arc::new(
            budget.charging_probes(self.resources.counts_probes).within(self.resources.time),
        );
        let result = work(&mut self.provers, &budget);
        self.solution.work += budget.spent();
        result
    }

    fn nodes_left(&self) -> u64 {
        let Work { nodes, probes } = self.solution.work;
        let spent = nodes + if self.resources.counts_probes { probes } else { 0 };
        self.resources.nodes.unwrap_or(u64::MAX).saturating_sub(spent)
    }

    fn is_spent(&self) -> bool {
        let Resources { control, time, .. } = self.resources;
        self.nodes_left() == 0
            || control.is_stopped()
            || time.is_some_and(|it| control.has_used(it))
    }

    fn report(&mut self) {
        self.solution.elapsed = self.started.elapsed();
        (self.on_progress)(&self.solution);
    }
}
