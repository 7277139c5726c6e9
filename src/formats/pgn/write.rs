//! Writing a game as PGN that other programs read back the same.

use std::fmt;

use super::record::{Record, Tags};
use super::replay::move_label;
use super::tokens;
use crate::chess::{Color, Move, Position, Variant};

const LINE_WIDTH: usize = 79;

/// These are written from the game's start position, whatever the record's tags say.
const SETUP_TAGS: [&str; 3] = ["Variant", "SetUp", "FEN"];

impl fmt::Display for Record {
    /// Ends with a blank line, so that games can follow one another.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write_game(f, &self.tags, self.game.start(), &self.movetext())
    }
}

/// A move, and the moves that may follow it. The first of those is the main line.
pub struct Branch {
    pub mv: Move,
    pub comment: &'static str,
    pub replies: Vec<Branch>,
}

/// A game with variations. It displays as PGN.
pub struct Tree {
    pub tags: Tags,
    pub start: Position,
    pub comment: String,
    pub moves: Vec<Branch>,
}

impl fmt::Display for Tree {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut pieces = braced(&self.comment);
        add_branches(&self.start, &self.moves, true, &mut pieces);
        pieces.push(result(&self.tags));
        write_game(f, &self.tags, &self.start, &pieces)
    }
}

fn add_branches(
    position: &Position,
    branches: &[Branch],
    is_interrupted: bool,
    pieces: &mut Vec<String>,
) {
    let Some((main, variations)) = branches.split_first() else { return };
    pieces.push(move_text(position, main.mv, is_interrupted));
    pieces.extend(braced(main.comment));
    for variation in variations {
        let first = pieces.len();
        add_branches(position, std::slice::from_ref(variation), true, pieces);
        pieces[first].insert(0, '(');
        pieces.last_mut().into_iter().for_each(|last| last.push(')'));
    }
    let is_interrupted = !variations.is_empty() || !main.comment.is_empty();
    add_branches(&position.after(main.mv), &main.replies, is_interrupted, pieces);
}

fn move_text(position: &Position, mv: Move, is_interrupted: bool) -> String {
    let (san, is_numbered) = (position.san(mv), is_interrupted || position.turn() == Color::White);
    if is_numbered { format!("{} {san}", move_label(position)) } else { san }
}

fn result(tags: &Tags) -> String {
    tags.get("Result").and_then(tokens::result).unwrap_or("*").into()
}

fn write_game(
    f: &mut fmt::Formatter,
    tags: &Tags,
    start: &Position,
    movetext: &[String],
) -> fmt::Result {
    for (name, value) in tags.iter() {
        if !SETUP_TAGS.iter().any(|setup| setup.eq_ignore_ascii_case(name)) {
            write_tag(f, name, value)?;
        }
    }
    if start.variant() == Variant::Chess960 {
        write_tag(f, "Variant", "Chess960")?;
    }
    if *start != Position::default() {
        write_tag(f, "SetUp", "1")?;
        write_tag(f, "FEN", &start.to_string())?;
    }
    writeln!(f)?;
    write_wrapped(f, movetext)?;
    writeln!(f, "\n")
}

impl Record {
    /// The pieces of the movetext, between which a line may break.
    fn movetext(&self) -> Vec<String> {
        let comment = |ply: usize| self.comments.get(ply).map_or_else(Vec::new, |c| braced(c));
        let mut pieces = comment(0);
        let mut position = self.game.start().clone();
        let mut is_interrupted = true;
        for (ply, &mv) in self.game.moves().iter().enumerate() {
            pieces.push(move_text(&position, mv, is_interrupted));
            let words = comment(ply + 1);
            is_interrupted = !words.is_empty();
            pieces.extend(words);
            position = position.after(mv);
        }
        pieces.push(result(&self.tags));
        pieces
    }
}

fn write_tag(f: &mut fmt::Formatter, name: &str, value: &str) -> fmt::Result {
    let value = value.replace('\\', r"\\").replace('"', "\\\"").replace(char::is_control, " ");
    writeln!(f, "[{name} \"{value}\"]")
}

/// The words of a comment. PGN has no escape for braces, so they become parentheses.
fn braced(comment: &str) -> Vec<String> {
    let text = comment.replace('{', "(").replace('}', ")").replace(char::is_control, " ");
    if text.trim().is_empty() {
        return Vec::new();
    }
    format!("{{{}}}", text.trim()).split_whitespace().map(String::from).collect()
}

fn write_wrapped(f: &mut fmt::Formatter, pieces: &[String]) -> fmt::Result {
    let mut column = 0;
    for piece in pieces {
        let width = piece.chars().count();
        // At the start of a line, readers would take these for an escaped line or a tag.
        if column + 1 + width > LINE_WIDTH && column > 0 && !piece.starts_with(['%', '[']) {
            writeln!(f)?;
            column = 0;
        } else if column > 0 {
            f.write_str(" ")?;
            column += 1;
        }
        f.write_str(piece)?;
        column += width;
    }
    Ok(())
}
