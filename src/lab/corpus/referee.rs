//! A second opinion from another UCI engine, since an answer that is exact at a fixed depth can
//! still be wrong in real chess.

use super::finder::Find;
use crate::chess::Game;
use crate::lab::matches::{EngineSlot, Fault, MoveLimit, Side};
use crate::search::exact::Goal;

const NODES: u64 = 100_000;

pub struct Referee<'a>(EngineSlot<'a>);

impl<'a> Referee<'a> {
    pub fn new(engine: &'a Side) -> Self {
        Self(EngineSlot::new(engine))
    }

    /// Whether the engine plays one of the best moves, and in a mate sees that it mates.
    pub fn agrees(&mut self, find: &Find) -> Result<bool, Fault> {
        let engine = self.0.player()?;
        engine.new_game(find.position.variant())?;
        let reply = engine.think(&Game::new(find.position.clone()), &MoveLimit::Nodes(NODES))?;
        let sees_mate = reply.info.score.is_some_and(|score| score.centipawns() == i32::MAX);
        Ok(find.best.contains(&reply.mv) && (sees_mate || matches!(find.goal, Goal::Depth(_))))
    }
}
