//! `tension bench`.

use std::io::Write;

use crate::ordering::Ordering;
use crate::search::Settings;
use crate::search::bench;

/// Run a fixed search, and print its node count and speed
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tension bench --ordering standard")]
pub struct Bench {
    /// Plies to search each position
    #[arg(long, default_value_t = bench::DEFAULT_DEPTH)]
    depth: u32,
    /// The move ordering
    #[arg(long, value_name = "NAME", default_value_t)]
    ordering: Ordering,
}

impl Bench {
    pub fn run(self, out: &mut dyn Write) -> anyhow::Result<()> {
        let settings = Settings { ordering: self.ordering, ..Settings::default() };
        let mut written =
            writeln!(out, "{:>9} {:>8}  {:<7} {:>6}  position", "nodes", "probes", "move", "score");
        let totals = bench::Bench::run(settings, self.depth, |position, report| {
            let best = report.best_move().map(|mv| position.san(mv)).unwrap_or_default();
            let (nodes, probes, score) =
                (report.nodes(), report.probes(), report.lines[0].score.normalised(position));
            if written.is_ok() {
                written = writeln!(out, "{nodes:>9} {probes:>8}  {best:<7} {score:>6}  {position}");
            }
        })?;
        written?;
        Ok(writeln!(out, "{totals}")?)
    }
}
