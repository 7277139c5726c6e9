//! The trainer's state after its last whole epoch, so that an interrupted run goes on to the same net.
//!
//! A file is a line that names the run, then the epochs done and the parameters, each in four
//! little-endian bytes.

use std::io::ErrorKind;
use std::path::Path;

use sha2::{Digest, Sha256};

use super::parameters::Parameters;
use super::stream::Stream;
use super::{DEFAULT_LEARNING_RATE, Plan};
use crate::files::write_whole;
use crate::train::TrainError;

const NAME: &str = "tension-checkpoint 1";

pub struct Checkpoint<'a> {
    path: &'a Path,
    header: String,
}

impl<'a> Checkpoint<'a> {
    pub fn new(path: &'a Path, plan: &Plan, training: &Stream) -> Result<Self, TrainError> {
        // The shape shows in the file's length.
        let Plan { epochs, seed, shape: _, sees_field, hindsight, learning_rate, start } = plan;
        let mut digest = Sha256::new();
        for labels in training.windows(*hindsight, |_, label| label.to_le_bytes()) {
            digest.update(labels?.as_flattened());
        }
        if start.is_some() || learning_rate.total_cmp(&DEFAULT_LEARNING_RATE).is_ne() {
            digest.update(format!("{learning_rate} {start:?}"));
        }
        let header = format!(
            "{NAME} Plan {{ epochs: {epochs}, seed: {seed}, sees_field: {sees_field}, \
             hindsight: {hindsight} }} {:x?}\n",
            &digest.finalize()[..8]
        );
        Ok(Self { path, header })
    }

    pub fn save(&self, epochs_done: u32, parameters: &Parameters) -> Result<(), TrainError> {
        write_whole(self.path, |file| {
            file.write_all(self.header.as_bytes())?;
            file.write_all(&epochs_done.to_le_bytes())?;
            parameters.state().iter().try_for_each(|number| file.write_all(&number.to_le_bytes()))
        })
        .map_err(|cause| TrainError::File(self.path.into(), cause))
    }

    /// The epochs done, which is none if there is no file.
    pub fn restore(&self, parameters: &mut Parameters) -> Result<u32, TrainError> {
        let bytes = match std::fs::read(self.path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(0),
            read => read.map_err(|cause| TrainError::File(self.path.into(), cause))?,
        };
        match bytes.strip_prefix(self.header.as_bytes()).map(<[u8]>::as_chunks) {
            Some(([epochs_done, state @ ..], [])) if state.len() == parameters.state().len() => {
                let state: Vec<_> = state.iter().copied().map(f32::from_le_bytes).collect();
                parameters.set_state(&state);
                Ok(u32::from_le_bytes(*epochs_done))
            }
            _ => Err(TrainError::ForeignCheckpoint(self.path.into())),
        }
    }
}
