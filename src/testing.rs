//! Positions for the unit tests.

use cozy_chess::Board;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::chess::Position;

pub const FIXTURE: &str = "r1bqkb1r/pppp1ppp/2n2n2/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR w KQkq - 4 4";

/// More legal moves than the 218 that can arise in play.
pub const MANY_MOVES: &str = "2Q2Q2/Q6Q/1Q4Q1/3Q4/Q4Q1Q/2Q4Q/pp2Q3/knQ3QK w - -";

/// Starts that make stalemate, promotion, en passant and castling common.
const SHARP_STARTS: [&str; 5] = [
    "r3k2r/1P4P1/8/2pPp3/3pPp2/8/1p4p1/R3K2R w KQkq -",
    "7k/5K2/7p/8/6Q1/8/8/8 w - -",
    "k7/p1K5/P7/8/8/5r2/6q1/1R6 w - -",
    "4k3/pppppppp/8/8/8/8/PPPPPPPP/4K3 w - -",
    "8/2p5/8/KP5r/1R3p1k/8/4P1P1/8 w - -",
];

pub fn position(fen: &str) -> Position {
    fen.parse().unwrap()
}

/// Runs `check` on positions from random games of chess and Chess960, the same on every run.
pub fn for_random_positions(cases: u32, check: impl Fn(&Position)) {
    let starts = prop_oneof![
        Just(Position::default()),
        (0..960u32).prop_map(|index| position(&format!("{:#}", Board::chess960_startpos(index)))),
        proptest::sample::select(&SHARP_STARTS[..]).prop_map(position),
    ];
    let lengths = prop_oneof![0..8usize, 0..60usize, 0..250usize];
    let games = (starts, lengths, any::<u64>()).prop_map(|(mut position, plies, seed)| {
        let mut random = fastrand::Rng::with_seed(seed);
        for _ in 0..plies {
            let Some(mv) = random.choice(position.legal_moves()) else { break };
            position = position.after(mv);
        }
        position.to_string()
    });
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&games, |fen| {
        check(&position(&fen));
        Ok(())
    });
    outcome.unwrap();
}

/// The position with the board turned over and the colours swapped.
pub fn mirrored(original: &Position) -> Position {
    let swap_case = |c: char| match c {
        'a'..='z' => c.to_ascii_uppercase(),
        _ => c.to_ascii_lowercase(),
    };
    let fen = original.to_string();
    let fields: Vec<&str> = fen.split(' ').collect();
    let board = fields[0].rsplit('/').collect::<Vec<_>>().join("/");
    let [board, rights] =
        [&board, fields[2]].map(|text| text.chars().map(swap_case).collect::<String>());
    let en_passant =
        original.legal_en_passant().map_or("-".into(), |at| at.flip_rank().to_string());
    position(&format!("{board} {} {rights} {en_passant} {}", !original.turn(), fields[4]))
}
