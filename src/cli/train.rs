//! `tension train`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Context;
use clap::value_parser;

use super::progress::progress_bar;
use crate::files::write_whole;
use crate::train::policy::{self, Course, Fitted, Losses};
use crate::train::tuner::Tuner;
use crate::train::{Recipe, Store, chances};

const GAMES_PER_FILE: u32 = 100;

/// Make self-play data, and fit the evaluation to it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tension train games data --games 10000\n  \
    tension train weights data --out src/eval/weights.rs")]
pub struct Train {
    #[command(subcommand)]
    step: Step,
}

#[derive(clap::Subcommand)]
enum Step {
    Games(Games),
    Weights(Weights),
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
    /// Nodes for each move
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u64).range(100..))]
    nodes: u64,
    /// Decides the openings
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u32,
}

/// Fit the evaluation's weights, and write them as source
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tension train weights data --out src/eval/weights.rs")]
struct Weights {
    /// Folders of data
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// The file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Passes over the data
    #[arg(long, value_name = "N", default_value_t = 30)]
    epochs: u32,
    /// How much of each label is the game's result, with the search's score for the rest
    #[arg(long, value_name = "PERCENT", default_value_t = 50, value_parser = value_parser!(u8).range(..=100))]
    result_share: u8,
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
    course: Course,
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
            Step::Weights(step) => step.run(out),
            Step::Wdl(step) => step.run(out),
            Step::Policy(step) => step.run(out),
        }
    }
}

impl Games {
    fn run(self, out: &mut dyn Write) -> anyhow::Result<()> {
        let Self { folder, count, nodes, seed } = self;
        let recipe = Recipe { version: Recipe::VERSION, seed, nodes, games: GAMES_PER_FILE };
        let (store, batches) = (Store(&folder), count.div_ceil(GAMES_PER_FILE));
        let bar = progress_bar(batches.into());
        store.fill(recipe, batches, || bar.inc(1))?;
        drop(bar);
        Ok(writeln!(out, "{} holds {} positions.", folder.display(), store.count_positions()?)?)
    }
}

impl Weights {
    fn run(self, out: &mut dyn Write) -> anyhow::Result<()> {
        let stores: Vec<_> = self.folders.iter().map(|folder| Store(folder)).collect();
        let mut tuner = Tuner::new(&stores, f32::from(self.result_share) / 100.0)?;
        let before = tuner.errors();
        let bar = progress_bar(self.epochs.into());
        tuner.run(self.epochs, || bar.inc(1));
        drop(bar);
        write_whole(&self.out, |file| write!(file, "{}", tuner.weights))
            .with_context(|| format!("cannot write {}", self.out.display()))?;
        writeln!(out, "mean squared error  training  kept back")?;
        for (name, [training, kept_back]) in
            [("material alone", before), ("fitted", tuner.errors())]
        {
            writeln!(out, "{name:<18} {training:>9.5} {kept_back:>10.5}")?;
        }
        Ok(writeln!(out, "Wrote {}", self.out.display())?)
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
        let bar = progress_bar(self.games.into());
        let fitted =
            policy::train(self.course, self.games.into(), self.seed, |games| bar.inc(games))?;
        drop(bar);
        for Fitted { role, policy, .. } in &fitted {
            let path = self.out.join(role.file_name());
            write_whole(&path, |file| file.write_all(&policy.to_bytes()))
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        writeln!(out, "file          lessons  loss: blank  training  kept back")?;
        for Fitted { role, lessons, losses: Losses { blank, training, kept_back }, .. } in fitted {
            let name = role.file_name();
            writeln!(
                out,
                "{name:<11} {lessons:>9} {blank:>12.3} {training:>9.3} {kept_back:>10.3}"
            )?;
        }
        Ok(writeln!(out, "Wrote to {}", self.out.display())?)
    }
}
