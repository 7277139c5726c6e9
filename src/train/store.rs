//! A folder of self-play data: a recipe, and a file for each batch of games. A batch is written
//! whole or not at all, so an interrupted run need only make the ones that are missing.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::sample::{self, Sample};
use super::{TrainError, self_play};
use crate::eval::Net;
use crate::files::{Output, Replaces, write_whole};
use crate::ordering::Ordering;
use crate::search::{Engine, Limits, Settings};

const RECIPE: &str = "recipe.json";
const EXTENSION: &str = "bin";
const HASH_MB: usize = 1;
/// An iteration is abandoned at this many times the nodes of a move.
const NODE_OVERRUN: u64 = 4;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recipe {
    pub version: u32,
    pub seed: u32,
    /// No iteration starts after this many.
    pub nodes: u64,
    /// In each file.
    pub games: u32,
    /// The name of the net that plays. Version 1 has none.
    pub net: Option<String>,
}

impl Recipe {
    pub const VERSION: u32 = 2;
}

pub struct Store<'a>(pub &'a Path);

fn at(path: &Path) -> impl Fn(io::Error) -> TrainError {
    |cause| TrainError::File(path.into(), cause)
}

impl Store<'_> {
    /// Makes those of the first `batches` files that are not there yet, and tells `on_batch` of each.
    pub fn fill(
        &self,
        recipe: &Recipe,
        net: &Arc<Net>,
        batches: u32,
        on_batch: impl Fn() + Sync,
    ) -> Result<(), TrainError> {
        self.adopt(recipe)?;
        // The claim is never used. It keeps a second run out of the folder.
        let _claim = Output::claim(&self.0.join(RECIPE), Replaces::Anything).map_err(at(self.0))?;
        // In order, so that an interrupted run leaves no gaps to speak of.
        (0..batches).par_bridge().try_for_each(|batch| {
            let path = self.0.join(format!("{batch:06}.{EXTENSION}"));
            if !path.exists() {
                let bytes = play_batch(recipe, net, batch)?;
                write_whole(&path, |file| file.write_all(&bytes)).map_err(at(&path))?;
            }
            on_batch();
            Ok(())
        })
    }

    fn adopt(&self, recipe: &Recipe) -> Result<(), TrainError> {
        let path = self.0.join(RECIPE);
        if !path.exists() {
            std::fs::create_dir_all(self.0).map_err(at(self.0))?;
            let write = |file: &mut dyn io::Write| Ok(serde_json::to_writer(file, recipe)?);
            return write_whole(&path, write).map_err(at(&path));
        }
        let text = std::fs::read_to_string(&path).map_err(at(&path))?;
        let is_same = serde_json::from_str(&text).is_ok_and(|found: Recipe| found == *recipe);
        if is_same { Ok(()) } else { Err(TrainError::Foreign(path, text.trim().into())) }
    }

    /// What `keep` makes of every position, in the order of the games.
    pub(super) fn read<T: Send>(
        &self,
        keep: impl Fn(Sample) -> T + Sync,
    ) -> Result<Vec<T>, TrainError> {
        let mut kept = Vec::new();
        for path in self.batches()? {
            let bytes = std::fs::read(&path).map_err(at(&path))?;
            let read = |(index, bytes)| {
                let damaged = |cause| TrainError::Damaged(path.clone(), index + 1, cause);
                Sample::from_bytes(bytes).map(&keep).map_err(damaged)
            };
            let batch: Vec<_> = bytes.par_chunks(sample::BYTES).enumerate().map(read).collect();
            kept.extend(batch.into_iter().collect::<Result<Vec<_>, _>>()?);
        }
        Ok(kept)
    }

    pub fn count_positions(&self) -> Result<u64, TrainError> {
        let count =
            |path: &PathBuf| Ok(path.metadata().map_err(at(path))?.len() / sample::BYTES as u64);
        self.batches()?.iter().map(count).sum()
    }

    fn batches(&self) -> Result<Vec<PathBuf>, TrainError> {
        let list =
            || self.0.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>();
        let mut paths = list().map_err(at(self.0))?;
        paths.retain(|path| path.extension().is_some_and(|extension| extension == EXTENSION));
        paths.sort();
        Ok(paths)
    }
}

fn play_batch(recipe: &Recipe, net: &Arc<Net>, batch: u32) -> Result<Vec<u8>, TrainError> {
    // With so few nodes a move, the default ordering would spend most of its time on the root's key.
    let (ordering, net) = (Ordering::STANDARD, net.clone());
    let mut engine =
        Engine::new(Settings { hash_mb: HASH_MB, ordering, net, ..Settings::default() })?;
    let most = Limits::nodes(recipe.nodes.saturating_mul(NODE_OVERRUN));
    let limits = Limits { soft_nodes: Some(recipe.nodes), ..most };
    let mut seeds = fastrand::Rng::with_seed(u64::from(recipe.seed) << 32 | u64::from(batch));
    let games =
        (0..recipe.games).flat_map(|_| self_play::play(&mut engine, &limits, seeds.u64(..)));
    Ok(games.flat_map(|sample| sample.to_bytes()).collect())
}
