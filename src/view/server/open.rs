//! Reading what the user pastes or opens: FENs, one to a line, or a PGN.

use std::io::Cursor;
use std::path::Path;

use axum::body::Bytes;
use serde::Serialize;

use super::Refusal;
use super::place::read_fen;
use crate::chess::{Game, Position};
use crate::files::{read_within, unpack_within};
use crate::formats::pgn::{GameError, Games, RawGame, Tags};
use crate::formats::text::{Line, Lines};

/// The largest file.
pub const MAX_MIB: usize = 64;
pub const MAX_BYTES: usize = MAX_MIB << 20;
/// A game can be two bytes long, so the limit on size does not bound the list.
const MAX_GAMES: usize = 200_000;

pub fn too_large() -> Refusal {
    Refusal::new(format!("the limit for a file is {MAX_MIB} MiB"))
}

fn refuse(cause: impl std::error::Error) -> Refusal {
    Refusal::new(cause.to_string())
}

/// The file given on the command line, which the page opens as it would any other.
pub struct ServedFile {
    pub(super) name: String,
    pub(super) bytes: Bytes,
}

impl ServedFile {
    /// Refuses a file in which the page could open nothing.
    pub fn read(path: &Path) -> Result<Self, Refusal> {
        let bytes = read_within(path, MAX_MIB).map_err(refuse)?;
        read(&bytes, None)?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { name, bytes: bytes.into() })
    }
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Opened {
    Game(GameRecord),
    Games(Vec<Heading>),
}

#[derive(Serialize)]
pub struct GameRecord {
    fen: String,
    moves: Vec<String>,
    comments: Vec<String>,
    heading: Option<Heading>,
    notes: Vec<String>,
}

#[derive(Default, Serialize)]
pub struct Heading {
    players: String,
    result: String,
    details: String,
}

/// The game at `index`. With no index, the only game, or the list if there are several.
pub fn read_upload(upload: Bytes, index: Option<usize>) -> Result<Opened, Refusal> {
    read(&unpack_within(Cursor::new(upload), MAX_MIB).map_err(refuse)?, index)
}

fn read(bytes: &[u8], index: Option<usize>) -> Result<Opened, Refusal> {
    let mut entries = entries(bytes)?;
    if let Some(index) = index {
        let missing = || Refusal::new("the file has no such game");
        return entries.nth(index).ok_or_else(missing)??.load().map(Opened::Game);
    }
    let entries: Vec<_> = entries.take(MAX_GAMES + 1).collect::<Result<_, _>>()?;
    match entries.as_slice() {
        [] => Err(Refusal::new("there is no FEN or PGN in this")),
        [only] => only.load().map(Opened::Game),
        all if all.len() > MAX_GAMES => {
            Err(Refusal::new(format!("the limit for a file is {MAX_GAMES} games")))
        }
        [first, rest @ ..] => {
            // Text of any other kind falls into "games" too, of which none can be played.
            first.load().map(drop).or_else(|fault| {
                rest.iter().any(|entry| entry.load().is_ok()).then_some(()).ok_or(fault)
            })?;
            Ok(Opened::Games(entries.iter().map(Entry::heading).collect()))
        }
    }
}

enum Entry {
    Fen(Line),
    Pgn(RawGame),
}

type Entries<'a> = Box<dyn Iterator<Item = Result<Entry, Refusal>> + 'a>;

fn entries(bytes: &[u8]) -> Result<Entries<'_>, Refusal> {
    let is_filler = |line: &Line| line.text.trim().is_empty() || line.text.starts_with('#');
    let lines = Lines::new(bytes).map_err(refuse)?;
    let mut lines = lines.filter(move |line| !line.as_ref().is_ok_and(is_filler)).peekable();
    if matches!(lines.peek(), Some(Ok(line)) if looks_like_fen(&line.text)) {
        return Ok(Box::new(lines.map(|line| line.map(Entry::Fen).map_err(refuse))));
    }
    let games = Games::new(bytes).map_err(refuse)?;
    Ok(Box::new(games.map(|game| game.map(Entry::Pgn).map_err(refuse))))
}

/// Loose enough that a damaged FEN is refused as a FEN, and not as a move.
fn looks_like_fen(line: &str) -> bool {
    let word = line.split_whitespace().next().unwrap_or_default();
    word.contains('/') && !word.starts_with(['[', '{', ';', '%']) && !word.starts_with("1/2")
}

impl Entry {
    fn heading(&self) -> Heading {
        match self {
            Self::Fen(line) => Heading { players: line.text.clone(), ..Heading::default() },
            Self::Pgn(game) => Heading::new(&game.tags),
        }
    }

    fn load(&self) -> Result<GameRecord, Refusal> {
        match self {
            Self::Fen(line) => {
                let parsed = read_fen(line.text.trim().trim_matches('"')).map_err(|cause| {
                    let is_first = line.number == 1;
                    if is_first {
                        cause
                    } else {
                        Refusal::new(format!("line {}: {cause}", line.number))
                    }
                })?;
                Ok(GameRecord {
                    notes: parsed.notes,
                    ..GameRecord::new(&Game::new(parsed.position))
                })
            }
            Self::Pgn(raw) => {
                let refuse = |cause: GameError| {
                    Refusal::new(format!("bad PGN at line {}: {cause}", cause.line))
                };
                let (record, notes) = match raw.replay_up_to_fault().map_err(refuse)? {
                    (record, None) => (record, Vec::new()),
                    (record, Some(fault)) if fault.is_null_move() => (
                        record,
                        vec![format!("the game stops at line {}, where {fault}", fault.line)],
                    ),
                    (_, Some(fault)) => return Err(refuse(fault)),
                };
                let comments = record.comments.iter().map(|text| without_commands(text)).collect();
                let heading = Some(self.heading());
                Ok(GameRecord { comments, heading, notes, ..GameRecord::new(&record.game) })
            }
        }
    }
}

impl GameRecord {
    fn new(game: &Game) -> Self {
        Self {
            fen: game.start().to_string(),
            moves: game.start().spell(game.moves(), Position::uci),
            comments: vec![String::new(); game.moves().len() + 1],
            heading: None,
            notes: Vec::new(),
        }
    }
}

impl Heading {
    fn new(tags: &Tags) -> Self {
        // "?", "????.??.??", "-" and "*" stand for unknown.
        let known = |name| tags.get(name).filter(|text| !text.chars().all(|c| "?.-* ".contains(c)));
        let player = |color, rating| {
            let name = known(color).unwrap_or(color);
            known(rating).map_or_else(|| name.into(), |rating| format!("{name} ({rating})"))
        };
        let details = ["Event", "Date", "Opening"].into_iter().filter_map(known);
        Self {
            players: format!("{} – {}", player("White", "WhiteElo"), player("Black", "BlackElo")),
            result: known("Result").unwrap_or_default().replace("1/2", "½"),
            details: details
                .map(|text| text.trim_end_matches(".??"))
                .collect::<Vec<_>>()
                .join(" · "),
        }
    }
}

/// Drops what is meant for programs, such as `[%clk 0:05:00]`.
fn without_commands(comment: &str) -> String {
    let (mut prose, mut rest) = (String::new(), comment);
    while let Some((before, command)) = rest.split_once("[%")
        && let Some((_, after)) = command.split_once(']')
    {
        prose.push_str(before);
        rest = after;
    }
    (prose + rest).trim().into()
}
