//! Samples from the PGN of a match, whose comments start with the mover's normalised score.

use std::path::Path;

use super::{DECIDED, Sample};
use crate::chess::Color;
use crate::eval::chances::Model;
use crate::formats::input;
use crate::formats::pgn::Record;
use crate::train::TrainError;

pub fn read_match(path: &Path) -> Result<Vec<Sample>, TrainError> {
    let mut samples = Vec::new();
    for raw in input::games(path)? {
        let raw = raw?;
        let record = raw.replay().map_err(|fault| {
            TrainError::Damaged(format!("{}:{}", raw.file, fault.line).into(), fault.to_string())
        })?;
        samples.extend(of_game(&record).into_iter().flatten());
    }
    if samples.is_empty() {
        let cause = "it has no finished game with scores in its comments";
        return Err(TrainError::Damaged(path.into(), cause.into()));
    }
    Ok(samples)
}

/// `None` for an unfinished or forfeited game, whose result says nothing about its scores.
fn of_game(Record { tags, game, comments }: &Record) -> Option<Vec<Sample>> {
    let for_white =
        ["0-1", "1/2-1/2", "1-0"].iter().position(|&it| tags.get("Result") == Some(it))?;
    if tags.get("Termination").is_some_and(|it| !matches!(it, "normal" | "adjudication")) {
        return None;
    }
    let (mut position, mut samples) = (game.start().clone(), Vec::new());
    for ((&mv, comment), ply) in game.moves().iter().zip(&comments[1..]).zip(0..=u16::MAX) {
        let next = position.after(mv);
        let score = pawns(comment).map(|pawns| Model::FITTED.denormalise(pawns, &position));
        if let Some(score) = score.filter(|score| score.abs() < f64::from(DECIDED)) {
            let half_points =
                if position.turn() == Color::White { for_white } else { 2 - for_white };
            let (centipawns, half_points) = (score.round() as i16, half_points as u8);
            let is_quiet = !position.in_check() && position.is_quiet(mv);
            samples.push(Sample { position, centipawns, half_points, ply, is_quiet });
        }
        position = next;
    }
    Some(samples)
}

/// The score in a comment such as `+0.31/9 0.012s`, unless it is a mate.
fn pawns(comment: &str) -> Option<f64> {
    comment.split_once('/')?.0.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::pgn::Games;

    fn samples(pgn: &str) -> Option<Vec<(i16, u8)>> {
        let record = Games::new(pgn.as_bytes()).next().unwrap().unwrap().replay().unwrap();
        Some(of_game(&record)?.iter().map(|it| (it.centipawns, it.half_points)).collect())
    }

    #[test]
    fn scores_return_to_the_units_of_the_search_with_the_result_for_the_mover() {
        let moves =
            "1. e4 {book} f6 {-1.00/9 0.1s} 2. d4 {+2.00/9 0.1s} g5 {-M2/9} 3. Qh5# {+M1/9}";
        let pawn = Model::FITTED.midpoint[0] as i16;
        let won = format!("[Result \"1-0\"]\n{moves} 1-0");
        assert_eq!(samples(&won), Some(vec![(-pawn, 0), (2 * pawn, 2)]));
        assert_eq!(samples(&format!("[Termination \"time forfeit\"]\n{won}")), None);
        assert_eq!(samples("[Result \"*\"]\n1. e4 {+0.20/9} *"), None);
    }
}
