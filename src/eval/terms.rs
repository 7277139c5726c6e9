//! The terms of the evaluation. Each is a small table of weights, and all lie end to end in one list.

use crate::chess::BitBoard;

macro_rules! terms {
    ($($(#[$doc:meta])* $name:ident: $rows:literal x $columns:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Term {
            $($(#[$doc])* $name,)*
        }

        impl Term {
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            /// Rows and columns. The columns of most terms are the steps of a scale.
            pub const fn shape(self) -> (usize, usize) {
                match self {
                    $(Self::$name => ($rows, $columns),)*
                }
            }
        }
    };
}

terms! {
    Tempo: 1 x 1,
    /// By piece.
    Material: 5 x 1,
    /// By piece and rank, then by file from the edge.
    Placement: 48 x 4,
    // Mobility counts the squares that no enemy pawn guards and no pawn or king of ours holds.
    KnightMobility: 1 x 9,
    BishopMobility: 1 x 14,
    RookMobility: 1 x 15,
    QueenMobility: 1 x 28,
    BishopPair: 1 x 1,
    /// For each of our pawns on a bishop's colour.
    BishopPawn: 1 x 1,
    /// A knight, then a bishop, that a pawn supports and none can drive off.
    Outpost: 2 x 1,
    MinorBehindPawn: 1 x 1,
    /// A file without our pawns, then one without any.
    RookFile: 2 x 1,
    /// Squares where our count is the greater: in the centre, then in the enemy's half.
    Control: 2 x 1,
    DoubledPawn: 1 x 1,
    IsolatedPawn: 1 x 1,
    /// A pawn that none of ours can come to support, with no enemy pawn in front of it.
    ExposedPawn: 1 x 1,
    // These pawn terms go by rank, from the second.
    SupportedPawn: 1 x 6,
    AbreastPawn: 1 x 6,
    Passer: 1 x 6,
    BlockedPasser: 1 x 6,
    /// Its next square is empty, and we are not outnumbered there.
    FreePasser: 1 x 6,
    /// For each step from that square to our king, then to the enemy's.
    PasserKingDistance: 2 x 6,
    /// The enemy has only its king to catch it, and that is too far.
    UnstoppablePasser: 1 x 1,
    /// On a file beside the king, then on its own: by the ranks up to our nearest pawn, or none.
    Shelter: 2 x 5,
    /// The same for the nearest enemy pawn.
    Storm: 2 x 6,
    /// Without our queen, then with it: by our counts summed round the enemy king.
    KingZoneAttacks: 2 x 14,
    /// Likewise, by the squares beside it that we bear on and that only it guards.
    KingWeakSquares: 2 x 5,
    /// By officer, for each square of the zone that it reaches.
    KingZoneReach: 4 x 1,
    /// By officer, if it can check from a safe square.
    SafeCheck: 4 x 1,
    /// By the kinds of threat in `threats.rs`: those of the side to move,
    ThreatInHand: 12 x 1,
    /// and those of the other side.
    ThreatToMeet: 12 x 1,
}

impl Term {
    /// The length of the list.
    pub const WEIGHTS: usize = Self::STARTS[Self::ALL.len()];

    const STARTS: [usize; Self::ALL.len() + 1] = {
        let (mut starts, mut place) = ([0; _], 0);
        while place < Self::ALL.len() {
            let (rows, columns) = Self::ALL[place].shape();
            starts[place + 1] = starts[place] + rows * columns;
            place += 1;
        }
        starts
    };

    /// The place of a weight in the list. The last column stands for all beyond it.
    #[inline]
    pub fn at(self, row: usize, column: usize) -> usize {
        let (rows, columns) = self.shape();
        debug_assert!(row < rows, "{self:?} has no row {row}");
        Self::STARTS[self as usize] + row * columns + column.min(columns - 1)
    }
}

/// Hears how many times each weight applies. The search sums them, and the tuner lists them.
pub trait Tally: Default {
    fn add(&mut self, weight: usize, times: i32);

    #[inline]
    fn once(&mut self, weight: usize) {
        self.add(weight, 1);
    }

    /// A row of a one-column term, once for each of `squares`.
    #[inline]
    fn each(&mut self, term: Term, row: usize, squares: BitBoard) {
        self.add(term.at(row, 0), squares.len() as i32);
    }
}
