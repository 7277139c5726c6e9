//! Which half of a corpus a position belongs to.

use std::fmt;
use std::str::FromStr;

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

    /// The split of a game's id: held out if its SHA-256 starts with an odd byte.
    /// Frozen corpora depend on this never changing.
    pub fn of(id: &str) -> Self {
        Self::ALL[usize::from(Sha256::digest(id)[0] % 2)]
    }

    /// The split of a record that is not from one of our games. It is salted, since a suite that was
    /// itself cut by a plain hash of its ids would fall on one side.
    pub fn of_record(id: &str) -> Self {
        Self::of(&format!("record {id}"))
    }

    pub const fn name(self) -> &'static str {
        match self {
            Self::Dev => "dev",
            Self::HeldOut => "held-out",
        }
    }
}

impl FromStr for Split {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let found = Self::ALL.into_iter().find(|split| split.name().eq_ignore_ascii_case(name));
        found.ok_or("the splits are dev and held-out")
    }
}

impl fmt::Display for Split {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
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
