//! `tension decisions`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::value_parser;

use super::progress::{progress_bar, suite_progress_bar};
use crate::batch::{default_jobs, in_order};
use crate::decisions::exact::{Collector, Task};
use crate::decisions::play::{Recipe, Source};
use crate::decisions::terms;
use crate::formats::suite::Suite;
use crate::ordering::Ordering;
use crate::ordering::tension::exact::policy::{BUILT_IN, Policies, Policy, Role};
use crate::search::sampler::Sampling;

/// Games that share one set of tables in exact search.
const GAMES_PER_JOB: u64 = 4;

/// Print what the search did at a sample of its nodes, as JSON lines to train an ordering on
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tension decisions positions/middlegames.epd --nodes 20000 > decisions.jsonl
  tension decisions --games 100 --every-move > decisions.jsonl
  tension decisions --terms")]
#[command(group(clap::ArgGroup::new("source").required(true).args(["files", "games", "terms"])))]
pub struct Decisions {
    /// Positions to search: EPD, Lichess puzzle CSV or PGN puzzles; - is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Take the positions from this many games of self-play
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    games: Option<u64>,
    /// Print what the numbers of the inputs stand for, and search nothing
    #[arg(long)]
    terms: bool,
    /// Decides the games and which nodes are sampled
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u32,
    #[command(flatten, next_help_heading = "The play search")]
    play: PlayArguments,
    /// Sample exact search instead, on problems from self-play
    #[arg(long, value_name = "GOAL", conflicts_with_all = ["files", "PlayArguments"], help_heading = "Exact search")]
    exact: Option<Task>,
    /// A folder with the policies to search with [default: the built-in ones]
    #[arg(long, value_name = "DIR", requires = "exact", help_heading = "Exact search")]
    policies: Option<PathBuf>,
}

#[derive(clap::Args)]
struct PlayArguments {
    /// The ordering whose decisions are sampled
    #[arg(long, value_name = "NAME", default_value = "threats")]
    ordering: Ordering,
    /// The budget of each search
    #[arg(long, value_name = "N", default_value_t = 1500, value_parser = value_parser!(u64).range(1..))]
    nodes: u64,
    /// Give one search in ten of each game this budget instead
    #[arg(long, value_name = "N", conflicts_with = "files", value_parser = value_parser!(u64).range(1..))]
    long_nodes: Option<u64>,
    /// Sample only nodes with at least this many plies left
    #[arg(long, value_name = "D", default_value_t = 2, value_parser = value_parser!(u8).range(1..))]
    min_depth: u8,
    /// Sample one node in this many at the least depth. Each further ply doubles the chance
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = value_parser!(u32).range(1..))]
    one_in: u32,
    /// Also search at full depth the moves that the search reduced, pruned or did not reach
    #[arg(long)]
    every_move: bool,
    /// Add the inputs as tension-no-counts and tension-no-field see them
    #[arg(long)]
    ablations: bool,
}

impl Decisions {
    pub fn run(self, out: &mut dyn Write) -> anyhow::Result<()> {
        match (self.games, self.exact) {
            _ if self.terms => {
                let list = if self.exact.is_some() { &*terms::EXACT } else { &*terms::PLAY };
                Ok(writeln!(out, "{}", serde_json::to_string(list)?)?)
            }
            (Some(games), Some(task)) => self.sample_exact_search(task, games, out),
            _ => self.sample_play(out),
        }
    }

    fn sample_play(&self, out: &mut dyn Write) -> anyhow::Result<()> {
        let PlayArguments { ordering, nodes, min_depth, one_in, every_move, ablations, .. } =
            self.play;
        let long_nodes = self.play.long_nodes.unwrap_or(nodes);
        let sampling = Sampling { min_depth: min_depth.into(), one_in, every_move };
        let recipe = Recipe { ordering, nodes, long_nodes, sampling, ablations, seed: self.seed };
        let suites = self.files.iter().map(|path| Suite::open(path).map(Suite::without_answers));
        let suites = suites.collect::<Result<Vec<_>, _>>()?;
        let bar = self.games.map_or_else(|| suite_progress_bar(&self.files), progress_bar);
        let records = suites.into_iter().flat_map(|mut suite| {
            let bar = bar.clone();
            std::iter::from_fn(move || bar.suspend(|| suite.next_admitted(Ok)).transpose())
        });
        let games = (0..self.games.unwrap_or(0)).map(|_| Ok(Source::SelfPlay));
        let sources = records.map(|record| anyhow::Ok(Source::Position(record?.position)));
        let numbered = sources.chain(games).zip(1..).map(|(source, number)| Ok((number, source?)));
        let engines = (0..default_jobs(1)).map(|_| recipe.engine()).collect::<Result<_, _>>()?;
        let sample = |engine: &mut _, (number, source)| recipe.lines(engine, number, &source);
        in_order(engines, numbered, sample, |lines| {
            bar.inc(1);
            Ok(out.write_all(&lines)?)
        })
    }

    fn sample_exact_search(
        &self,
        task: Task,
        games: u64,
        out: &mut dyn Write,
    ) -> anyhow::Result<()> {
        let policies = match &self.policies {
            // Pickers may not borrow.
            Some(folder) => Box::leak(read_policies(folder)?.into()),
            None => &*BUILT_IN,
        };
        let bar = progress_bar(games);
        let jobs = (0..games).step_by(GAMES_PER_JOB as usize).map(anyhow::Ok);
        let sample = |(): &mut (), first: u64| {
            let collector = Collector::new(policies, u64::from(self.seed) << 32 | first);
            collector.map(|it| it.collect(task, GAMES_PER_JOB.min(games - first)))
        };
        in_order(vec![(); default_jobs(1)], jobs, sample, |lines| {
            bar.inc(GAMES_PER_JOB);
            Ok(out.write_all(&lines?)?)
        })
    }
}

fn read_policies(folder: &Path) -> anyhow::Result<Policies> {
    let mut policies = Policies::default();
    for (policy, role) in policies.iter_mut().zip(Role::ALL) {
        let path = folder.join(role.name()).with_extension("bin");
        let read = || {
            Policy::from_bytes(&std::fs::read(&path)?)
                .context("it is not a policy for this build's terms")
        };
        *policy = read().with_context(|| path.display().to_string())?;
    }
    Ok(policies)
}
