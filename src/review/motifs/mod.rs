//! Finding the tactics that a refutation uses. A pattern that is only on the board is no reason:
//! the line must cash it in.

mod defenders;
mod lines;
mod targets;

use super::reason::{Motif, Reason};
use super::refutation::{Line, Refutation};
use crate::chess::{BitBoard, Move, Piece, Position, Square, attacks, pawn_value};

/// The last ply at which a tactic may begin. Beyond it the line says little about the mistake.
const LAST_PLY: usize = 4;
const AFTERMATH_PAWNS: i32 = 3;
const MAX_REASONS: usize = 2;
/// If the better move would have won this many times what the mistake loses, the loss is beside the point.
const MISSED_GAIN_RATIO: i32 = 2;

/// Each looks at the attacker's move at one ply.
const MOTIFS: [fn(&Refutation, usize) -> Option<Reason>; 8] = [
    targets::loose_piece,
    lines::discovered_attack,
    targets::fork,
    lines::skewer,
    lines::pin,
    defenders::removed,
    defenders::distracted,
    targets::trapped,
];

/// Why `mistake` is worse in `position` than the line `better`, given the best `replies` to it.
pub fn find(position: &Position, mistake: Move, better: &[Move], replies: &[Move]) -> Vec<Reason> {
    let (mover, better) = (position.turn(), Line::new(position.clone(), better));
    let line = Line::new(position.after(mistake), replies);
    let mut reasons = Vec::new();
    if let Some(moves) = better.mate_by(mover).filter(|_| line.mate_by(mover).is_none()) {
        let first = better.moves[0];
        let reason = Reason::new(Motif::MateMissed, format!("Misses mate in {moves}"));
        reasons.push(reason.threats([(first.from, first.to)]).on([position.king(!mover)]));
    }
    if let Some(moves) = line.mate_by(!mover) {
        let sentence = format!("Allows mate in {moves} with {}", line.positions[0].san(replies[0]));
        let threats = replies.iter().take(LAST_PLY + 1).step_by(2).map(|mv| (mv.from, mv.to));
        let reason = Reason::new(Motif::MateAllowed, sentence).threats(threats);
        reasons.push(reason.on([line.positions[0].king(mover)]));
    }

    // What the better move loses too is no fault of this one, and what both take is no credit to it.
    let better_gain = better.settled_material(1) - position.material(mover);
    let shared_gain = better_gain.min(position.gain(mistake));
    let missed_gain = better_gain - shared_gain;
    let par =
        position.material(!mover) - shared_gain + (missed_gain - 1).max(0) / MISSED_GAIN_RATIO;
    let refutation = &Refutation { line, attacker: !mover, par };
    // What follows the first tactic, or the win of a piece, is only the aftermath.
    let is_open = |&ply: &usize| refutation.position(ply).material(!mover) < par + AFTERMATH_PAWNS;
    let mut plies = (0..replies.len().min(LAST_PLY + 1)).step_by(2).take_while(is_open);
    let first_tactics = plies.find_map(|ply| {
        let found = MOTIFS.iter().filter_map(|find| find(refutation, ply));
        let found: Vec<_> = found.map(|reason| refutation.led_up_to(ply, reason)).collect();
        (!found.is_empty()).then_some(found)
    });
    reasons.extend(first_tactics.unwrap_or_default());
    reasons.truncate(MAX_REASONS);
    reasons
}

/// In pawns, with the king above all.
fn worth(position: &Position, square: Square) -> i32 {
    match position.kind_on(square) {
        Piece::King => i32::MAX,
        piece => pawn_value(piece),
    }
}

/// The squares that the piece on `from` bears on.
fn reach(position: &Position, from: Square) -> BitBoard {
    let bearing = |color| attacks(position.kind_on(from), color, from, position.occupied());
    position.color_on(from).map_or(BitBoard::EMPTY, bearing)
}

/// The friends that bear on the piece on `square`.
fn guards(position: &Position, square: Square) -> BitBoard {
    let friends = position.color_on(square).map_or(BitBoard::EMPTY, |color| position.side(color));
    position.attackers(square, position.occupied()) & friends
}
