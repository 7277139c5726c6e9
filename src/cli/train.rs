//! `tension train`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::value_parser;

use super::progress::progress_bar;
use crate::eval;
use crate::files::{Output, Replaces};
use crate::train::net::{Errors, Plan, Trainer};
use crate::train::policy::{self, Fitted, Losses, Search};
use crate::train::{Recipe, Store, chances};

const GAMES_PER_FILE: u32 = 100;

/// Make self-play data, and train the net and the policies on it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tension train games data --games 10000\n  \
    tension train net data --out my.net")]
pub struct Train {
    #[command(subcommand)]
    step: Step,
}

#[derive(clap::Subcommand)]
enum Step {
    Games(Games),
    Net(Net),
    Wdl(Wdl),
    Policy(Policy),
}

/// Play the engine against itself, and keep labelled positions. A folder that is partly full is resumed
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tension train games data --games 10000 --nodes 1000")]
struct Games {
    /// The folder for the data
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Games in all, rounded up to a hundred
    #[arg(long = "games", value_name = "N", default_value_t = 10_000, value_parser = value_parser!(u32).range(1..))]
    count: u32,
    /// Nodes for each move, after which no new iteration starts
    #[arg(long, value_name = "N", default_value_t = 500, value_parser = value_parser!(u64).range(100..))]
    nodes: u64,
    /// The net that plays [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    net: Option<PathBuf>,
    /// Decides the openings
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u32,
}

/// Train a net for the option `EvalFile`. A run that was interrupted is resumed
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tension train net data more-data --out my.net")]
struct Net {
    /// Folders of data
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// The file to write. Until it is done, the run is kept in FILE.checkpoint
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Passes over the data
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = value_parser!(u32).range(1..))]
    epochs: u32,
    /// How far ahead in its game a position's label looks, on average; 0 is the search's score alone
    #[arg(long, value_name = "PLIES", default_value_t = 8)]
    hindsight: u16,
    /// Tell the net where the pieces stand, and nothing of the field
    #[arg(long)]
    no_field: bool,
    /// Decides the first weights and the shuffling
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u32,
}

/// Fit the model that turns a score into the chances of a win, a draw and a loss
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tension train wdl data")]
struct Wdl {
    /// Folders of data
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
}

/// Fit the policies by which the tension ordering ranks moves
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  tension train policy mate --games 5000 --out src/ordering/tension/weights"
)]
struct Policy {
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

impl Train {
    pub fn run(self, out: &mut dyn Write) -> anyhow::Result<()> {
        match self.step {
            Step::Games(step) => step.run(out),
            Step::Net(step) => step.run(out),
            Step::Wdl(step) => step.run(out),
            Step::Policy(step) => step.run(out),
        }
    }
}

fn claim(path: &Path, mark: &'static str) -> anyhow::Result<Output> {
    Output::claim(path, Replaces::Marked(mark))
        .with_context(|| format!("cannot write {}", path.display()))
}

impl Games {
    fn run(self, out: &mut dyn Write) -> anyhow::Result<()> {
        let Self { folder, count, nodes, net, seed } = self;
        let net = match net {
            Some(path) => {
                eval::Net::read(&path).with_context(|| path.display().to_string())?.into()
            }
            None => eval::Net::embedded(),
        };
        let (version, games) = (Recipe::VERSION, GAMES_PER_FILE);
        let recipe = Recipe { version, seed, nodes, games, net: Some(net.to_string()) };
        let (store, batches) = (Store(&folder), count.div_ceil(GAMES_PER_FILE));
        let bar = progress_bar(batches.into());
        store.fill(&recipe, &net, batches, || bar.inc(1))?;
        drop(bar);
        Ok(writeln!(out, "{} holds {} positions.", folder.display(), store.count_positions()?)?)
    }
}

impl Net {
    fn run(self, out: &mut dyn Write) -> anyhow::Result<()> {
        let Self { folders, out: path, epochs, hindsight, no_field, seed } = self;
        let output = claim(&path, "tension-net ")?;
        let stores: Vec<_> = folders.iter().map(|folder| Store(folder)).collect();
        let plan = Plan { epochs, seed, sees_field: !no_field, hindsight };
        let checkpoint = path.with_added_extension("checkpoint");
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
}

impl Wdl {
    fn run(self, out: &mut dyn Write) -> anyhow::Result<()> {
        let stores: Vec<_> = self.folders.iter().map(|folder| Store(folder)).collect();
        let chances::Fit { model, loss } = chances::fit(&stores)?;
        Ok(writeln!(out, "{model:?}\nLog loss: {loss:.4}")?)
    }
}

impl Policy {
    fn run(self, out: &mut dyn Write) -> anyhow::Result<()> {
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
