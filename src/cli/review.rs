//! `tension review`.

use std::cell::Cell;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, anyhow, ensure};
use clap::value_parser;
use serde_json::{Value, json};

use super::arguments::thread_parser;
use super::progress::spinner;
use crate::batch::default_jobs;
use crate::chess::{Color, Position};
use crate::files::open_or_stdin;
use crate::formats::pgn::{GameError, Games, RawGame, Tree};
use crate::review::{self, Verdict};
use crate::work::Control;

/// Annotate games: where each side went wrong, and why
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tension review games.pgn > reviewed.pgn")]
pub struct Review {
    /// Files of PGN; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The search of each position
    #[arg(long, value_name = "N", default_value_t = review::NODES, value_parser = value_parser!(u64).range(100..))]
    nodes: u64,
    /// Positions to search at once [default: the cores]
    #[arg(long, value_name = "J", alias = "threads", value_parser = thread_parser())]
    jobs: Option<usize>,
    /// Print one line of JSON for each game, in place of PGN
    #[arg(long)]
    json: bool,
}

impl Review {
    pub fn run(self, out: &mut dyn Write) -> anyhow::Result<()> {
        let open = |path: &PathBuf| {
            let (name, contents) = open_or_stdin(path);
            let games = contents.map(Games::new);
            Ok((games.with_context(|| format!("cannot read {name}"))?, name))
        };
        // A missing file is named before any work, and yet only one at a time is open.
        for path in self.files.iter().filter(|path| path.as_os_str() != "-" && !path.exists()) {
            open(path)?;
        }
        let (bar, refused) = (&spinner(), &Cell::new(0));
        let games = self.files.iter().map(open).flat_map(|file: anyhow::Result<_>| {
            let games: Box<dyn Iterator<Item = anyhow::Result<Tree>>> = match file {
                Ok((games, name)) => Box::new(usable(games, name, refused)),
                Err(failure) => Box::new([Err(failure)].into_iter()),
            };
            games
        });
        let engines = review::engines(self.jobs.unwrap_or_else(|| default_jobs(1)), self.nodes)?;
        let mut finished = 0;
        review::review(games, engines, self.nodes, &Control::default(), |review| {
            let (done, plies) = (review.verdicts.len(), review.plies());
            bar.set_message(format!("game {}, ply {done} of {plies}", finished + 1));
            if review.is_finished() {
                finished += 1;
                let text =
                    if self.json { format!("{}\n", json(review)) } else { review.tree.to_string() };
                bar.suspend(|| out.write_all(text.as_bytes()).and_then(|()| out.flush()))?;
            }
            Ok(())
        })?;
        let (refused, all) = (refused.get(), refused.get() + finished);
        ensure!(refused == 0, "{refused} of {all} games could not be read, and are left out");
        Ok(())
    }
}

/// Warns of each game that cannot be read, and counts it in `refused`.
fn usable<'a>(
    games: Games<'a>,
    name: String,
    refused: &'a Cell<u64>,
) -> impl Iterator<Item = anyhow::Result<Tree>> + 'a {
    let mut games = games.peekable();
    let is_empty = games.peek().is_none().then(|| Err(anyhow!("{name} has no game")));
    let read = move |raw: std::io::Result<RawGame>| {
        let raw = raw.with_context(|| format!("cannot read {name}"))?;
        let place = |fault: &GameError| format!("{name}:{}: {fault}", fault.line);
        let Ok((tree, faults)) = raw.tree().inspect_err(|it| log::warn!("{}", place(it))) else {
            refused.set(refused.get() + 1);
            return Ok(None);
        };
        for fault in &faults {
            log::warn!("{}; the rest of that variation is kept as a comment", place(fault));
        }
        if tree.has_null_move() {
            log::warn!("{name}:{}: the review stops at the game's null move", raw.line);
        }
        Ok(Some(tree))
    };
    games.map(read).filter_map(Result::transpose).chain(is_empty)
}

fn json(review: &review::Review) -> Value {
    let describe = |verdict: &Verdict| {
        let Verdict { position, mv, score, loss, grade, better, reasons } = verdict;
        let score = match score.mate_moves() {
            Some(moves) => json!({ "mate": moves }),
            None => json!({ "centipawns": score.centipawns() }),
        };
        let (mv, better) = (position.uci(*mv), position.spell(better, Position::uci));
        json!({ "move": mv, "score": score, "loss": loss, "grade": grade, "better": better, "reasons": reasons })
    };
    let [white, black] = Color::ALL.map(|color| review.accuracy(color));
    json!({
        "tags": review.tree.tags.iter().collect::<Value>(),
        "fen": review.tree.start().to_string(),
        "accuracy": { "white": white, "black": black },
        "moves": review.verdicts.iter().map(describe).collect::<Value>(),
    })
}
