//! `tension match`.

mod archive;
mod summary;

use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context;
use clap::value_parser;

use self::archive::ArchiveArguments;
use super::progress::progress_bar;
use crate::chess::Variant;
use crate::interrupt::Deferral;
use crate::lab::matches::{
    self, Entry, Limit, Openings, Rules, Setting, Side, Sprt, Threshold, TimeControl, parse_seconds,
};
use crate::lab::solve::batch::default_jobs;

const EXAMPLES: &str = "Examples:
  tension match tension standard --nodes 10000 --games 200 --pgn games.pgn
  tension match c5-hash standard --nodes 10000 --count-probes --option Selective=false
  tension match tension stockfish --tc 8+0.08 --option-b \"Skill Level=10\" --sprt 0,20";

const DEFAULT_GAMES: u32 = 100;
const DEFAULT_SPRT_GAMES: u32 = 20_000;
/// Unless told otherwise, a program has this long to answer,
const BASE_PATIENCE: Duration = Duration::from_secs(30);
/// and time enough for its node budget at this speed.
const SLOWEST_NODES_PER_SECOND: u64 = 20_000;

/// Play a match between two orderings or UCI engines, and estimate the Elo difference
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(group = clap::ArgGroup::new("limit").required(true).args(["nodes", "tc"]))]
pub struct Match {
    /// An ordering, or a UCI program with any arguments in one string. Results are for this side
    a: String,
    /// The opponent, likewise
    b: String,
    /// Nodes for each move
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Seconds for each side, and an increment, as in 8+0.08, 2:30+1 or 40/60
    #[arg(long, value_name = "[MOVES/]TIME[+INC]")]
    tc: Option<TimeControl>,
    /// Charge probes to the node budget, on each side that counts them
    #[arg(long, conflicts_with = "tc")]
    count_probes: bool,
    /// Games to play, in pairs [default: 100, or up to 20000 with --sprt]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    games: Option<u32>,
    /// Stop once A is shown to lead by ELO1 rather than ELO0, or the reverse [error rates: 0.05]
    #[arg(long, value_name = "ELO0,ELO1[,ALPHA,BETA]", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// Games to play at once [default: as many as the cores allow]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    concurrency: Option<u16>,
    #[command(flatten)]
    engines: EngineArguments,
    #[command(flatten)]
    book: OpeningArguments,
    #[command(flatten)]
    referee: RefereeArguments,
    #[command(flatten)]
    output: OutputArguments,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Engines")]
struct EngineArguments {
    /// Set a UCI option on both sides; orderings take them too. Repeat it for more
    #[arg(long, value_name = "NAME=VALUE")]
    option: Vec<Setting>,
    /// Set an option on A alone
    #[arg(long, value_name = "NAME=VALUE")]
    option_a: Vec<Setting>,
    /// Set an option on B alone
    #[arg(long, value_name = "NAME=VALUE")]
    option_b: Vec<Setting>,
    /// What to call A in the results
    #[arg(long, value_name = "NAME")]
    name_a: Option<String>,
    /// What to call B
    #[arg(long, value_name = "NAME")]
    name_b: Option<String>,
    /// The folder in which A runs, if it is a program
    #[arg(long, value_name = "DIR")]
    dir_a: Option<PathBuf>,
    /// The folder in which B runs
    #[arg(long, value_name = "DIR")]
    dir_b: Option<PathBuf>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Openings")]
struct OpeningArguments {
    /// EPD or PGN, of chess or Chess960 [default: level openings of eight random plies]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Use only the first N plies of each PGN game
    #[arg(long, value_name = "N", requires = "openings")]
    opening_plies: Option<usize>,
    /// Choose other built-in openings, or shuffle those of the file
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Referee")]
struct RefereeArguments {
    /// End a game when both engines see one side CP centipawns behind for MOVES moves each
    #[arg(long, value_name = "CP,MOVES")]
    resign: Option<Threshold>,
    /// Call a draw when both engines' scores stay within CP of zero for MOVES moves each
    #[arg(long, value_name = "CP,MOVES")]
    draw: Option<Threshold>,
    /// Moves to play after the opening before --draw applies
    #[arg(long, value_name = "MOVES", default_value_t = 40, requires = "draw")]
    draw_after: u32,
    /// Forfeit an engine that goes this far over the node budget [default: only report it]
    #[arg(long, value_name = "PERCENT", conflicts_with = "tc")]
    node_margin: Option<u32>,
    /// Milliseconds by which an engine may overstep its clock
    #[arg(long, value_name = "MS", default_value_t = 0, conflicts_with = "nodes")]
    time_margin: u32,
    /// Seconds before a program counts as hung, off the clock [default: 30, and 1 per 20000 nodes]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    timeout: Option<Duration>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
struct OutputArguments {
    #[command(flatten)]
    files: ArchiveArguments,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Match {
    pub fn run(self, out: &mut dyn Write) -> anyhow::Result<()> {
        let mut archive = self.output.files.open(self.inputs())?;
        let pairs = self.pairs();
        let openings = self.book.load(pairs)?;
        let sides = Side::pair(self.entries(openings.variant))?;
        // Only one side thinks at a time.
        let threads = sides[0].threads.max(sides[1].threads).max(1);
        let concurrency = self.concurrency.map_or_else(|| default_jobs(threads), usize::from);
        let rules = self.rules();
        let book = openings.identity.clone();
        let contest = matches::Match { sides, rules, book, pairs, sprt: self.sprt, concurrency };

        let earlier = archive.start(&contest)?;
        let interruption = Deferral::begin();
        let (bar, mut kept) = (progress_bar(2 * pairs), Ok(()));
        let standings = contest.play(openings, earlier, &interruption, |game, standings| {
            bar.inc(1);
            bar.set_message(summary::progress(standings));
            kept = archive.keep(game, standings);
            if kept.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        drop(bar);

        summary::warn(&contest, &standings);
        let print = if self.output.json { summary::write_json } else { summary::write_text };
        let printed = if standings.games() > 0 { print(out, &contest, &standings) } else { Ok(()) };
        let printed = printed.and_then(|()| out.flush());
        if interruption.is_interrupted() {
            log::warn!("the match was interrupted after {} games", standings.games());
        }
        kept.context("the match stopped early")?;
        Ok(printed?)
    }

    /// Whatever may name a file that the match reads.
    fn inputs(&self) -> Vec<&Path> {
        let EngineArguments { option, option_a, option_b, .. } = &self.engines;
        let values = [option, option_a, option_b].into_iter().flatten().map(|it| &it.value);
        let names = values.chain([&self.a, &self.b]).map(Path::new);
        names.chain(self.book.openings.as_deref()).collect()
    }

    fn pairs(&self) -> u64 {
        let default = if self.sprt.is_some() { DEFAULT_SPRT_GAMES } else { DEFAULT_GAMES };
        let games = u64::from(self.games.unwrap_or(default));
        if games % 2 == 1 {
            log::warn!("games are played in pairs, so there will be {}", games + 1);
        }
        games.div_ceil(2)
    }

    fn entries(&self, variant: Variant) -> [Entry; 2] {
        let search_seconds = self.nodes.unwrap_or(0) / SLOWEST_NODES_PER_SECOND;
        let default_patience = BASE_PATIENCE + Duration::from_secs(search_seconds);
        let EngineArguments { option, option_a, option_b, name_a, name_b, dir_a, dir_b } =
            &self.engines;
        [(&self.a, name_a, dir_a, option_a), (&self.b, name_b, dir_b, option_b)].map(
            |(engine, name, folder, own)| Entry {
                engine: engine.clone(),
                name: name.clone(),
                folder: folder.clone(),
                options: option.iter().chain(own).cloned().collect(),
                count_probes: self.count_probes,
                variant,
                patience: self.referee.timeout.unwrap_or(default_patience),
            },
        )
    }

    fn rules(&self) -> Rules {
        let RefereeArguments { resign, draw, draw_after, node_margin, time_margin, .. } =
            self.referee;
        let limit = match self.tc {
            Some(control) => {
                Limit::Time { control, margin: Duration::from_millis(time_margin.into()) }
            }
            None => Limit::Nodes { budget: self.nodes.unwrap_or_default(), margin: node_margin },
        };
        Rules { limit, resign, draw, draw_after }
    }
}

impl OpeningArguments {
    fn load(&self, pairs: u64) -> anyhow::Result<Openings> {
        let Some(path) = &self.openings else {
            return Openings::built_in(self.seed.unwrap_or(0))
                .context("the engine that judges the openings");
        };
        let openings = Openings::read(path, self.opening_plies, self.seed)?;
        if let Some(distinct) = openings.distinct.filter(|&distinct| (distinct as u64) < pairs) {
            log::warn!("the openings will come round again after {} games", 2 * distinct);
        }
        Ok(openings)
    }
}
