//! The files that a match adds to as it goes, so that whatever stops it, they hold whole entries.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use crate::files::append_whole;
use crate::formats::pgn::Record;
use crate::lab::matches::Standings;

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
}

impl ArchiveArguments {
    /// Refuses to lose a file's contents unasked, or to use one file for two things.
    pub fn check(&self, openings: Option<&Path>) -> anyhow::Result<()> {
        let resolve = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
        let mut in_use = vec![openings.and_then(resolve)];
        for path in self.pgn.iter().chain(&self.save_openings) {
            let name = path.display();
            ensure!(!in_use.contains(&resolve(path)), "{name} is named for two purposes");
            in_use.push(resolve(path));
            let has_contents = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
            ensure!(self.overwrite || !has_contents, "{name} exists; --overwrite replaces it");
        }
        Ok(())
    }

    pub fn create(&self) -> anyhow::Result<Archive<'_>> {
        let [games, openings] =
            [&self.pgn, &self.save_openings].map(|path| path.as_deref().map(Output::create));
        Ok(Archive { games: games.transpose()?, openings: openings.transpose()?, openings_kept: 0 })
    }
}

pub struct Archive<'a> {
    games: Option<Output<'a>>,
    openings: Option<Output<'a>>,
    openings_kept: usize,
}

impl Archive<'_> {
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

struct Output<'a> {
    path: &'a Path,
    file: File,
}

impl<'a> Output<'a> {
    fn create(path: &'a Path) -> anyhow::Result<Self> {
        let file =
            File::create(path).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self { path, file })
    }

    /// The cause becomes text, or a closed pipe here would pass for the reader of stdout leaving.
    fn add(&self, entry: &str) -> anyhow::Result<()> {
        append_whole(&self.file, entry)
            .map_err(|cause| anyhow::anyhow!("cannot write {}: {cause}", self.path.display()))
    }
}
