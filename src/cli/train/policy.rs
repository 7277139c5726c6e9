//! `tension train policy`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Context;
use clap::value_parser;

use super::claim;
use crate::cli::progress::progress_bar;
use crate::train::policy::{self, Fitted, Losses, Search};

/// Fit the policies by which the tension ordering ranks moves
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  tension train policy mate --games 5000 --out src/ordering/tension/weights"
)]
pub struct Policy {
    /// The kind of search
    #[arg(value_name = "SEARCH")]
    search: Search,
    /// The folder for the files of weights
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Games of self-play to take positions from
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..))]
    games: u32,
    /// Decides the games
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u32,
}

impl Policy {
    pub fn run(self, out: &mut dyn Write) -> anyhow::Result<()> {
        std::fs::create_dir_all(&self.out)
            .with_context(|| format!("cannot create the folder {}", self.out.display()))?;
        let paths = self.search.file_names().into_iter().map(|name| self.out.join(name));
        let outputs: Vec<_> = paths
            .map(|path| claim(&path, "-policy ").map(|it| (it, path)))
            .collect::<Result<_, _>>()?;
        let bar = progress_bar(self.games.into());
        let fitted =
            policy::train(self.search, self.games.into(), self.seed, |games| bar.inc(games))?;
        drop(bar);
        for (Fitted { bytes, .. }, (output, path)) in fitted.iter().zip(outputs) {
            output
                .write(|file| file.write_all(bytes))
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        writeln!(out, "file                 samples  loss: blank  training  kept back")?;
        for (Fitted { samples, losses, accuracy, .. }, file_name) in
            fitted.into_iter().zip(self.search.file_names())
        {
            let Losses { blank, training, kept_back } = losses;
            write!(
                out,
                "{file_name:<18} {samples:>9} {blank:>12.3} {training:>9.3} {kept_back:>10.3}"
            )?;
            match accuracy {
                Some(share) => writeln!(out, "  best quiet move first: {:.1}%", 100.0 * share)?,
                None => writeln!(out)?,
            }
        }
        Ok(writeln!(out, "Wrote to {}", self.out.display())?)
    }
}
