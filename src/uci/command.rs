//! Splitting a line into a command and its words.

use super::console::Extra;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Uci,
    IsReady,
    SetOption,
    NewGame,
    Position,
    Go,
    Stop,
    PonderHit,
    Quit,
    /// Part of the protocol, but this engine has nothing to do for it.
    Ignored,
    Console(Extra),
}

impl Command {
    /// The first command on the line and the words after it. Unknown words before it are skipped.
    pub fn find(line: &str) -> Option<(Self, Vec<&str>)> {
        let mut words = line.split_whitespace();
        Some((words.find_map(Self::named)?, words.collect()))
    }

    fn named(word: &str) -> Option<Self> {
        Some(match word {
            "uci" => Self::Uci,
            "isready" => Self::IsReady,
            "setoption" => Self::SetOption,
            "ucinewgame" => Self::NewGame,
            "position" => Self::Position,
            "go" => Self::Go,
            "stop" => Self::Stop,
            "ponderhit" => Self::PonderHit,
            "quit" => Self::Quit,
            "debug" | "register" => Self::Ignored,
            _ => Self::Console(Extra::named(word)?),
        })
    }
}

/// The words before `keyword` and those after it.
pub fn split_at<'a>(words: &'a [&'a str], keyword: &str) -> (&'a [&'a str], &'a [&'a str]) {
    match words.iter().position(|word| word.eq_ignore_ascii_case(keyword)) {
        Some(index) => (&words[..index], &words[index + 1..]),
        None => (words, &[]),
    }
}

/// The name and the value in the `words` that end a `setoption` line. The value may be a path, so its
/// spaces are kept as they are.
pub fn option_assignment<'a>(words: &[&str], line: &'a str) -> (String, &'a str) {
    let (name, value) = split_at(split_at(words, "name").1, "value");
    let before = value
        .iter()
        .fold(line, |rest, _| rest.trim_end().trim_end_matches(|c: char| !c.is_whitespace()));
    (name.join(" "), line[before.len()..].trim())
}
