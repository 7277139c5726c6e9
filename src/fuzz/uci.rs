//! UCI commands, with searches cut short and without the threads that a session has.

use std::io;

use crate::chess::Game;
use crate::search::{Engine, Limits, Settings};
use crate::uci::command::{Command, option_assignment};
use crate::uci::go::Go;
use crate::uci::input::read_line;
use crate::uci::output::Output;
use crate::uci::position::read_game;
use crate::work::Control;

const NODES: u64 = 100;
const SEARCHES: usize = 2;

pub fn conversation(mut input: &[u8]) {
    let (mut settings, mut game, mut searches) = (Settings::default(), Game::default(), 0);
    while let Ok(Some(line)) = read_line(&mut input) {
        match Command::find(&line.text) {
            Some((Command::SetOption, words)) => set_option(&mut settings, &words, &line.text),
            Some((Command::Position, words)) => {
                game = read_game(&words, settings.variant()).map_or(game, |(new, _)| new);
            }
            Some((Command::Go, words)) if searches < SEARCHES => {
                searches += 1;
                search(&settings, &game, Go::read(&words, game.position()).limits);
            }
            _ => {}
        }
    }
}

/// No path is followed, so that the fuzzer reads no file of the machine's.
fn set_option(settings: &mut Settings, words: &[&str], line: &str) {
    let ((name, value), before) = (option_assignment(words, line), settings.clone());
    if !name.eq_ignore_ascii_case("EvalFile") && settings.set(&name, value).is_err() {
        assert_eq!(*settings, before);
    }
    settings.syzygy_path.clear();
}

fn search(settings: &Settings, game: &Game, limits: Limits) {
    let settings = Settings { hash_mb: 1, threads: 1, count_probes: true, ..settings.clone() };
    let limits = Limits { nodes: Some(limits.nodes.unwrap_or(NODES).min(NODES)), ..limits };
    let mut engine = Engine::new(settings.clone()).expect("a small engine");
    let report = engine.search(game, &limits, &Control::default(), &mut |_| {});
    let root = game.position();
    assert!(report.best_move().map_or(!root.has_legal_move(), |mv| root.is_legal(mv)));
    Output(&mut io::sink()).report(root, &report, &settings).expect("a sink");
}
