//! Random openings, which keep the games of a deterministic engine apart.

use crate::chess::{Game, Position};

/// Up to `plies` random moves from `start`.
pub fn random_opening(start: Position, plies: usize, random: &mut fastrand::Rng) -> Game {
    let mut game = Game::new(start);
    while game.moves().len() < plies
        && let moves @ [_, ..] = game.position().legal_moves().as_slice()
    {
        // A draw of fixed width gives the same openings on every platform.
        game.play(moves[random.u32(..moves.len() as u32) as usize]);
    }
    game
}
