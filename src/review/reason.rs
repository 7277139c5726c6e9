//! Why a move is a mistake, in a sentence and on the board.

use crate::chess::{Position, Square, piece_name};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Motif {
    MateAllowed,
    MateMissed,
    /// A piece with no defender.
    Hanging,
    Outnumbered,
    /// A defended piece that a lesser one takes.
    EnPrise,
    Fork,
    Pin,
    Skewer,
    DiscoveredAttack,
    Overloaded,
    /// A defender that is driven away.
    Deflection,
    /// A defender that is taken.
    RemovedDefender,
    Trapped,
}

pub type Arrow = (Square, Square);

#[derive(Clone, Debug, serde::Serialize)]
pub struct Reason {
    pub motif: Motif,
    /// Without its full stop.
    pub sentence: String,
    /// The attacker's moves and attacks.
    #[serde(skip)]
    pub threats: Vec<Arrow>,
    /// The defenders' guards.
    #[serde(skip)]
    pub duties: Vec<Arrow>,
    /// The pieces in trouble.
    #[serde(skip)]
    pub squares: Vec<Square>,
}

impl Reason {
    pub fn new(motif: Motif, sentence: String) -> Self {
        Self { motif, sentence, threats: Vec::new(), duties: Vec::new(), squares: Vec::new() }
    }

    pub fn threats(mut self, arrows: impl IntoIterator<Item = Arrow>) -> Self {
        self.threats.extend(arrows);
        self
    }

    pub fn duties(mut self, arrows: impl IntoIterator<Item = Arrow>) -> Self {
        self.duties.extend(arrows);
        self
    }

    pub fn on(mut self, squares: impl IntoIterator<Item = Square>) -> Self {
        self.squares.extend(squares);
        self
    }
}

/// Such as "the queen on d8".
pub fn the(position: &Position, square: Square) -> String {
    format!("the {} on {square}", piece_name(position.kind_on(square)))
}

pub fn times(count: i32) -> String {
    match count {
        1 => "once".into(),
        2 => "twice".into(),
        _ => format!("{count} times"),
    }
}
