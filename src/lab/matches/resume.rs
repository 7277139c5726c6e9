//! Reading the games of an interrupted match back from its PGN.

use std::collections::HashSet;
use std::time::Duration;

use sha2::{Digest, Sha256};

use super::player::{Fault, Reply, SearchInfo};
use super::referee::{Ending, Played};
use super::transcript::{BOOK, EVENT, FORFEIT, SETTINGS};
use super::{Finished, Match};
use crate::chess::{Color, Move};
use crate::formats::pgn::{Games, Record};

/// The games that an earlier run of a match finished.
#[derive(Default)]
pub struct Earlier {
    pub(super) games: Vec<Finished>,
}

#[derive(Debug, thiserror::Error)]
pub enum ResumeError {
    #[error(transparent)]
    Unreadable(#[from] std::io::Error),
    #[error(
        "the game at line {0} is not from a match with these sides, options, limit, openings and rules"
    )]
    OtherSettings(u64),
    #[error("the game at line {0} is damaged")]
    Damaged(u64),
}

impl Earlier {
    /// The EPD of each position in which the engines took over.
    pub fn openings(&self) -> HashSet<String> {
        self.games.iter().map(|finished| finished.played.opening().epd()).collect()
    }
}

impl Match {
    /// A digest of all that decides the games and when they stop, except for their number.
    pub(super) fn settings(&self) -> String {
        let sides = self.sides.each_ref().map(|side| (&side.name, &side.engine, &side.options));
        let settings =
            format!("{sides:?} {:?} {:?} {}", self.rules, self.sprt, self.openings.identity);
        hex::encode(&Sha256::digest(settings)[..8])
    }
}

/// The games of each of `contests`, and the bytes that they take. Any more are of a game whose writing
/// was cut off.
pub fn read_earlier(contests: &[Match], pgn: &[u8]) -> Result<(Vec<Earlier>, usize), ResumeError> {
    let settings: Vec<_> = contests.iter().map(Match::settings).collect();
    let mut earlier: Vec<_> = contests.iter().map(|_| Earlier::default()).collect();
    let whole = &pgn[..whole_length(pgn)];
    for raw in Games::new(whole) {
        let raw = raw?;
        let contest = settings.iter().position(|it| raw.tags.get(SETTINGS) == Some(it));
        let games = &mut earlier[contest.ok_or(ResumeError::OtherSettings(raw.line))?].games;
        games.push(raw.replay().ok().and_then(finished).ok_or(ResumeError::Damaged(raw.line))?);
    }
    if earlier.iter().all(|it| it.games.is_empty()) && !whole.trim_ascii().is_empty() {
        return Err(ResumeError::OtherSettings(1));
    }
    Ok((earlier, whole.len()))
}

/// Leaves out a last game of ours that does not end in a result.
fn whole_length(pgn: &[u8]) -> usize {
    let last_word = pgn.trim_ascii_end().rsplit(u8::is_ascii_whitespace).next();
    if matches!(last_word, Some(b"1-0" | b"0-1" | b"1/2-1/2")) {
        return pgn.len();
    }
    let heading = format!("[Event \"{EVENT}");
    let starts_game = |&at: &usize| {
        let is_heading = pgn[at..].iter().zip(heading.bytes()).all(|(&it, wanted)| it == wanted);
        is_heading && (at == 0 || pgn[..at].ends_with(b"\n\n"))
    };
    (0..pgn.len()).rfind(starts_game).unwrap_or(pgn.len())
}

fn finished(Record { tags, game, comments }: Record) -> Option<Finished> {
    let (pair, place) = tags.get("Round")?.split_once('.')?;
    let place = ["1", "2"].iter().position(|&it| it == place)? as u64;
    let number = 2 * u64::from(pair.parse::<u32>().ok()?.checked_sub(1)?) + place;
    let loser = match tags.get("Result")? {
        "1-0" => Some(Color::Black),
        "0-1" => Some(Color::White),
        "1/2-1/2" => None,
        _ => return None,
    };
    let ending = match (tags.get(FORFEIT), tags.get("Termination")?, loser) {
        (Some(kind), _, Some(loser)) => Ending::Forfeit { loser, fault: Fault::of_kind(kind)? },
        (Some(_), _, None) => Ending::TimeAgainstBareKing { late: game.position().turn() },
        (None, "normal", _) => Ending::Board(game.outcome()?),
        (None, _, Some(loser)) => Ending::Resigned { loser },
        (None, _, None) => Ending::DrawAgreed,
    };
    let moves = game.moves().iter().zip(comments.get(1..)?);
    let searched = moves.skip_while(|(_, comment)| comment.starts_with(BOOK));
    let replies = searched.map(|(&mv, comment)| reply(mv, comment)).collect::<Option<_>>()?;
    Some(Finished { number, played: Played { game, replies, ending } })
}

/// What the totals need of a move's comment.
fn reply(mv: Move, comment: &str) -> Option<Reply> {
    let words = || comment.split(',').take(1).flat_map(str::split_whitespace);
    let count = |label| words().find_map(|word| word.strip_prefix(label)?.parse().ok());
    let seconds = words().find_map(|word| word.strip_suffix('s')?.parse().ok())?;
    let (nodes, probes, charged) = (count("n="), count("p="), count("c="));
    let info = SearchInfo { nodes, probes, charged: charged.or(nodes), ..SearchInfo::default() };
    Some(Reply { mv, elapsed: Duration::try_from_secs_f64(seconds).ok()?, info })
}
