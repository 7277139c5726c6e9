//! The words, quoted strings and semicolons of an EPD line.

/// Word processors curl the quotes.
const OPENING_QUOTES: [char; 3] = ['"', '“', '„'];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    Word(&'a str),
    Quoted(String),
    Semicolon,
}

impl Token<'_> {
    pub fn text(&self) -> &str {
        match self {
            Self::Word(text) => text,
            Self::Quoted(text) => text,
            Self::Semicolon => ";",
        }
    }
}

pub fn split(mut line: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    // Once a quote is left open, looking for the ends of later ones would take quadratic time.
    let mut quotes_close = true;
    loop {
        line = line.trim_start();
        let Some(first) = line.chars().next() else { return tokens };
        if first == ';' {
            tokens.push(Token::Semicolon);
            line = &line[1..];
        } else if let Some(inside) = line.strip_prefix(OPENING_QUOTES) {
            let closing: &[char] = if first == '"' { &['"'] } else { &['"', '”', '“'] };
            let closed = quotes_close.then(|| unquote(inside, closing)).flatten();
            quotes_close = closed.is_some();
            // A string that is never closed runs to the end of its operation.
            let (text, rest) = closed.unwrap_or_else(|| {
                let (text, rest) = inside.split_at(inside.find(';').unwrap_or(inside.len()));
                (text.trim_end().into(), rest)
            });
            tokens.push(Token::Quoted(text));
            line = rest;
        } else {
            let end = line.find(|c: char| c.is_whitespace() || c == ';' || c == '"');
            let (word, rest) = line.split_at(end.unwrap_or(line.len()));
            tokens.push(Token::Word(word));
            line = rest;
        }
    }
}

/// The text up to a closing quote, and what follows that.
fn unquote<'a>(inside: &'a str, closing: &[char]) -> Option<(String, &'a str)> {
    let mut text = String::new();
    let mut symbols = inside.chars();
    while let Some(symbol) = symbols.next() {
        if closing.contains(&symbol) {
            return Some((text, symbols.as_str()));
        }
        let escapes = symbol == '\\' && symbols.as_str().starts_with(['"', '\\']);
        text.push(if escapes { symbols.next()? } else { symbol });
    }
    None
}

/// `text` as a quoted string on one line.
pub fn quote(text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"").replace(['\r', '\n'], " ");
    format!("\"{escaped}\"")
}
