//! `tension perft`.

use std::io::Write;

use super::arguments::FenArgument;
use crate::chess;

/// Count the move sequences of a given length, for each first move
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tension perft 5 \"r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1\"")]
pub struct Perft {
    /// Length in plies
    #[arg(value_parser = clap::value_parser!(u32).range(..=chess::Perft::MAX_DEPTH as i64))]
    depth: u32,
    #[command(flatten)]
    fen: FenArgument,
}

impl Perft {
    pub fn run(self, out: &mut dyn Write) -> anyhow::Result<()> {
        let counts = chess::Perft::new(&self.fen.position()?, self.depth, &|| false);
        for (text, leaves) in &counts.by_move {
            writeln!(out, "{text}: {leaves}")?;
        }
        writeln!(out, "{}", counts.total)?;
        Ok(())
    }
}
