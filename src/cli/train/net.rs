//! `tension train net`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;
use clap::value_parser;

use super::{claim, read_net};
use crate::eval::Net;
use crate::eval::layers::Shape;
use crate::files::check_distinct;
use crate::train::Store;
use crate::train::generations::NET_MARK;
use crate::train::net::{DEFAULT_LEARNING_RATE, Errors, Plan, Trainer};

/// Train a net for the option `EvalFile`. A run that was interrupted is resumed
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tension train net data more-data --out my.net")]
pub struct TrainNet {
    /// Folders of data
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// The file to write. Until it is done, the run is kept in FILE.checkpoint
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Start from this net, and keep of it what the data does not speak of [default: random weights]
    #[arg(long, value_name = "FILE", conflicts_with = "no_field")]
    from: Option<PathBuf>,
    #[command(flatten)]
    fit: FitArguments,
    /// Tell the net where the pieces stand, and nothing of the field
    #[arg(long)]
    no_field: bool,
    /// Give it 256 hidden units a side and not 128, which takes far more data
    #[arg(long, conflicts_with = "from")]
    wide: bool,
    /// Decides the first weights and the shuffling
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u32,
}

#[derive(clap::Args)]
pub struct FitArguments {
    /// Passes over the data
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = value_parser!(u32).range(1..))]
    epochs: u32,
    /// How far ahead in its game a position's TD(λ) label looks, on average; 0 is the search's score alone
    #[arg(long, value_name = "PLIES", default_value_t = 8)]
    hindsight: u16,
    /// Adam's step at its peak
    #[arg(long, value_name = "RATE", default_value_t = DEFAULT_LEARNING_RATE, value_parser = parse_rate)]
    learning_rate: f32,
}

fn parse_rate(text: &str) -> Result<f32, &'static str> {
    let rate = text.parse().ok().filter(|rate| 0.0 < *rate && *rate < 1.0);
    rate.ok_or("expected a number between 0 and 1, as in 0.001")
}

impl FitArguments {
    pub fn plan(&self, start: Option<Arc<Net>>, seed: u32) -> Plan {
        let Self { epochs, hindsight, learning_rate } = *self;
        let sees_field = start.as_ref().is_none_or(|net| net.sees_field);
        let shape = start.as_ref().map_or(Shape::NARROW, |net| net.shape);
        Plan { epochs, seed, shape, sees_field, hindsight, learning_rate, start }
    }
}

impl TrainNet {
    pub fn run(self, out: &mut dyn Write) -> anyhow::Result<()> {
        check_distinct(&self.out, &self.from)
            .with_context(|| format!("cannot write {}", self.out.display()))?;
        let mut plan = self.fit.plan(self.from.as_deref().map(read_net).transpose()?, self.seed);
        plan.sees_field &= !self.no_field;
        if self.wide {
            plan.shape = Shape::WIDE;
        }
        train(&self.folders, plan, &self.out, out)
    }
}

pub fn train(
    folders: &[PathBuf],
    plan: Plan,
    path: &Path,
    out: &mut dyn Write,
) -> anyhow::Result<()> {
    let output = claim(path, NET_MARK)?;
    let stores: Vec<_> = folders.iter().map(|folder| Store(folder)).collect();
    let (epochs, checkpoint) = (plan.epochs, path.with_added_extension("checkpoint"));
    let mut trainer = Trainer::new(&stores, plan, &checkpoint)?;
    let [training, kept_back] = trainer.sizes();
    writeln!(out, "Training on {training} positions, and {kept_back} are kept back.")?;
    writeln!(out, "epoch  error: training  kept back  against results")?;
    while trainer.epochs_done < epochs {
        let Errors { training, kept_back, results } = trainer.run_epoch()?;
        let epoch = trainer.epochs_done;
        writeln!(out, "{epoch:>5} {training:>16.6} {kept_back:>10.6} {results:>16.6}")?;
        out.flush()?;
    }
    output
        .write(|file| file.write_all(&trainer.net_file()))
        .with_context(|| format!("cannot write {}", path.display()))?;
    std::fs::remove_file(&checkpoint)
        .with_context(|| format!("cannot remove {}", checkpoint.display()))?;
    Ok(writeln!(out, "Wrote {}", path.display())?)
}
