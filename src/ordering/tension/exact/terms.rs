//! What the policies of exact search are told about a move.
//!
//! The exchange graph and the mates that a quiet move threatens are left out, because they save no nodes.

use crate::ordering::tension::parts::Parts;
use crate::ordering::tension::terms::terms;

terms! {
    /// The plies left, and whether the mover is in check.
    Horizon [8, 2];
    /// The plies left now and in the last pass of an exact search.
    Passes [5, 5];
    /// The pieces on the board, kings and pawns apart.
    Phase [8];
    /// The pawns that a move must win to cut off.
    Enough [15] WINDOW;
    /// The pawns that it must win to be the best so far.
    Needed [15] WINDOW;
    /// The enemy king's flights, and the squares round it that the mover holds once and twice.
    KingAttack [5, 4, 3] KING;
    /// The flights of the mover's king, and the squares round it that the enemy holds.
    Shelter [4, 4] KING;

    /// The piece, both counts on its square, and whether a lesser piece attacks it.
    Origin [6, 4, 4, 2] SAFETY;
    /// What the piece itself stands to lose, and the most that another does.
    EnPrise [5, 5] SAFETY;
    /// The greatest attacked friend that it alone guards.
    Guard [5] SAFETY;
    /// The squares round the enemy king that it alone holds, and those round its own.
    RingControl [3, 3] KING;

    /// The piece, and what it takes or promotes to.
    Gain [6, 9];
    /// The piece, whether the exchange holds, and whether it checks directly, by discovery or both.
    Check [6, 2, 4];
    /// Whether it takes the piece that moved last, and whether it moves its side's last one again.
    Recent [2, 2];
    /// The piece or a pawn's push, both counts on its target, and whether a lesser piece attacks it.
    Target [7, 4, 4, 2] SAFETY;
    /// The gain less what is needed, and whether it checks.
    Surplus [9, 2] WINDOW;
    /// The same, less the most that the enemy could then win.
    Margin [9, 2] WINDOW SAFETY;
    /// The most that another piece stands to lose, and whether the move guards it or stops its attacker.
    Defence [5, 2, 2] SAFETY;
    /// The greatest piece that it newly threatens, whether there are two, and whether it is safe itself.
    NewThreat [5, 2, 2] THREATS;
    /// The enemies that it newly attacks, and the attacked friends that it newly guards.
    Pressure [3, 3] THREATS;
    /// The piece, and the free squares that it then reaches.
    Mobility [6, 8] THREATS;
    /// The enemy king's flights afterwards, the squares round it newly held twice, and whether it checks.
    MatingNet [4, 3, 2] KING;
    /// The piece, and its files and ranks from the enemy king.
    Approach [6, 4, 4] KING;
    /// Whether the move is quiet, and its history score.
    Score [2, 41] HISTORY;
    /// Which killer or counter move it is, and whether the exchange holds.
    Refutation [3, 2] HISTORY;

    /// The number of replies to a check.
    Replies [9] REPLIES;
    /// Among them: the king's steps, whether it or another can take the checker, and the blocks.
    Evasions [4, 2, 2, 3] REPLIES;
    /// The replies that capture.
    Captures [8] REPLIES;
    /// The gain less what is needed and what the best reply wins.
    WorstReply [9] REPLIES WINDOW;
    /// The replies that check.
    CounterChecks [7] REPLIES;
}

/// Takes in a move's terms. The policy sums their rows, and the trainer lists them.
pub trait TermSink: Clone {
    fn add_row(&mut self, row: usize);

    #[inline(always)]
    fn add<const AXES: usize>(&mut self, term: Term, coordinates: [usize; AXES]) {
        self.add_row(term.row(coordinates));
    }
}

/// Pawns as a coordinate: nothing, a pawn or two, a minor piece, a rook, or more.
#[inline]
pub fn worth(pawns: i32) -> usize {
    [0, 1, 1, 2, 2, 3, 4][pawns.clamp(0, 6) as usize]
}
