//! One line of EPD: four FEN fields, perhaps the counters, then operations.
//!
//! Published suites lose and gain semicolons and carry free text, so an operation also ends where
//! the next known one plainly begins, and whatever starts with no known opcode is skipped.

use super::tokens::{self, Token};
use super::{Fault, Place, Record};
use crate::chess::{Move, Position, is_sign};

const POSITION_FIELDS: usize = 4;
const OPCODES: [&str; 9] = ["bm", "am", "dm", "ce", "acd", "id", "hmvc", "fmvn", "pv"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Opcode {
    Named(&'static str),
    Comment(usize),
}

impl Opcode {
    fn read(token: &Token) -> Option<Self> {
        let Token::Word(word) = token else { return None };
        if let [b'c' | b'C', digit @ b'0'..=b'9'] = word.as_bytes() {
            return Some(Self::Comment(usize::from(digit - b'0')));
        }
        OPCODES.into_iter().find(|name| name.eq_ignore_ascii_case(word)).map(Self::Named)
    }

    fn takes_text(self) -> bool {
        matches!(self, Self::Named("id") | Self::Comment(_))
    }
}

struct Operation<'a> {
    opcode: Opcode,
    operands: &'a [Token<'a>],
}

/// Whether the first word is meant as a board, however faulty.
pub fn starts_with_board(text: &str) -> bool {
    let word = text.split_whitespace().next().unwrap_or_default();
    word.matches('/').count() > 2 && !word.contains([',', ';', '|', '"', ':'])
}

pub fn read(text: &str, place: Place, needs_answer: bool) -> Result<Record, Fault> {
    let mut tokens = tokens::split(text);
    unglue_clock(&mut tokens);
    let is_word = |token: &&Token| matches!(token, Token::Word(_));
    let fields: Vec<_> =
        tokens.iter().take(POSITION_FIELDS).take_while(is_word).map(Token::text).collect();
    let rest = skip_dashes(&tokens[fields.len()..]);
    let is_counter = |token: &&Token| token.text().parse::<i64>().is_ok();
    let given: Vec<_> = rest.iter().take(2).take_while(is_counter).map(Token::text).collect();
    let operations = operations(&rest[given.len()..]);

    let mut fen = fields.join(" ");
    if fields.len() == POSITION_FIELDS {
        for (index, name) in ["hmvc", "fmvn"].into_iter().enumerate() {
            let named = operations.iter().find(|found| found.opcode == Opcode::Named(name));
            let counter = named.map(Operation::text).or(given.get(index).map(|&text| text.into()));
            fen = format!("{fen} {}", counter.as_deref().unwrap_or("0"));
        }
    }
    let mut record = place.record(&fen)?;
    for operation in &operations {
        operation
            .apply(&mut record)
            .or_else(|fault| if needs_answer { Err(fault) } else { Ok(()) })?;
    }
    // Of two ids the first counts, since free text may quote another.
    let mut ids = operations.iter().filter(|found| found.opcode == Opcode::Named("id"));
    if let Some(id) = ids.next().map(Operation::text).filter(|id| !id.is_empty()) {
        record.id = id;
    }
    Ok(record)
}

/// Parts `-1` into the en passant field and the halfmove clock.
fn unglue_clock(tokens: &mut Vec<Token>) {
    let last_field = POSITION_FIELDS - 1;
    if let Some(Token::Word(word)) = tokens.get(last_field)
        && let Some(clock) = word.strip_prefix('-').filter(|rest| rest.parse::<u32>().is_ok())
    {
        tokens.splice(last_field..=last_field, [Token::Word("-"), Token::Word(clock)]);
    }
}

fn skip_dashes<'a>(tokens: &'a [Token<'a>]) -> &'a [Token<'a>] {
    &tokens[tokens.iter().take_while(|&token| *token == Token::Word("-")).count()..]
}

fn operations<'a>(tokens: &'a [Token<'a>]) -> Vec<Operation<'a>> {
    let mut operations = Vec::new();
    for clause in tokens.split(|token| *token == Token::Semicolon) {
        let mut rest = skip_dashes(clause);
        while let Some(opcode) = rest.first().and_then(Opcode::read) {
            let operands = &rest[1..];
            let end = (0..operands.len()).find(|&at| begins_operation(opcode, operands, at));
            let (operands, after) = operands.split_at(end.unwrap_or(operands.len()));
            operations.push(Operation { opcode, operands });
            rest = after;
        }
    }
    operations
}

/// Whether a semicolon is missing before `operands[at]`.
fn begins_operation(current: Opcode, operands: &[Token], at: usize) -> bool {
    let is_quoted = |at: usize| matches!(operands.get(at), Some(Token::Quoted(_)));
    match Opcode::read(&operands[at]) {
        None => false,
        // Unquoted text may hold any word.
        Some(_) if current.takes_text() => at > 0 && is_quoted(at - 1),
        // `c4` is also a move.
        Some(Opcode::Comment(index)) => index == 0 || is_quoted(at + 1),
        Some(Opcode::Named(_)) => true,
    }
}

impl Operation<'_> {
    fn text(&self) -> String {
        self.operands.iter().map(Token::text).collect::<Vec<_>>().join(" ")
    }

    fn apply(&self, record: &mut Record) -> Result<(), Fault> {
        let text = self.text();
        match self.opcode {
            Opcode::Named("bm") => {
                let (distances, moves): (Vec<_>, Vec<_>) =
                    list(&text).into_iter().partition(|item| item.starts_with('#'));
                for distance in distances {
                    set_mate("bm", &distance, record)?;
                }
                add_moves("bm", &mut record.bm, moves, &record.position)?;
            }
            Opcode::Named("am") => add_moves("am", &mut record.am, list(&text), &record.position)?,
            Opcode::Named("dm") => set_mate("dm", &text, record)?,
            // Any other evaluation, being mated included, is no answer.
            Opcode::Named("ce") if text.trim_start_matches('+').starts_with(['M', '#']) => {
                record.dm = record.dm.or(mate_distance("ce", &text).ok());
            }
            Opcode::Named("acd") => {
                let depth = text.parse().map_err(|_| Fault::Operand("acd", "a depth", text))?;
                record.acd = Some(depth).filter(|&depth| depth > 0);
            }
            Opcode::Comment(index) => _ = record.comments[index].get_or_insert(text),
            Opcode::Named(_) => {}
        }
        Ok(())
    }
}

/// The items of a list of moves. Remarks may stand apart as in `Qd1 +`, and promotions as in `c8 = Q`.
fn list(text: &str) -> Vec<String> {
    let mut items: Vec<String> = Vec::new();
    for item in text.split([' ', ',']) {
        match (item.trim_matches(is_sign), items.last_mut()) {
            ("" | "e.p." | "ep", _) => {}
            (piece @ ("Q" | "R" | "B" | "N"), Some(push))
                if push.trim_end_matches('=').ends_with(['1', '8']) =>
            {
                push.push_str(piece);
            }
            _ => items.push(item.into()),
        }
    }
    items
}

fn add_moves(
    opcode: &'static str,
    moves: &mut Vec<Move>,
    texts: Vec<String>,
    position: &Position,
) -> Result<(), Fault> {
    for text in texts {
        let mv = position.parse_move(&text).map_err(|error| Fault::Move(opcode, error))?;
        if !moves.contains(&mv) {
            moves.push(mv);
        }
    }
    Ok(())
}

/// A negative distance says that the side to move is mated.
fn set_mate(opcode: &'static str, text: &str, record: &mut Record) -> Result<(), Fault> {
    let negated = text.trim_start_matches('#').strip_prefix('-');
    record.mated_in = negated.and_then(|moves| mate_distance(opcode, moves).ok());
    record.dm = record.mated_in.is_none().then(|| mate_distance(opcode, text)).transpose()?;
    Ok(())
}

/// Reads `3`, `#3` or `+M3`.
fn mate_distance(opcode: &'static str, text: &str) -> Result<u32, Fault> {
    let moves = text.trim_start_matches(['+', '#', 'M']).parse().ok().filter(|&moves| moves > 0);
    moves.ok_or_else(|| Fault::Operand(opcode, "a mate in one or more moves", text.into()))
}
