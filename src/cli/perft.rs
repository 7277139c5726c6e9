//! `tension perft`.

use std::io::Write;

use rayon::prelude::*;

use super::arguments::FenArgument;
use crate::chess::perft;

/// Count the move sequences of a given length, for each first move
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tension perft 5 \"r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1\"")]
pub struct Perft {
    /// Length in plies
    #[arg(value_parser = clap::value_parser!(u32).range(..=64))]
    depth: u32,
    #[command(flatten)]
    fen: FenArgument,
}

impl Perft {
    pub fn run(self, out: &mut dyn Write) -> anyhow::Result<()> {
        let position = self.fen.position()?;
        let Some(depth) = self.depth.checked_sub(1) else { return Ok(writeln!(out, "1")?) };
        let count = |mv| (position.uci(mv), perft(&position.after(mv), depth, &|| false));
        let mut counts: Vec<_> = position.legal_moves().into_par_iter().map(count).collect();
        counts.sort();
        for (text, leaves) in &counts {
            writeln!(out, "{text}: {leaves}")?;
        }
        writeln!(out, "{}", counts.iter().map(|(_, leaves)| leaves).sum::<u64>())?;
        Ok(())
    }
}
