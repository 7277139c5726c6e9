//! Which half of a corpus a position belongs to.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Split {
    /// Open to tuning.
    Dev,
    /// For verdicts only.
    HeldOut,
}

impl Split {
    pub const ALL: [Self; 2] = [Self::Dev, Self::HeldOut];

    /// The split of a game's or a record's id: held out if its SHA-256 starts with an odd byte.
    /// Frozen corpora depend on this never changing.
    pub fn of(id: &str) -> Self {
        Self::ALL[usize::from(Sha256::digest(id)[0] % 2)]
    }

    pub const fn name(self) -> &'static str {
        match self {
            Self::Dev => "dev",
            Self::HeldOut => "held-out",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_split_of_an_id_is_frozen_and_even() {
        // The digests start with 0xba and 0xe3.
        assert_eq!([Split::of("abc"), Split::of("")], [Split::Dev, Split::HeldOut]);
        let held_out = (0..1000).filter(|id| Split::of(&id.to_string()) == Split::HeldOut).count();
        assert!((450..550).contains(&held_out), "{held_out}");
    }
}
