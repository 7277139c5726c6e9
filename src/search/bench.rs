//! A fixed search whose node count identifies the engine's behaviour, and whose speed the machine.

use std::fmt;
use std::time::Duration;

use super::{Engine, Limits, Report, Settings, SetupError};
use crate::chess::Position;
use crate::work::Work;

const POSITIONS: &str = include_str!("../../positions/bench.epd");
pub const DEFAULT_DEPTH: u32 = 11;

/// The totals of a bench. It displays as the line that testing frameworks read.
#[derive(Default)]
pub struct Bench {
    pub work: Work,
    pub elapsed: Duration,
}

impl Bench {
    /// Searches each built-in position to `depth` with cleared tables.
    pub fn run(
        settings: Settings,
        depth: u32,
        mut on_position: impl FnMut(&Position, &Report),
    ) -> Result<Self, SetupError> {
        let mut engine = Engine::new(settings)?;
        let mut totals = Self::default();
        for position in positions() {
            engine.clear();
            let report = engine.analyse(&position, &Limits::depth(depth));
            on_position(&position, &report);
            totals.work += report.work;
            totals.elapsed += report.elapsed;
        }
        Ok(totals)
    }
}

pub(super) fn positions() -> impl Iterator<Item = Position> {
    let lines = POSITIONS.lines().filter(|line| !line.starts_with('#'));
    lines.map(|fen| fen.parse().expect("the built-in positions are valid"))
}

impl fmt::Display for Bench {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} nodes {} nps", self.work.nodes, per_second(self.work.nodes, self.elapsed))
    }
}

pub fn per_second(count: u64, elapsed: Duration) -> u128 {
    count as u128 * 1_000_000 / elapsed.as_micros().max(1)
}
