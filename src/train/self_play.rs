//! Games of the engine against itself, turned into labelled positions.

use super::sample::Sample;
use crate::chess::{Color, Game, Outcome, Position};
use crate::lab::random_play::random_opening;
use crate::search::{Engine, Limits};
use crate::work::Control;

/// One more in half of the games, so that either side may be the first to think.
const RANDOM_PLIES: u32 = 8;
/// A game is won once the score has been this high for so many plies.
const WINNING: (i32, usize) = (1000, 4);
/// It is drawn once the score has been this low for so many, or at the limit on plies.
const LEVEL: (i32, usize) = (5, 20);
const MAX_PLIES: usize = 300;

/// The positions of the game that belongs to `seed`. Those in which the static score means little
/// are left out: in check, before a capture or promotion, or with the game decided.
pub fn play(engine: &mut Engine, limits: &Limits, seed: u64) -> Vec<Sample> {
    let mut random = fastrand::Rng::with_seed(seed);
    let plies = RANDOM_PLIES + random.u32(..2);
    let mut game = random_opening(Position::default(), plies as usize, &mut random);
    let (mut samples, mut for_white) = (Vec::new(), Vec::new());
    engine.clear();
    let winner = loop {
        if let Some(winner) = result(&game, &for_white) {
            break winner.color();
        }
        let report = engine.search(&game, limits, &Control::default(), &mut |_| {});
        let (position, mv) = (game.position(), report.lines[0].moves[0]);
        let score = report.lines[0].score.centipawns();
        for_white.push(if position.turn() == Color::White { score } else { -score });
        if report.depth > 0
            && score.abs() < WINNING.0
            && !position.in_check()
            && position.is_quiet(mv)
        {
            let ply = game.moves().len() as u16;
            let (position, centipawns) = (position.clone(), score as i16);
            samples.push(Sample { position, centipawns, half_points: 1, ply });
        }
        game.play(mv);
    };
    if let Some(winner) = winner {
        for sample in &mut samples {
            sample.half_points = 2 * (sample.position.turn() == winner) as u8;
        }
    }
    samples
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum End {
    Won(Color),
    Drawn,
}

impl End {
    fn color(self) -> Option<Color> {
        if let Self::Won(winner) = self { Some(winner) } else { None }
    }
}

fn result(game: &Game, for_white: &[i32]) -> Option<End> {
    let held = |plies: usize, test: fn(&i32) -> bool| {
        for_white.iter().rev().take_while(|score| test(score)).count() >= plies
    };
    match game.outcome() {
        Some(Outcome::Checkmate { winner }) => Some(End::Won(winner)),
        Some(_) => Some(End::Drawn),
        None if held(WINNING.1, |&score| score >= WINNING.0) => Some(End::Won(Color::White)),
        None if held(WINNING.1, |&score| -score >= WINNING.0) => Some(End::Won(Color::Black)),
        None => (game.moves().len() >= MAX_PLIES || held(LEVEL.1, |score| score.abs() <= LEVEL.0))
            .then_some(End::Drawn),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_is_adjudicated_only_on_scores_that_have_held() {
        let end = |scores: &[i32]| result(&Game::default(), scores);
        assert_eq!(end(&[0, -1000, -1200, -1100, -1000]), Some(End::Won(Color::Black)));
        assert_eq!(end(&[1000, 1000, 1000, 1000, 900]), None);
        assert_eq!([end(&[3; 19]), end(&[3; 20])], [None, Some(End::Drawn)]);
    }
}
