//! Playing with our own engine, in this process.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use super::player::{Evaluation, Fault, MoveLimit, Player, Reply, SearchInfo};
use crate::chess::{Game, Variant};
use crate::search::{Clock, Engine, Limits, NormalisedScore, Settings};
use crate::work::Control;

pub struct Internal {
    engine: Engine,
}

impl Internal {
    pub fn new(settings: Settings) -> Result<Self, Fault> {
        let engine = Engine::new(settings).map_err(|error| Fault::Start(error.to_string()))?;
        Ok(Self { engine })
    }
}

impl Player for Internal {
    fn new_game(&mut self, _: Variant) -> Result<(), Fault> {
        self.engine.clear();
        Ok(())
    }

    fn think(&mut self, game: &Game, move_limit: &MoveLimit) -> Result<Reply, Fault> {
        let turn = game.position().turn();
        let limits = match move_limit {
            MoveLimit::Nodes(nodes) => Limits::nodes(*nodes),
            MoveLimit::Time { clocks, .. } => {
                let clock = Clock {
                    remaining: clocks.remaining(turn),
                    increment: clocks.increment(turn),
                    moves_to_go: clocks.moves_to_go(turn),
                };
                Limits { clock: Some(clock), ..Limits::default() }
            }
        };
        let start = Instant::now();
        // An experimental ordering may well panic. The engine is then thrown away, not reused.
        let search = || self.engine.search(game, &limits, &Control::default(), &mut |_| {});
        let report = catch_unwind(AssertUnwindSafe(search))
            .map_err(|_| Fault::Crash("the search panicked".into()))?;
        let elapsed = start.elapsed();
        let mv =
            report.best_move().ok_or_else(|| Fault::Crash("the search gave no move".into()))?;
        // The referee trusts our engine no more than any other.
        let mv = game.position().parse_uci(&mv.to_string()).map_err(Fault::IllegalMove)?;
        let work = report.work;
        let info = SearchInfo {
            score: Some(evaluation(report.lines[0].score.normalised(game.position()))),
            depth: Some(report.depth),
            nodes: Some(work.nodes),
            probes: Some(work.probes),
            charged: Some(
                work.nodes + if self.engine.settings().count_probes { work.probes } else { 0 },
            ),
        };
        Ok(Reply { mv, elapsed, info })
    }
}

fn evaluation(score: NormalisedScore) -> Evaluation {
    score.mate_moves().map_or(Evaluation::Centipawns(score.centipawns()), Evaluation::Mate)
}
