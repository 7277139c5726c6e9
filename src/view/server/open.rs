//! Reading what the user pastes or opens: FENs, one to a line, a suite, or a PGN.

use std::io::Cursor;
use std::path::Path;

use axum::body::Bytes;
use serde::Serialize;

use super::Refusal;
use super::document::{Document, bare_tree};
use super::place::{Place, read_fen};
use super::suite::Answer;
use crate::chess::{Game, Position};
use crate::files::{read_within, unpack_within};
use crate::formats::pgn::{GameError, Games, RawGame, Tags, Tree, starts_with_tag};
use crate::formats::suite::{Record, Suite};
use crate::formats::text::{Line, Lines};

/// The largest file.
pub const MAX_MIB: usize = 64;
pub const MAX_BYTES: usize = MAX_MIB << 20;
/// A game can be two bytes long, so the limit on size does not bound the list.
const MAX_GAMES: usize = 200_000;
/// So many lines show what kind of file it is.
const SAMPLE_LINES: usize = 1000;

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
    Game(Box<GameRecord>),
    Games(Vec<Heading>),
}

#[derive(Serialize)]
pub struct GameRecord {
    #[serde(flatten)]
    document: Document,
    /// The main line, and the prose at each of its positions.
    moves: Vec<String>,
    comments: Vec<String>,
    heading: Option<Heading>,
    answer: Option<Answer>,
    notes: Vec<String>,
}

#[derive(Default, Serialize)]
pub struct Heading {
    players: String,
    result: String,
    details: String,
    /// Whether `result` is the answer of a suite's record.
    solvable: bool,
}

/// The game at `index`. With no index, the only game, or the list if there are several.
pub fn read_upload(upload: Bytes, index: Option<usize>) -> Result<Opened, Refusal> {
    read(&unpack(upload)?, index)
}

pub fn unpack(upload: Bytes) -> Result<Vec<u8>, Refusal> {
    unpack_within(Cursor::new(upload), MAX_MIB).map_err(refuse)
}

/// The game of a bookmark, as far as it is sound.
pub fn read_link(place: &Place) -> GameRecord {
    let (game, fault) = place.salvage();
    let notes = fault.iter().map(ToString::to_string).collect();
    GameRecord { notes, ..GameRecord::new(&bare_tree(&game)) }
}

fn read(bytes: &[u8], index: Option<usize>) -> Result<Opened, Refusal> {
    let mut entries = entries(bytes);
    if let Some(index) = index {
        let missing = || Refusal::new("the file has no such game");
        return entries.nth(index).ok_or_else(missing)??.load().map(|it| Opened::Game(it.into()));
    }
    let entries: Vec<_> = entries.take(MAX_GAMES + 1).collect::<Result<_, _>>()?;
    match entries.as_slice() {
        [] => Err(Refusal::new("there is no FEN or PGN in this")),
        [only] => only.load().map(|it| Opened::Game(it.into())),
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

pub enum Entry {
    Fen(Line),
    /// With its line.
    Record(u64, Result<Box<Record>, String>),
    Pgn(RawGame),
}

type Entries<'a> = Box<dyn Iterator<Item = Result<Entry, Refusal>> + 'a>;

pub fn entries(bytes: &[u8]) -> Entries<'_> {
    let is_filler = |line: &Line| line.text.trim().is_empty() || line.text.starts_with('#');
    let lines = || Lines::new(bytes).filter(move |line| !line.as_ref().is_ok_and(is_filler));
    let sample = lines().map_while(Result::ok).map(|line| line.text).take(SAMPLE_LINES);
    let sample: Vec<String> = sample.take_while(|text| !starts_with_tag(text)).collect();
    let starts_with_fen = sample.first().is_some_and(|text| looks_like_fen(text));
    if starts_with_fen && sample.iter().all(|text| is_bare(text)) {
        Box::new(lines().map(|line| line.map(Entry::Fen).map_err(refuse)))
    } else if starts_with_fen || sample.iter().any(|text| holds_board(text)) {
        let entry = |(line, record): (_, Result<_, _>)| Entry::Record(line, record.map(Box::new));
        let records = Suite::new("line", bytes).listed();
        Box::new(records.map(move |record| record.map(entry).map_err(refuse)))
    } else {
        let games = Games::new(bytes);
        Box::new(games.map(|game| game.map(Entry::Pgn).map_err(refuse)))
    }
}

/// Whether a line has no operations and no other columns.
fn is_bare(line: &str) -> bool {
    let mut counters = line.trim().trim_matches('"').split_whitespace().skip(4);
    !line.contains([',', ';']) && counters.all(|word| !word.starts_with(char::is_alphabetic))
}

/// Outside a comment of PGN.
fn holds_board(line: &str) -> bool {
    let is_board = |word: &str| word.matches('/').count() == 7;
    !line.contains(['{', '}']) && !line.starts_with([';', '%']) && line.split(' ').any(is_board)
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
            Self::Record(_, Ok(record)) => Heading::of_record(record),
            Self::Record(line, Err(cause)) => Heading {
                players: format!("line {line}"),
                details: cause.clone(),
                ..Heading::default()
            },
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
                let tree = bare_tree(&Game::new(parsed.position));
                Ok(GameRecord { notes: parsed.notes, ..GameRecord::new(&tree) })
            }
            Self::Record(line, Err(cause)) => Err(Refusal::new(format!("line {line}: {cause}"))),
            Self::Record(_, Ok(record)) => {
                let tree = bare_tree(&Game::new(record.position.clone()));
                let (heading, answer) = (Some(self.heading()), Answer::of(record));
                Ok(GameRecord { heading, answer, ..GameRecord::new(&tree) })
            }
            Self::Pgn(raw) => {
                let refuse = |cause: GameError| {
                    Refusal::new(format!("bad PGN at line {}: {cause}", cause.line))
                };
                let (tree, faults) = raw.tree().map_err(refuse)?;
                let note = |fault: &GameError| {
                    format!(
                        "line {}: {fault}, so the rest of that variation is a comment",
                        fault.line
                    )
                };
                let mut notes: Vec<_> = faults.iter().map(note).collect();
                if let Ok((_, Some(fault))) = raw.replay_up_to_fault() {
                    notes.push(format!("the game stops at line {}, where {fault}", fault.line));
                }
                Ok(GameRecord { heading: Some(self.heading()), notes, ..GameRecord::new(&tree) })
            }
        }
    }
}

impl GameRecord {
    fn new(tree: &Tree) -> Self {
        let (ids, moves): (Vec<_>, Vec<_>) = tree.main_line().unzip();
        let prose = |id: usize| without_commands(&tree[id].annotations.comment);
        Self {
            document: Document::new(tree),
            moves: tree.start().spell(&moves, Position::uci),
            comments: [Tree::ROOT].into_iter().chain(ids).map(prose).collect(),
            heading: None,
            answer: None,
            notes: Vec::new(),
        }
    }
}

impl Heading {
    fn of_record(record: &Record) -> Self {
        let comments: Vec<_> = record.comments.iter().flatten().map(String::as_str).collect();
        Self {
            players: record.id.replace("line:", "line "),
            result: Answer::of(record).map(|answer| answer.text).unwrap_or_default(),
            details: comments.join(" · "),
            solvable: record.has_answer(),
        }
    }

    fn new(tags: &Tags) -> Self {
        // "?", "????.??.??", "-" and "*" stand for unknown.
        let known = |name| tags.get(name).filter(|text| !text.chars().all(|c| "?.-* ".contains(c)));
        let player = |color, rating| {
            let name = known(color).unwrap_or(color);
            known(rating).map_or_else(|| name.into(), |rating| format!("{name} ({rating})"))
        };
        let details = ["Event", "Date", "ECO", "Opening"].into_iter().filter_map(known);
        Self {
            players: format!("{} – {}", player("White", "WhiteElo"), player("Black", "BlackElo")),
            result: known("Result").unwrap_or_default().replace("1/2", "½"),
            details: details
                .map(|text| text.trim_end_matches(".??"))
                .collect::<Vec<_>>()
                .join(" · "),
            solvable: false,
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
