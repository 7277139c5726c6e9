//! A side's accuracy by the formula of <https://lichess.org/page/accuracy>, so that the two compare.

use super::verdict::Verdict;
use crate::chess::{Color, Position};

/// Lichess takes this for the start position, without a search.
const START_CENTIPAWNS: i32 = 15;
/// Mates count as this too.
const MAX_CENTIPAWNS: i32 = 1000;

pub fn of(verdicts: &[Verdict], color: Color) -> Option<f64> {
    let first = verdicts.first()?;
    let before = first.best_score.normalised(&first.position).centipawns();
    let start = match first.position.turn() {
        _ if first.position == Position::default() => START_CENTIPAWNS,
        Color::White => before,
        Color::Black => -before,
    };
    let sign = if color == Color::White { 1 } else { -1 };
    let scores = [start].into_iter().chain(verdicts.iter().map(|it| it.score.centipawns()));
    let wins: Vec<f64> = scores.map(|score| win_percent(sign * score)).collect();
    game_accuracy(&wins, usize::from(first.position.turn() != color))
}

/// Halfway between the harmonic mean of a side's moves, and their mean weighted by how much the
/// chances were swinging. `wins` has the side's chances before each ply, and after the last.
fn game_accuracy(wins: &[f64], first_ply: usize) -> Option<f64> {
    let plies = wins.len() - 1;
    let window = (plies / 10).clamp(2, 8);
    let (mut count, mut reciprocals, mut weighted, mut weights) = (0.0, 0.0, 0.0, 0.0);
    for ply in (first_ply..plies).step_by(2) {
        let accuracy = move_accuracy(wins[ply] - wins[ply + 1]);
        let weight =
            deviation(&wins[(ply + 2).saturating_sub(window)..][..window]).clamp(0.5, 12.0);
        count += 1.0;
        reciprocals += accuracy.max(1.0).recip();
        weighted += weight * accuracy;
        weights += weight;
    }
    (first_ply < plies).then(|| f64::midpoint(count / reciprocals, weighted / weights))
}

fn win_percent(centipawns: i32) -> f64 {
    let centipawns = f64::from(centipawns.clamp(-MAX_CENTIPAWNS, MAX_CENTIPAWNS));
    100.0 / (1.0 + (-0.003_682_08 * centipawns).exp())
}

/// Lichess adds the last point to allow for imperfect analysis.
fn move_accuracy(fall: f64) -> f64 {
    (103.1668 * (-0.04354 * fall).exp() - 3.1669 + 1.0).clamp(0.0, 100.0)
}

fn deviation(values: &[f64]) -> f64 {
    let mean = |total: f64| total / values.len() as f64;
    let centre = mean(values.iter().sum());
    mean(values.iter().map(|value| (value - centre).powi(2)).sum()).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_blunder_among_perfect_moves_counts_for_far_more_than_its_share() {
        // A fall of 40 points scores 15.91. Of ten moves, the harmonic mean is then 65.42, and the
        // weighted mean is (12 * 15.91 + 9 * 0.5 * 100) / 16.5 = 38.84.
        let wins = [[50.0; 11].as_slice(), &[10.0; 10]].concat();
        assert!((game_accuracy(&wins, 0).unwrap() - 52.13).abs() < 0.01);
        assert!((game_accuracy(&wins, 1).unwrap() - 100.0).abs() < 0.01);
        assert_eq!(game_accuracy(&[50.0, 50.0], 1), None);
    }

    #[test]
    fn chances_follow_the_published_curve_up_to_ten_pawns() {
        let percents = [0, 100, -300, 1000, 31_000].map(|it| win_percent(it).round() as i32);
        assert_eq!(percents, [50, 59, 25, 98, 98]);
    }
}
