//! `tension train loop`.

use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::value_parser;

use super::games::PlayArguments;
use super::net::{FitArguments, train};
use super::read_net;
use crate::batch::default_jobs;
use crate::cli::game_arguments::pairs_in;
use crate::cli::progress::progress_bar;
use crate::eval::Net;
use crate::interrupt::Deferral;
use crate::lab::matches::{
    Earlier, Entry, Limit, Match, Openings, Pairs, Rules, Setting, Side, patience_for,
};
use crate::ordering::Ordering;
use crate::train::generations::{Generation, TrainingLoop};

/// The adjudication of a test match, as `match` takes it.
const RESIGN: &str = "500,2";
const DRAW: &str = "15,6";
const DRAW_AFTER: u32 = 20;

/// Play, train on all the games so far, test the new net against the best, and keep it if it wins.
/// The same command goes on from wherever a run ended
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tension train loop data --generations 4 --games 100000")]
pub struct Loop {
    /// The folder for the games and the nets. The best net is best.net
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Generations in all
    #[arg(long, value_name = "N", default_value_t = 1)]
    generations: u16,
    /// The net that a new loop starts from [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    #[command(flatten, next_help_heading = "Self-play in each generation")]
    play: PlayArguments,
    #[command(flatten, next_help_heading = "Training")]
    fit: FitArguments,
    /// Games of the new net against the best
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..), help_heading = "Test")]
    test_games: u32,
    /// Nodes for each move of those
    #[arg(long, value_name = "N", default_value_t = 5000, value_parser = value_parser!(u64).range(1..), help_heading = "Test")]
    test_nodes: u64,
    /// Decides the openings and the shuffling
    #[arg(long, value_name = "N", default_value_t = 1, help_heading = None)]
    seed: u16,
}

impl Loop {
    pub fn run(self, out: &mut dyn Write) -> anyhow::Result<()> {
        let asked = self.from.as_deref().map(read_net).transpose()?;
        let mut training_loop =
            TrainingLoop::open(&self.folder, &asked.clone().unwrap_or_else(Net::embedded))?;
        let start = read_net(&training_loop.net_path(0))?;
        ensure!(
            asked.is_none_or(|net| net == start),
            "the loop in {} started from another net, {start}; choose another folder",
            self.folder.display()
        );
        for number in training_loop.generations().len() + 1..=self.generations.into() {
            writeln!(out, "Generation {number}")?;
            let seed = u32::from(self.seed) << 16 | number as u32;
            let (best, new) =
                (training_loop.net_path(training_loop.best()), training_loop.net_path(number));
            let positions =
                self.play.fill(&training_loop.games_path(number), read_net(&best)?, seed, out)?;
            if !new.exists() {
                let folders: Vec<_> =
                    (1..=number).map(|each| training_loop.games_path(each)).collect();
                train(&folders, self.fit.plan(Some(start.clone()), seed), &new, out)?;
            }
            let Some(pairs) = self.test([&new, &best], seed)? else { return Ok(()) };
            let (net, kept) = (read_net(&new)?.to_string(), pairs.score() > 0.5);
            let generation = Generation { positions, net, pairs: pairs.0, kept };
            writeln!(out, "{}\n", verdict(&generation))?;
            training_loop.add(generation)?;
        }
        for (generation, number) in training_loop.generations().iter().zip(1..) {
            writeln!(out, "{number}: {} positions. {}", generation.positions, verdict(generation))?;
        }
        Ok(writeln!(
            out,
            "The best net is {}",
            training_loop.net_path(training_loop.best()).display()
        )?)
    }

    /// The result for the first of `nets`, unless the match is interrupted.
    fn test(&self, nets: [&Path; 2], seed: u32) -> anyhow::Result<Option<Pairs>> {
        let side = |net: &Path| {
            let path = net.to_str().with_context(|| format!("{} is not Unicode", net.display()))?;
            let entry = Entry::new(Ordering::default().name(), patience_for(self.test_nodes));
            anyhow::Ok(Side::new(Entry { options: vec![Setting::new("EvalFile", path)], ..entry })?)
        };
        let contest = Match {
            sides: [side(nets[0])?, side(nets[1])?],
            rules: Rules {
                limit: Limit::Nodes { budget: self.test_nodes, margin: None },
                resign: RESIGN.parse().ok(),
                draw: DRAW.parse().ok(),
                draw_after: DRAW_AFTER,
            },
            openings: Openings::built_in(seed.into())?,
            pairs: pairs_in(self.test_games),
            sprt: None,
            concurrency: default_jobs(1),
        };
        let (interruption, bar) = (Deferral::begin(), progress_bar(2 * contest.pairs));
        let standings = contest.play(Earlier::default(), &interruption, |_, _| {
            bar.inc(1);
            ControlFlow::Continue(())
        })?;
        Ok((!interruption.is_interrupted()).then_some(standings.pairs))
    }
}

fn verdict(Generation { net, pairs, kept, .. }: &Generation) -> String {
    let (elo, games) = (Pairs(*pairs).elo(), 2 * Pairs(*pairs).count());
    format!(
        "Net {net} scored {:+.0} Elo [{:+.0}, {:+.0}] in {games} games against the best before it, and is {}.",
        elo.estimate,
        elo.low,
        elo.high,
        if *kept { "kept" } else { "not kept" }
    )
}
