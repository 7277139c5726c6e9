//! The players of a tournament, as the command line describes them.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use anyhow::ensure;

use crate::chess::Variant;
use crate::lab::matches::{Entry, Setting, Side};

#[derive(clap::Args)]
#[command(next_help_heading = "Players")]
pub struct PlayerArguments {
    /// Orderings, or UCI programs with any arguments in one string. They are numbered from 1
    #[arg(value_name = "PLAYER", num_args = 2.., required = true)]
    players: Vec<String>,
    /// The player whose rating is zero
    #[arg(long, value_name = "N", default_value_t = 1)]
    anchor: usize,
    /// Set a UCI option on every player; orderings take them too. Repeat it for more
    #[arg(long, value_name = "NAME=VALUE")]
    option: Vec<Setting>,
    /// Set an option on player N alone
    #[arg(long, value_name = "N:NAME=VALUE")]
    option_of: Vec<ForPlayer<Setting>>,
    /// What to call player N in the results
    #[arg(long, value_name = "N:NAME")]
    name_of: Vec<ForPlayer<String>>,
    /// The folder in which player N runs, if it is a program
    #[arg(long, value_name = "N:DIR")]
    dir_of: Vec<ForPlayer<PathBuf>>,
    /// Charge probes to the node budget, for each player that counts them
    #[arg(long, conflicts_with = "tc")]
    count_probes: bool,
}

/// `N:VALUE`.
#[derive(Clone)]
struct ForPlayer<T>(usize, T);

impl<T: FromStr<Err: ToString>> FromStr for ForPlayer<T> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = text.split_once(':').and_then(|(n, value)| Some((n.parse().ok()?, value)));
        let (number, value) =
            parts.ok_or("expected a player's number and a colon first, as in 2:")?;
        Ok(Self(number, value.parse().map_err(|error: T::Err| error.to_string())?))
    }
}

impl PlayerArguments {
    /// Checks that each player starts, and gives them different names.
    pub fn sides(&self, variant: Variant, patience: Duration) -> anyhow::Result<Vec<Side>> {
        let entry = |engine: &String| Entry {
            options: self.option.clone(),
            count_probes: self.count_probes,
            variant,
            ..Entry::new(engine, patience)
        };
        let mut entries: Vec<_> = self.players.iter().map(entry).collect();
        for ForPlayer(number, setting) in &self.option_of {
            entries[self.index("--option-of", *number)?].options.push(setting.clone());
        }
        for ForPlayer(number, name) in &self.name_of {
            entries[self.index("--name-of", *number)?].name = Some(name.clone());
        }
        for ForPlayer(number, folder) in &self.dir_of {
            entries[self.index("--dir-of", *number)?].folder = Some(folder.clone());
        }
        let mut sides = entries.into_iter().map(Side::new).collect::<Result<Vec<_>, _>>()?;
        Side::tell_apart(&mut sides);
        Ok(sides)
    }

    pub fn anchor(&self) -> anyhow::Result<usize> {
        self.index("--anchor", self.anchor)
    }

    /// Whatever may name a file that a player reads.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        let settings = self.option.iter().chain(self.option_of.iter().map(|it| &it.1));
        settings.map(|setting| &setting.value).chain(&self.players).map(Path::new)
    }

    fn index(&self, flag: &str, number: usize) -> anyhow::Result<usize> {
        let count = self.players.len();
        ensure!(
            (1..=count).contains(&number),
            "{flag} names player {number}, but they are 1 to {count}"
        );
        Ok(number - 1)
    }
}
