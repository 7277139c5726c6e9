//! The corpus: positions mined from games, sorted into categories by rule, proved exactly, split and
//! frozen.
//!
//! # Admission
//!
//! All values come from exact search, so they do not depend on an ordering. A game gives at most one
//! position, and a hash of its moves decides the split. The position has one or two best moves.
//! Unless it is a mate:
//!
//! - a one-ply search puts it within three pawns of level, and does not already find the answer;
//! - its proof depth is the smallest, from three plies, at which the best moves are those of the
//!   deepest search;
//! - at that depth every other move is at least two pawns worse, or one in a zugzwang or an overload.
//!
//! Most positions are first screened for a gain at an even depth, so answers that first show at 5 or 7
//! plies are rarer in the corpus than in games. The built-in corpus came from games played without the
//! net, so mining again gives other positions.
//!
//! # Categories
//!
//! A position belongs to the first category whose rule holds for all its best moves. A move *gains* if
//! the deepest search gives at least that margin more than a one-ply search. It is *calm* if it neither
//! captures, promotes, checks nor answers a check. A *piece* is a knight, bishop, rook or queen.
//!
//! - `mate`: it forces mate in 2 to 5 moves, and no move mates sooner.
//! - `zugzwang`: it is calm and gains, with at most two pieces on the board, and the opponent would do
//!   better to pass than to reply.
//! - `promotion`: it gains by promoting or by moving a pawn that is then passed, while the opponent has
//!   a passed pawn too.
//! - `overload`: it gains by a capture or check, and a piece that takes back leaves another hanging.
//! - `discovery`: it gains by opening a friendly slider's line onto the king, or onto a piece that is
//!   worth more or is undefended.
//! - `pin`: it gains by attacking a piece that alone screens something worth more than both it and the
//!   pinning piece.
//! - `sacrifice`: it gains, though static exchange says that it loses two pawns or more.
//! - `hot-decoy`: it lands away from the squares of greatest tension, while a tension-breaking entry on
//!   one of them fails.
//! - `quiet-defence`: it is calm and gains nothing, and the opponent threatens to win two pawns or more
//!   within three plies.
//!
//! # Format
//!
//! The files are EPD, under the line `# tension corpus, version 1`. `bm` has every best move, `dm` the
//! moves to mate or else `acd` the proof depth, and `id` the game's hash and the ply. `c0` is the
//! category, `c2` the split and `c3` the game's hash.

mod category;
mod draft;
mod finder;
mod miner;
mod provers;
mod quota;
mod referee;
mod store;
#[cfg(test)]
mod tests;
mod weak_games;

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

pub use miner::{Miner, Source};
use provers::Provers;
pub use store::Folder;

use super::matches::Fault;
use super::split::Split;
use crate::formats::input::{self, ReadError};
use crate::formats::pgn::{GameError, RawGame};
use crate::formats::suite::Record;
use crate::search::SetupError;
use crate::search::exact::{Answer, Goal};

/// The project's own corpus: each split's file name and text.
pub const SHIPPED: [(&str, &str); 2] = [
    ("dev.epd", include_str!("../../../positions/dev.epd")),
    ("held-out.epd", include_str!("../../../positions/held-out.epd")),
];

#[derive(Debug, thiserror::Error)]
pub enum CorpusError {
    #[error("{}: {}", .0.display(), .1)]
    File(PathBuf, io::Error),
    #[error(transparent)]
    Games(#[from] ReadError),
    #[error("{} exists, and a corpus is never overwritten; choose another folder", .0.display())]
    Frozen(PathBuf),
    #[error("{} is damaged, has been edited, or is from other games or settings; move it to start again", .0.display())]
    ForeignDraft(PathBuf),
    #[error("the referee {0}")]
    Referee(#[from] Fault),
    #[error(transparent)]
    Setup(#[from] SetupError),
}

/// The games of a PGN file. One that cannot be replayed is logged and passed over.
pub fn pgn_games(
    path: &Path,
) -> Result<impl Iterator<Item = Result<Source, CorpusError>>, CorpusError> {
    let replay = |raw: RawGame| {
        let warn = |error: &GameError| log::warn!("{}:{}: {error}", raw.file, error.line);
        raw.replay().inspect_err(warn).ok().map(|record| Source::Played(Box::new(record.game)))
    };
    let games = input::games(path)?;
    Ok(games.filter_map(move |raw| raw.map(replay).map_err(Into::into).transpose()))
}

/// The records whose answers exact search proves, each with its proof depth and its split.
pub fn adopt(records: Vec<Record>, on_record: impl Fn() + Sync) -> Vec<Record> {
    let prove =
        |provers: &mut Provers, record| Some(proved(provers, record)).inspect(|_| on_record())?;
    records.into_par_iter().map_init(Provers::default, prove).flatten().collect()
}

fn proved(provers: &mut Provers, mut record: Record) -> Option<Record> {
    if let Some(moves) = record.dm {
        // A mate in one is less than the three plies that a corpus asks for.
        let goal = Goal::Mate(Some(moves).filter(|&moves| moves >= 2)?);
        provers.prove(&record.position, goal).filter(|&(answer, _)| answer == Answer::Mate)?;
    } else if record.mated_in.is_some() {
        // A corpus asks for a move that makes a difference.
        return None;
    } else {
        record.acd = Some(provers.proof_depth(&record.position, |mv| record.accepts(mv))?);
    }
    record.comments[Record::SPLIT] = Some(Split::of_record(&record.id).to_string());
    Some(record)
}

/// How many records each category has in each split.
pub fn census(records: &[Record]) -> BTreeMap<&str, [usize; 2]> {
    let mut census = BTreeMap::<_, [usize; 2]>::new();
    for record in records {
        let category = record.comments[Record::CATEGORY].as_deref().unwrap_or("uncategorised");
        let is_held_out = store::split_of(record) == Some(Split::HeldOut);
        census.entry(category).or_default()[is_held_out as usize] += 1;
    }
    census
}
