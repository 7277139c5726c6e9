//! `tension train`.

mod games;
mod generations;
mod net;
mod policy;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;

use crate::eval::Net;
use crate::files::{Output, Replaces};
use crate::train::{Store, chances};

/// Make self-play data, and train the net and the policies on it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tension train loop data --generations 4")]
pub struct Train {
    #[command(subcommand)]
    step: Step,
}

#[derive(clap::Subcommand)]
enum Step {
    Loop(generations::Loop),
    Games(games::Games),
    Net(net::TrainNet),
    Wdl(Wdl),
    Policy(policy::Policy),
}

/// Fit the model that turns a score into the chances of a win, a draw and a loss
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tension train wdl data")]
struct Wdl {
    /// Folders of data
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
}

impl Train {
    pub fn run(self, out: &mut dyn Write) -> anyhow::Result<()> {
        match self.step {
            Step::Loop(step) => step.run(out),
            Step::Games(step) => step.run(out),
            Step::Net(step) => step.run(out),
            Step::Wdl(step) => step.run(out),
            Step::Policy(step) => step.run(out),
        }
    }
}

impl Wdl {
    fn run(self, out: &mut dyn Write) -> anyhow::Result<()> {
        let stores: Vec<_> = self.folders.iter().map(|folder| Store(folder)).collect();
        let chances::Fit { model, loss } = chances::fit(&stores)?;
        Ok(writeln!(out, "{model:?}\nLog loss: {loss:.4}")?)
    }
}

fn claim(path: &Path, mark: &'static str) -> anyhow::Result<Output> {
    Output::claim(path, Replaces::Marked(mark))
        .with_context(|| format!("cannot write {}", path.display()))
}

fn read_net(path: &Path) -> anyhow::Result<Arc<Net>> {
    Ok(Net::read(path).with_context(|| path.display().to_string())?.into())
}
