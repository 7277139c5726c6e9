//! Cutting a stream into games, without playing a move.

use std::collections::VecDeque;
use std::io::{self, Read};

use super::error::{Cause, GameError, MAX_GAME_BYTES};
use super::record::Tags;
use super::tokens::{Token, Tokens, unescape};
use crate::formats::text::{Line, Lines, TextError};

/// One game's tags and text. Whether it is sound shows only in [`Self::replay`].
#[derive(Clone, Debug, Default)]
pub struct RawGame {
    /// The line on which the game begins.
    pub line: u64,
    /// With no `Result` tag, the result that ends the moves is added as one.
    pub tags: Tags,
    pub(super) movetext: String,
    pub(super) movetext_line: u64,
    /// The comments straight after the result.
    pub(super) epilogue: String,
    pub(super) fault: Option<GameError>,
}

/// The games of a stream. An error means that the rest cannot be read.
pub struct Games<'a> {
    lines: Lines<'a>,
    splitter: Splitter,
    /// It waits until the games before it have been given.
    failure: Option<io::Error>,
}

impl<'a> Games<'a> {
    /// `source` needs no buffer of its own.
    pub fn new(source: impl Read + 'a) -> Self {
        Self { lines: Lines::new(source), splitter: Splitter::default(), failure: None }
    }

    /// For a stream that showed itself to be PGN by its `first` line.
    pub fn after(first: &Line, lines: Lines<'a>) -> Self {
        let mut splitter = Splitter::default();
        splitter.read(first);
        Self { lines, splitter, failure: None }
    }
}

impl Iterator for Games<'_> {
    type Item = io::Result<RawGame>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.splitter.finished.is_empty() && self.failure.is_none() {
            match self.lines.next() {
                Some(Ok(line)) => self.splitter.read(&line),
                Some(Err(error @ TextError::TooLong { line })) => {
                    self.splitter.draft.refuse(line, Cause::Text(error.to_string()));
                }
                Some(Err(TextError::Io(error))) => {
                    self.splitter.draft = Draft::default();
                    self.splitter.release();
                    self.failure = Some(error);
                }
                None => {
                    self.splitter.finish();
                    self.splitter.release();
                    break;
                }
            }
        }
        self.splitter.finished.pop_front().map(Ok).or_else(|| self.failure.take().map(Err))
    }
}

#[derive(Default)]
struct Splitter {
    draft: Draft,
    /// The last game, while a comment may still follow its result.
    ended: Option<RawGame>,
    finished: VecDeque<RawGame>,
    after_blank_line: bool,
}

/// The game being read.
#[derive(Default)]
struct Draft {
    game: RawGame,
    /// Comments alone do not make a game.
    has_begun: bool,
    has_moves: bool,
    in_comment: bool,
    variation_depth: usize,
    /// The line on which the movetext so far ends.
    last_line: u64,
    /// Of the tags and movetext so far, kept or not.
    bytes: usize,
}

impl Splitter {
    fn read(&mut self, line: &Line) {
        let mut text = line.text.as_str();
        if self.draft.in_comment && self.opens_game(text) {
            self.finish();
        }
        self.after_blank_line = text.trim().is_empty();
        if self.draft.in_comment {
            let end = text.find('}');
            let (comment, rest) = text.split_at(end.map_or(text.len(), |end| end + 1));
            self.draft.append(line.number, comment);
            self.draft.in_comment = end.is_none();
            text = rest;
        } else if text.starts_with('%') {
            return;
        } else if self.after_blank_line && self.ended.is_some() {
            if !self.draft.has_begun {
                self.finish();
            }
            self.release();
        }
        let mut tokens = Tokens::new(text);
        while let Some((start, token)) = tokens.next() {
            self.take(line.number, token, &text[start..tokens.offset()]);
        }
    }

    /// A comment that is never closed must not swallow the games after it.
    fn opens_game(&self, text: &str) -> bool {
        let Some((0, Token::Tag(name, _))) = Tokens::new(text).next() else { return false };
        self.after_blank_line || name == "Event"
    }

    fn take(&mut self, line: u64, token: Token, text: &str) {
        match token {
            Token::Tag(name, value) => {
                let is_repeated = name == "Event" && self.draft.game.tags.get(name).is_some();
                if self.draft.has_moves || is_repeated || !self.draft.has_begun {
                    self.finish();
                }
                self.draft.add_tag(line, name, value);
            }
            Token::BadTag(text) => {
                if self.draft.has_moves && self.draft.last_line < line {
                    self.finish();
                }
                self.draft.refuse(line, Cause::BadTag(text.into()));
            }
            Token::Result(result) if self.draft.variation_depth == 0 => {
                if self.draft.game.tags.get("Result").is_none() {
                    self.draft.game.tags.push("Result", result);
                }
                self.finish();
            }
            _ => self.draft.add_movetext(line, token, text),
        }
    }

    fn finish(&mut self) {
        if self.draft.in_comment {
            // Even outside a game, this may have swallowed moves, so it is reported.
            self.draft.begin(self.draft.game.movetext_line);
        }
        let draft = std::mem::take(&mut self.draft);
        if draft.has_begun {
            self.finished.extend(self.ended.replace(draft.game));
        } else if let Some(game) = self.ended.as_mut().filter(|game| game.epilogue.is_empty()) {
            game.epilogue = draft.game.movetext;
        }
    }

    fn release(&mut self) {
        self.finished.extend(self.ended.take());
    }
}

impl Draft {
    fn begin(&mut self, line: u64) {
        if !std::mem::replace(&mut self.has_begun, true) {
            self.game.line = line;
        }
    }

    fn refuse(&mut self, line: u64, cause: Cause) {
        self.begin(line);
        self.game.fault.get_or_insert(GameError { line, cause });
    }

    /// Whether the game may grow by so many `bytes`. If not, it is refused, and read on only to find
    /// its end.
    fn has_room(&mut self, line: u64, bytes: usize) -> bool {
        self.bytes = self.bytes.saturating_add(bytes);
        if self.bytes > MAX_GAME_BYTES {
            self.refuse(line, Cause::TooLong);
        }
        self.bytes <= MAX_GAME_BYTES
    }

    fn add_tag(&mut self, line: u64, name: &str, value: &str) {
        self.begin(line);
        if self.has_room(line, size_of::<(String, String)>() + name.len() + value.len()) {
            self.game.tags.push(name, unescape(value));
        }
    }

    fn add_movetext(&mut self, line: u64, token: Token, text: &str) {
        match token {
            Token::OpenComment => self.in_comment = true,
            Token::StartVariation => self.variation_depth += 1,
            Token::EndVariation => self.variation_depth = self.variation_depth.saturating_sub(1),
            _ => {}
        }
        if !matches!(token, Token::Comment(_) | Token::OpenComment) {
            self.begin(line);
            self.has_moves = true;
        }
        self.append(line, text);
    }

    /// Keeps the line breaks, from which a fault's line is found later.
    fn append(&mut self, line: u64, text: &str) {
        if self.game.movetext.is_empty() {
            (self.game.movetext_line, self.last_line) = (line, line);
        }
        let breaks = (line - std::mem::replace(&mut self.last_line, line)) as usize;
        let (gap, width) = if breaks == 0 { (' ', 1) } else { ('\n', breaks) };
        if self.has_room(line, width + text.len()) {
            self.game.movetext.extend(std::iter::repeat_n(gap, width));
            self.game.movetext.push_str(text);
        }
    }
}
