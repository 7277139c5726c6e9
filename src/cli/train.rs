//! `tension train`.

mod games;
mod positions;

use std::io::Write;
use std::path::PathBuf;

use crate::train::chances;

/// Make self-play data for the trainer, and fit the chances of a win to it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tension train games data --games 10000")]
pub struct Train {
    #[command(subcommand)]
    step: Step,
}

#[derive(clap::Subcommand)]
enum Step {
    Games(games::Play),
    Positions(positions::Positions),
    Wdl(Wdl),
}

/// Fit the model that turns a score into the chances of a win, a draw and a loss
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tension train wdl games.pgn")]
struct Wdl {
    /// The PGN of matches that this build played against itself, or folders of self-play data
    #[arg(value_name = "FILE|DIR", required = true)]
    sources: Vec<PathBuf>,
}

impl Train {
    pub fn run(self, out: &mut dyn Write) -> anyhow::Result<()> {
        match self.step {
            Step::Games(step) => step.run(out),
            Step::Positions(step) => step.run(),
            Step::Wdl(step) => step.run(out),
        }
    }
}

impl Wdl {
    fn run(self, out: &mut dyn Write) -> anyhow::Result<()> {
        let chances::Fit { model, loss } = chances::fit(&self.sources)?;
        Ok(writeln!(out, "{model:?}\nLog loss: {loss:.4}")?)
    }
}
