//! A game as PGN holds it.

use crate::chess::Game;

/// A game's tag pairs, in the order of the file.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Tags(Vec<(String, String)>);

impl Tags {
    /// The value of a tag, whose name may be in any case.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    pub fn push(&mut self, name: &str, value: impl Into<String>) {
        self.0.push((name.into(), value.into()));
    }

    /// Gives a tag this value, in its old place if it has one.
    pub fn set(&mut self, name: &str, value: String) {
        match self.0.iter_mut().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
            Some((_, old)) => *old = value,
            None => self.push(name, value),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }
}

/// A game whose moves are known to be legal. It displays as PGN.
#[derive(Clone, Debug)]
pub struct Record {
    pub tags: Tags,
    pub game: Game,
    /// `comments[n]` stands after `n` plies, and is empty if there is none. A replayed game has
    /// one for each of its positions.
    pub comments: Vec<String>,
}
