//! The files that a match adds to as it goes, so that whatever stops it, they hold whole entries.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};

use crate::files::{Journal, Replaces, check_distinct};
use crate::formats::pgn::Record;
use crate::lab::matches::{Earlier, Match, Standings};

#[derive(clap::Args)]
pub struct ArchiveArguments {
    /// Write each game to this file as it ends
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    /// Write the openings that were played as EPD, for other match runners
    #[arg(long, value_name = "FILE")]
    save_openings: Option<PathBuf>,
    /// Replace those files if they exist
    #[arg(long)]
    overwrite: bool,
    /// Go on from the games in the PGN file. Only --games and --concurrency may differ
    #[arg(long, requires = "pgn", conflicts_with = "overwrite")]
    resume: bool,
}

impl ArchiveArguments {
    /// Claims the files, and changes neither.
    pub fn open<'a>(&'a self, mut in_use: Vec<&'a Path>) -> anyhow::Result<Archive<'a>> {
        let is_allowed = self.overwrite || self.resume;
        let replaces = if is_allowed { Replaces::Anything } else { Replaces::Nothing };
        let mut open = |path: &'a PathBuf| {
            let journal =
                check_distinct(path, &in_use).and_then(|()| Journal::open(path, replaces));
            in_use.push(path);
            journal.map(|journal| Kept { path, journal }).map_err(|cause| match cause.kind() {
                ErrorKind::AlreadyExists => anyhow!(
                    "{} exists; --overwrite replaces it, and --resume goes on with its match",
                    path.display()
                ),
                _ => failure(path, &cause),
            })
        };
        let games = self.pgn.as_ref().map(&mut open).transpose()?;
        let openings = self.save_openings.as_ref().map(&mut open).transpose()?;
        Ok(Archive { games, openings, resume: self.resume, openings_kept: 0 })
    }
}

pub struct Archive<'a> {
    games: Option<Kept<'a>>,
    openings: Option<Kept<'a>>,
    resume: bool,
    openings_kept: usize,
}

impl Archive<'_> {
    /// Empties the files, or takes them up where `contest` left them.
    pub fn start(&mut self, contest: &Match) -> anyhow::Result<Earlier> {
        let [pgn, epd] = [&mut self.games, &mut self.openings].map(|file| match file {
            Some(Kept { path, journal }) if self.resume => {
                journal.contents().map_err(|it| failure(path, &it))
            }
            _ => Ok(Vec::new()),
        });
        let (pgn, epd) = (pgn?, epd?);
        let refusal = |file: &Option<Kept>| {
            format!("cannot resume {}", file.as_ref().map_or(Path::new(""), |it| it.path).display())
        };
        let earlier = contest.read_earlier(&pgn).with_context(|| refusal(&self.games))?;
        // The openings are written again from the games.
        let openings = earlier.openings();
        let is_ours = String::from_utf8_lossy(&epd).lines().all(|line| openings.contains(line));
        ensure!(
            is_ours,
            "{}: it has lines that are not this match's openings",
            refusal(&self.openings)
        );
        for (file, length) in [(&mut self.games, earlier.length), (&mut self.openings, 0)] {
            if let Some(Kept { path, journal }) = file {
                journal.keep(length).map_err(|cause| failure(path, &cause))?;
            }
        }
        if let Some(file) = &self.games
            && earlier.count() > 0
            && !pgn[..earlier.length].ends_with(b"\n\n")
        {
            file.add("\n\n")?;
        }
        Ok(earlier)
    }

    /// Adds the game, and the openings of the pairs that have been counted since the last.
    pub fn keep(&mut self, game: Option<Record>, standings: &Standings) -> anyhow::Result<()> {
        if let Some((file, game)) = self.games.as_ref().zip(game) {
            file.add(&game.to_string())?;
        }
        let Some(file) = &self.openings else { return Ok(()) };
        let first = std::mem::replace(&mut self.openings_kept, standings.openings.len());
        standings.openings[first..].iter().try_for_each(|start| file.add(&(start.epd() + "\n")))
    }
}

struct Kept<'a> {
    path: &'a Path,
    journal: Journal,
}

impl Kept<'_> {
    fn add(&self, entry: &str) -> anyhow::Result<()> {
        self.journal.append(entry).map_err(|cause| failure(self.path, &cause))
    }
}

/// The cause becomes text, or a closed pipe here would pass for the reader of stdout leaving.
fn failure(path: &Path, cause: &io::Error) -> anyhow::Error {
    anyhow!("cannot write {}: {cause}", path.display())
}
