//! `tension genfens`, as OpenBench calls it to make training data.

use std::ffi::OsString;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, bail, ensure};

use crate::chess::{Position, Variant};
use crate::files;
use crate::formats::text::Lines;
use crate::self_play::starts::random_start;
use crate::self_play::{draw, random_opening};

/// Played from a book's position, with one more in half of the openings.
const PLIES_AFTER_BOOK: u32 = 4;

/// Print openings for training games, as OpenBench asks for them
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tension genfens 100 seed 7 book None")]
pub struct Genfens {
    /// How many
    count: u64,
    /// `seed N` and `book FILE`, where FILE is EPD or None [default: the starts of self-play]
    #[arg(value_name = "WORD")]
    words: Vec<String>,
}

/// OpenBench passes the whole command as one argument, and then `quit`.
pub fn split_command(arguments: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
    let mut arguments: Vec<_> = arguments.into_iter().collect();
    let command = arguments.get(1).and_then(|it| it.to_str()).map(String::from);
    if let Some(command) = command.filter(|it| it.starts_with("genfens ")) {
        arguments.splice(1.., command.split_whitespace().map(OsString::from));
    }
    arguments
}

impl Genfens {
    pub fn run(self, out: &mut dyn Write) -> anyhow::Result<()> {
        let (mut seed, mut book) = (0, Vec::new());
        for pair in self.words.chunks(2) {
            match (pair[0].as_str(), pair.get(1).map(String::as_str)) {
                ("seed", Some(text)) => {
                    seed =
                        text.parse().with_context(|| format!("the seed {text:?} is no number"))?;
                }
                ("book", Some("None")) => {}
                ("book", Some(path)) => book = read_book(path.as_ref())?,
                _ => bail!("expected `seed N` or `book FILE`, not {:?}", pair.join(" ")),
            }
        }
        let random = &mut fastrand::Rng::with_seed(seed);
        for _ in 0..self.count {
            let start = draw(&book, random).map(|start| vary(start, random));
            let start = start.unwrap_or_else(|| random_start(Variant::Standard, random));
            writeln!(out, "info string genfens {start}")?;
        }
        Ok(())
    }
}

/// A few random moves on from `start`, unless they end the game.
fn vary(start: &Position, random: &mut fastrand::Rng) -> Position {
    let plies = PLIES_AFTER_BOOK + random.u32(..2);
    let game = random_opening(start.clone(), plies as usize, random);
    if game.outcome().is_none() { game.position() } else { start }.clone()
}

fn read_book(path: &Path) -> anyhow::Result<Vec<Position>> {
    let (name, mut book) = (path.display(), Vec::new());
    for line in Lines::new(files::open(path).with_context(|| name.to_string())?) {
        let line = line.with_context(|| name.to_string())?;
        let record = line.text.split([';', '#']).next().unwrap_or_default();
        let fields: Vec<_> = record.split_whitespace().take(4).collect();
        if !fields.is_empty() {
            book.push(fields.join(" ").parse().with_context(|| format!("{name}:{}", line.number))?);
        }
    }
    ensure!(!book.is_empty(), "{name} has no positions");
    Ok(book)
}
