//! Quick games of the engine against itself, weak enough to be full of mistakes to punish.

use crate::chess::{Game, Position};
use crate::ordering::Ordering;
use crate::search::{Engine, Limits, Settings, SetupError};
use crate::self_play::{self, Turn, random_opening};

const RANDOM_PLIES: usize = 6;
/// Each side draws its depth from this range. Such players miss tactics, which so stay on the board.
const DEPTHS: std::ops::RangeInclusive<u32> = 1..=2;
const MAX_PLIES: usize = 200;
/// A game is given up after this many plies without a capture or a pawn move.
const MAX_CLOCK: u32 = 30;

/// Games from the usual start seldom reach the endings where zugzwang and pawn races arise, so some
/// start with only these pieces behind the pawns.
const THIN_BACK_RANKS: [&str; 4] = ["4k3", "4k3", "1n2k3", "2b1k3"];
const THIN_GAMES_IN_TEN: u32 = 3;

pub struct WeakGames(Engine);

impl WeakGames {
    pub fn new() -> Result<Self, SetupError> {
        Engine::new(Settings { hash_mb: 1, ordering: Ordering::STANDARD, ..Settings::default() })
            .map(Self)
    }

    /// The game that belongs to `seed`.
    pub fn play(&mut self, seed: u64) -> Game {
        let mut random = fastrand::Rng::with_seed(seed);
        let start = start(&mut random);
        let limits = [(); 2].map(|()| Limits::depth(random.u32(DEPTHS)));
        let mut game = random_opening(start, RANDOM_PLIES, &mut random);
        self_play::play(&mut self.0, &mut game, |game, _| {
            let position = game.position();
            if game.moves().len() >= MAX_PLIES || position.halfmove_clock() >= MAX_CLOCK {
                return Turn::Stop;
            }
            Turn::Search(limits[position.turn() as usize].clone())
        });
        game
    }
}

fn start(random: &mut fastrand::Rng) -> Position {
    if random.u32(..10) >= THIN_GAMES_IN_TEN {
        return Position::default();
    }
    let back = THIN_BACK_RANKS[random.u32(..THIN_BACK_RANKS.len() as u32) as usize];
    let fen = format!("{back}/pppppppp/8/8/8/8/PPPPPPPP/{} w - -", back.to_uppercase());
    fen.parse().expect("each thin back rank makes a valid position")
}
