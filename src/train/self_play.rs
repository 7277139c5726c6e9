//! Games of the engine against itself, turned into labelled positions.

use super::sample::Sample;
use crate::chess::{Color, Game, Outcome, Position};
use crate::search::{Engine, Limits, Score};
use crate::self_play::{self, Turn, random_opening};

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
    let (mut positions, mut for_white) = (Vec::new(), Vec::new());
    let scores = self_play::play(engine, &mut game, |game, scores| {
        let mover = !game.position().turn();
        for_white.extend(scores.last().map(|score| seen_by_white(mover, *score)));
        if result(game, &for_white).is_some() {
            return Turn::Stop;
        }
        positions.push(game.position().clone());
        Turn::Search(limits.clone())
    });
    let winner = result(&game, &for_white).and_then(End::color);
    let first_ply = game.moves().len() - scores.len();
    let sample = |((position, score), ply): ((Position, Score), usize)| {
        let centipawns = score.centipawns();
        let is_telling = centipawns.abs() < WINNING.0
            && !position.in_check()
            && position.is_quiet(game.moves()[ply]);
        let half_points = winner.map_or(1, |winner| 2 * (position.turn() == winner) as u8);
        is_telling.then_some(Sample {
            position,
            centipawns: centipawns as i16,
            half_points,
            ply: ply as u16,
        })
    };
    positions.into_iter().zip(scores).zip(first_ply..).filter_map(sample).collect()
}

fn seen_by_white(mover: Color, score: Score) -> i32 {
    if mover == Color::White { score } else { -score }.centipawns()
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
