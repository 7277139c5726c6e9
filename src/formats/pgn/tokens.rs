//! The tokens of PGN.

/// One token. Its text is borrowed and not yet interpreted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    /// A tag's name, and its value with the escapes still in it.
    Tag(&'a str, &'a str),
    /// The rest of a line from a `[` that begins no tag pair.
    BadTag(&'a str),
    Comment(&'a str),
    /// A `{` whose `}` lies beyond the text.
    OpenComment,
    StartVariation,
    EndVariation,
    /// The result that ends a game, as the standard spells it.
    Result(&'static str),
    /// A move, a move number or an annotation.
    Word(&'a str),
}

/// The tokens of a text, each with the offset at which it starts.
pub struct Tokens<'a> {
    text: &'a str,
    offset: usize,
    /// Kept, or a line of many tags would be scanned once for each.
    line_end: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, offset: 0, line_end: 0 }
    }

    fn rest_of_line(&mut self, start: usize) -> &'a str {
        if self.line_end <= start {
            self.line_end = self.text[start..].find('\n').map_or(self.text.len(), |at| start + at);
        }
        &self.text[start..self.line_end]
    }

    /// Where the last token ended.
    pub fn offset(&self) -> usize {
        self.offset
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = (usize, Token<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        let rest = self.text[self.offset..].trim_start_matches(is_blank);
        let start = self.text.len() - rest.len();
        let line = self.rest_of_line(start);
        let (token, length) = match rest.chars().next()? {
            '(' => (Token::StartVariation, 1),
            ')' => (Token::EndVariation, 1),
            '*' => (Token::Result("*"), 1),
            ';' => (Token::Comment(&line[1..]), line.len()),
            '[' => read_tag(line).unwrap_or((Token::BadTag(line), line.len())),
            '{' => match rest.find('}') {
                Some(end) => (Token::Comment(&rest[1..end]), end + 1),
                None => (Token::OpenComment, rest.len()),
            },
            first => {
                let ends_word = |c| is_blank(c) || "(){[;$*".contains(c);
                let tail = &rest[first.len_utf8()..];
                let word = &rest[..first.len_utf8() + tail.find(ends_word).unwrap_or(tail.len())];
                (result(word).map_or(Token::Word(word), Token::Result), word.len())
            }
        };
        self.offset = start + length;
        Some((start, token))
    }
}

pub fn starts_with_tag(line: &str) -> bool {
    matches!(Tokens::new(line).next(), Some((_, Token::Tag(..))))
}

/// Files that were joined end to end have byte order marks and end-of-file marks inside them.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || c.is_control() || c == '\u{feff}'
}

/// The standard spelling of a result, if `word` is one.
pub fn result(word: &str) -> Option<&'static str> {
    match word {
        "1-0" | "1–0" => Some("1-0"),
        "0-1" | "0–1" => Some("0-1"),
        "1/2-1/2" | "1/2" | "½-½" | "½–½" => Some("1/2-1/2"),
        _ => None,
    }
}

/// Many programs leave quotes and backslashes unescaped, so only `"]` ends a value, and one that
/// looks escaped does so if there is no other.
fn read_tag(line: &str) -> Option<(Token<'_>, usize)> {
    let (name, rest) = line[1..].split_once('"')?;
    let name = name.trim();
    if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c)) {
        return None;
    }
    let mut ends = rest.match_indices('"').filter_map(|(quote, _)| {
        Some((&rest[..quote], rest[quote + 1..].trim_start().strip_prefix(']')?))
    });
    let is_escaped = |value: &str| value.bytes().rev().take_while(|&b| b == b'\\').count() % 2 == 1;
    let (value, after) =
        ends.clone().find(|(value, _)| !is_escaped(value)).or_else(|| ends.next_back())?;
    Some((Token::Tag(name, value), line.len() - after.len()))
}

pub fn unescape(value: &str) -> String {
    let mut text = String::with_capacity(value.len());
    let mut symbols = value.chars().peekable();
    while let Some(symbol) = symbols.next() {
        let escaped = symbols.next_if(|next| symbol == '\\' && matches!(next, '\\' | '"'));
        text.push(escaped.unwrap_or(symbol));
    }
    text
}
