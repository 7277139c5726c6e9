//! The coordinates of the C5 key in words.

/// How one coordinate is shown to people.
pub struct Coordinate {
    pub name: &'static str,
    /// A column heading of at most four characters.
    pub heading: &'static str,
    pub meaning: &'static str,
}

const fn coordinate(
    name: &'static str,
    heading: &'static str,
    meaning: &'static str,
) -> Coordinate {
    Coordinate { name, heading, meaning }
}

/// The coordinates in the order in which they are compared.
pub const COORDINATES: [Coordinate; 14] = [
    coordinate(
        "terminal",
        "end",
        "after the worst reply: 1 if the opponent is mated, -1 if the mover is",
    ),
    coordinate("material", "mat", "after the worst reply: the mover's lead in pawns"),
    coordinate("pressure", "pres", "after the worst reply: enemy fragility less the mover's"),
    coordinate("control", "ctl", "after the worst reply: the mover's counts less the opponent's"),
    coordinate(
        "mobility",
        "mob",
        "after the worst reply: the mover's pseudo-legal moves less the opponent's",
    ),
    coordinate("mate", "mate", "1 if the move mates"),
    coordinate("captured", "capt", "the value of the piece taken"),
    coordinate(
        "entry",
        "entr",
        "1 for a capture that breaks the tension on a defended square with greater force",
    ),
    coordinate("release", "rel", "the tension that goes from the target square"),
    coordinate("surplus", "surp", "the mover's count on the target square less the opponent's"),
    coordinate("enemy flips", "eflp", "flipped squares that hold an enemy piece"),
    coordinate("resolved", "res", "other squares that cease to be contested"),
    coordinate("replies eliminated", "elim", "how many fewer legal moves the opponent has"),
    coordinate("flips", "flip", "squares on which the mover gains the greater count"),
];
