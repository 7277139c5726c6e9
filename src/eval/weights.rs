//! Every number in the evaluation, in centipawns. They are set by judgement, not fitted.
//!
//! Arrays of six go by piece, from pawn to king.

use super::tapered::{Tapered, tapered as t};

pub const TEMPO: i32 = 15;

pub const MATERIAL: [Tapered; 6] =
    [t(75, 100), t(300, 300), t(310, 315), t(420, 550), t(940, 1020), t(0, 0)];
pub const BISHOP_PAIR: Tapered = t(25, 55);

/// For each file that a piece stands in from the nearer edge.
pub const CENTRAL_FILE: [Tapered; 6] = [t(3, -2), t(8, 8), t(3, 3), t(5, 0), t(1, 6), t(0, 11)];
/// For each rank that a piece stands in from the nearer edge.
pub const CENTRAL_RANK: [Tapered; 6] = [t(0, 0), t(8, 8), t(5, 3), t(-3, 2), t(0, 7), t(0, 10)];
/// For each rank that a piece has advanced.
pub const ADVANCE: [Tapered; 6] = [t(2, 3), t(3, 1), t(1, 1), t(4, 3), t(-2, 6), t(-14, 4)];
/// For a pawn on one of the four centre squares.
pub const CENTRE_PAWN: Tapered = t(12, 0);
/// For the king's file, from the edge inwards.
pub const KING_FILE: [Tapered; 4] = [t(15, 0), t(30, 0), t(0, 0), t(-15, 0)];

/// For each square that a kind of piece reaches and no enemy pawn guards.
pub const SAFE_REACH: [Tapered; 6] = [t(0, 0), t(5, 5), t(5, 5), t(3, 4), t(2, 3), t(0, 0)];
pub const ROOK_ON_OPEN_FILE: Tapered = t(16, 0);
pub const ROOK_AHEAD_OF_NO_PAWN: Tapered = t(14, 8);
/// For a knight that a pawn supports in the enemy's half.
pub const KNIGHT_OUTPOST: Tapered = t(20, 12);

pub const THREAT_BY_PAWN: Tapered = t(50, 35);
pub const THREAT_BY_LESSER_PIECE: Tapered = t(38, 22);
pub const OUTNUMBERED_ENEMY: Tapered = t(14, 22);

pub const DOUBLED_PAWN: Tapered = t(-8, -18);
pub const ISOLATED_PAWN: Tapered = t(-8, -10);
pub const SUPPORTED_PAWN: Tapered = t(9, 8);
pub const ABREAST_PAWN: Tapered = t(4, 3);

/// By the rank that a passed pawn has reached.
pub const PASSER: [Tapered; 8] =
    [t(0, 0), t(0, 4), t(0, 8), t(2, 22), t(18, 42), t(40, 85), t(85, 140), t(0, 0)];
/// By rank, how many times the two terms below count.
pub const PASSER_URGENCY: [i32; 8] = [0, 0, 0, 1, 2, 4, 5, 0];
/// For a passed pawn whose next square is empty and not outnumbered.
pub const PASSER_FREE: Tapered = t(3, 10);
/// For each step by which its own king is nearer to that square than the enemy's.
pub const PASSER_ESCORT: Tapered = t(0, 4);

pub const SHELTER_NEAR: Tapered = t(14, 0);
pub const SHELTER_FAR: Tapered = t(8, 0);
/// For each file at or beside the king with no pawn of its own.
pub const BARE_KING_FILE: Tapered = t(-12, 0);

// Danger to a king is summed in these units, and scores as its square over the divisor.
pub const DANGER_PER_ATTACK: i32 = 2;
pub const DANGER_PER_WEAK_SQUARE: i32 = 3;
pub const DANGER_PER_SAFE_CHECK: [i32; 6] = [0, 7, 4, 7, 5, 0];
pub const DANGER_LIMIT: i32 = 55;
pub const DANGER_DIVISOR: i32 = 4;
pub const DANGER_DIVISOR_WITHOUT_QUEEN: i32 = 14;

/// Against a bare king, for each step that it is from the centre, and that the kings are together.
pub const DRIVE_TO_EDGE: Tapered = t(0, 12);
pub const DRIVE_CLOSER: Tapered = t(0, 14);

pub const FULL_SCALE: i32 = 16;
pub const OPPOSITE_BISHOPS_SCALE: i32 = 8;
pub const DRAWISH_SCALE: i32 = 1;
