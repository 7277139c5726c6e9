//! What a program written against the first release may use. It must go on compiling and working.

mod common;

use std::error::Error;

use tension::{
    C5Key, Color, Engine, Evaluator, FenError, Field, Limits, Move, MoveError, OptionError,
    Ordering, Position, Ranker, Rays, Report, Settings, SetupError, Square, UnknownOrdering,
};

#[test]
fn every_public_item_is_still_there() -> Result<(), Box<dyn Error>> {
    let position: Position = common::FIXTURE.parse()?;
    let mate: Move = position.parse_move("Qxf7#")?;
    assert_eq!((position.uci(mate), position.to_string()), ("h5f7".into(), common::FIXTURE.into()));
    assert!(position.try_after(mate).is_some_and(|end| end.legal_moves().is_empty()));
    let _: FenError = "no".parse::<Position>().unwrap_err();
    let _: MoveError = Position::default().parse_move("Qxf7").unwrap_err();

    let field = Field::new(&position, Rays::Geometric);
    assert_eq!((field.count(Color::White, Square::F7), field.tension(Square::F7)), (2, 2));
    assert_eq!(Rays::Battery.to_string(), "battery");
    let (first, key): (Move, C5Key) = C5Key::rank_all(&position).remove(0);
    assert_eq!((first, key.coordinates()), (mate, [1, 0, 0, 0, 0, 1, 1, 1, 1, 1, 0, 4, 28, 2]));
    assert_eq!(Ranker::new("c5".parse()?).rank(&position).next(), Some(mate));
    assert!(Ordering::all().any(|ordering| ordering == Ordering::default()));
    let _: UnknownOrdering = "no".parse::<Ordering>().unwrap_err();
    assert_eq!(
        Evaluator::new().evaluate(&position),
        Evaluator::default().portable().evaluate(&position)
    );

    let mut settings = Settings::default();
    let _: OptionError = settings.set("Hash", "none").unwrap_err();
    let engine: Result<Engine, SetupError> = Engine::new(settings);
    let mut engine = engine?;
    engine.clear();
    let report: Report = engine.analyse(&position, &Limits::depth(2));
    assert!(report.best_move() == Some(mate) && report.nodes() + report.probes() > 0);
    assert!(engine.analyse(&position, &Limits::nodes(5)).nodes() <= 5);
    let _: fn(Vec<std::ffi::OsString>) -> std::process::ExitCode = tension::run;
    Ok(())
}

#[test]
fn every_ordering_keeps_its_name() {
    let whole = "unordered random forcing standard c5 c5-hash exchange tension"
        .split(' ')
        .map(String::from);
    let c5 = "reply-material reply-field capture target flips replies"
        .split(' ')
        .map(|it| format!("c5-no-{it}"));
    let tension =
        "policy shortcut field horizon key safety threats king replies window history squares";
    for name in whole.chain(c5).chain(tension.split(' ').map(|it| format!("tension-no-{it}"))) {
        assert_eq!(name.parse::<Ordering>().unwrap().to_string(), name);
    }
}

#[test]
fn every_uci_option_and_command_is_still_offered() {
    let offered = common::run_with_input(&[], b"uci\n").stdout;
    let options = "Hash,Clear Hash,Threads,Parallel,Ordering,Count Probes,Selective,MultiPV,Ponder,\
        Move Overhead,UCI_Chess960,SyzygyPath,EvalFile,UCI_ShowWDL,UCI_LimitStrength,UCI_Elo";
    for option in options.split(',') {
        assert!(offered.contains(&format!("option name {option} type")), "{option}");
    }
    let commands = "bench perft field order serve solve experiment prove verify corpus match completions train";
    for command in commands.split(' ') {
        assert!(common::stdout(&[command, "--help"]).contains("Usage"));
    }
}
