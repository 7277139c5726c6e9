//! The folder of a training loop, and its record of the generations so far.
//!
//! It holds `loop.json`, the net that the loop started from as `0.net`, and for each generation a
//! folder of games and a net, named by its number. `best.net` is a copy of the last net that won.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{TrainError, at};
use crate::eval::Net;
use crate::files::{Output, Replaces, write_whole};

const PROGRESS: &str = "loop.json";
const BEST: &str = "best.net";
const VERSION: u32 = 1;
pub const NET_MARK: &str = "tension-net ";

#[derive(Serialize, Deserialize)]
struct Progress {
    version: u32,
    generations: Vec<Generation>,
}

/// A generation that has been played, trained and tested.
#[derive(Clone, Serialize, Deserialize)]
pub struct Generation {
    /// The quiet positions of its games.
    pub positions: usize,
    /// The name of its net.
    pub net: String,
    /// How many pairs of games gave that net 0, ½, 1, 1½ and 2 points against the best before it.
    pub pairs: [u64; 5],
    pub kept: bool,
}

pub struct TrainingLoop<'a> {
    folder: &'a Path,
    progress: Progress,
    /// It keeps a second run out of the folder.
    _lock: Output,
}

impl<'a> TrainingLoop<'a> {
    /// Takes up the loop in `folder`, or begins one from `start` if it has none.
    pub fn open(folder: &'a Path, start: &Net) -> Result<Self, TrainError> {
        std::fs::create_dir_all(folder).map_err(at(folder))?;
        let lock = Output::claim(&folder.join("loop"), Replaces::Anything).map_err(at(folder))?;
        let path = folder.join(PROGRESS);
        for (path, replaces) in
            [(&path, Replaces::Anything), (&folder.join(BEST), Replaces::Marked(NET_MARK))]
        {
            Output::claim(path, replaces).map_err(at(path))?;
        }
        let progress = match std::fs::read(&path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => None,
            bytes => Some(read_ledger(&path, &bytes.map_err(at(&path))?)?),
        };
        let is_new = progress.is_none();
        let progress = progress.unwrap_or(Progress { version: VERSION, generations: Vec::new() });
        let training_loop = Self { folder, progress, _lock: lock };
        if is_new {
            let first = training_loop.net_path(0);
            let is_foreign =
                |name: &PathBuf| name.exists() && Net::read(name).ok().as_ref() != Some(start);
            if let Some(taken) = [first.clone(), folder.join(BEST)].into_iter().find(is_foreign) {
                return Err(TrainError::File(taken, ErrorKind::AlreadyExists.into()));
            }
            write_whole(&first, |file| file.write_all(&start.to_bytes())).map_err(at(&first))?;
            training_loop.save()?;
        }
        Ok(training_loop)
    }

    pub fn generations(&self) -> &[Generation] {
        &self.progress.generations
    }

    pub fn games_path(&self, generation: usize) -> PathBuf {
        self.folder.join(generation.to_string())
    }

    pub fn net_path(&self, generation: usize) -> PathBuf {
        self.folder.join(format!("{generation}.net"))
    }

    /// The last generation whose net won, or 0.
    pub fn best(&self) -> usize {
        self.generations().iter().rposition(|it| it.kept).map_or(0, |place| place + 1)
    }

    pub fn add(&mut self, generation: Generation) -> Result<(), TrainError> {
        self.progress.generations.push(generation);
        self.save()
    }

    /// The progress comes last, so that a run which is cut off in between does the step again.
    fn save(&self) -> Result<(), TrainError> {
        let (best, copy) = (self.net_path(self.best()), self.folder.join(BEST));
        let bytes = std::fs::read(&best).map_err(at(&best))?;
        Output::claim(&copy, Replaces::Marked(NET_MARK))
            .and_then(|output| output.write(|file| file.write_all(&bytes)))
            .map_err(at(&copy))?;
        let path = self.folder.join(PROGRESS);
        write_whole(&path, |file| Ok(serde_json::to_writer(file, &self.progress)?))
            .map_err(at(&path))
    }
}

fn read_ledger(path: &Path, bytes: &[u8]) -> Result<Progress, TrainError> {
    let cause = match serde_json::from_slice::<Progress>(bytes) {
        Ok(progress) if progress.version == VERSION => return Ok(progress),
        Ok(Progress { version, .. }) => {
            format!("it is of version {version}, and this build reads version {VERSION}")
        }
        Err(cause) => format!("it is not the record of a training loop: {cause}"),
    };
    Err(TrainError::Damaged(path.into(), cause))
}
