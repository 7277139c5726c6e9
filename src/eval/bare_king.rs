//! Mating a bare king. Self-play stops long before, so the net has never seen it done, and these
//! numbers are set by judgement.

use crate::chess::{BitBoard, Color, Piece, Position, Square};

/// In centipawns. Above what the net makes of the same force against a king and pawns, so that the
/// last pawn is worth taking.
const WON: i32 = 1500;
const PAWN: i32 = 100;
/// For each rank or file that the bare king is from the centre, and that the kings are together.
const TO_EDGE: i32 = 50;
const CLOSER: i32 = 25;
/// With bishop and knight, for each step that it is from the long diagonal of the other colour.
const TO_CORNER: i32 = 100;

/// The score for the side to move, if one side has a bare king and the other's pieces decide the game.
#[inline]
pub fn score(position: &Position) -> Option<i32> {
    let prey = Color::ALL.into_iter().find(|&color| position.side(color).len() == 1)?;
    let lead = lead(position, !prey)?;
    Some(if prey == position.turn() { -lead } else { lead })
}

/// Whether the static score of `position`, which is `centipawns`, is a win by this rule.
#[inline]
pub fn is_rule_score(position: &Position, centipawns: i32) -> bool {
    centipawns.abs() >= WON && score(position).is_some()
}

#[cold]
fn lead(position: &Position, hunter: Color) -> Option<i32> {
    let force = position.side(hunter) - position.pieces(Piece::King);
    let is_stalemate =
        position.turn() != hunter && !position.has_legal_move() && !position.in_check();
    if is_stalemate || (force == position.pieces(Piece::Knight) && force.len() <= 2) {
        return Some(0);
    }
    let bishops = position.pieces(Piece::Bishop);
    let shades = [BitBoard::DARK_SQUARES, BitBoard::LIGHT_SQUARES].map(|it| bishops & it);
    let [dark, light] = shades.map(|bishops| !bishops.is_empty());
    let needs_corner = position.straight_sliders().is_empty() && !(dark && light);
    if needs_corner && (bishops.is_empty() || position.pieces(Piece::Knight).is_empty()) {
        return None;
    }
    let coordinates = |square: Square| (square.file() as i32, square.rank() as i32);
    let (file, rank) = coordinates(position.king(!hunter));
    let (hunter_file, hunter_rank) = coordinates(position.king(hunter));
    let from_centre = [file, rank].map(|line| (3 - line).max(line - 4));
    let distance = (file - hunter_file).abs() + (rank - hunter_rank).abs();
    let off_diagonal = (if dark { 7 - file } else { file } - rank).abs();
    Some(
        WON + PAWN * position.material(hunter)
            + TO_EDGE * (from_centre[0] + from_centre[1])
            + CLOSER * (14 - distance)
            + TO_CORNER * off_diagonal * needs_corner as i32,
    )
}
