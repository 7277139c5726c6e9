//! What a program that follows the docs may use. It must go on compiling and working.

mod common;

use std::error::Error;

use tension::{
    C5Key, Color, Engine, Evaluator, FenError, Field, Halt, Limits, Meter, Move, MoveError,
    MovePicker, Node, OptionError, Ordering, Pick, Piece, Position, Ranker, Rays, RegisterError,
    Report, ScoredLists, Settings, SetupError, Square, UnknownOrdering,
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

/// Tries the king's moves first, through every method that an ordering may implement.
#[derive(Default)]
struct KingFirst(ScoredLists);

impl MovePicker for KingFirst {
    fn start(&mut self, node: &Node) {
        let _: Option<Move> = node.hash_move();
        self.0.fill(node, |piece, mv| {
            1000 * i32::from(piece == Piece::King) + node.gain(mv) + node.field().tension(mv.to)
        });
    }

    fn next(&mut self, node: &Node, meter: &mut Meter) -> Result<Option<Pick>, Halt> {
        meter.probe()?;
        Ok(self.0.take_best(node).map(|mv| Pick::new(mv).with_prior(0)))
    }

    fn skip_quiets(&mut self, _: &Node) {}
    fn on_cutoff(&mut self, _: &Node, _: Move, _: &[Move]) {}
    fn on_fail_low(&mut self, _: &Node) {}
    fn on_re_search(&mut self, _: &Node, _: Move, _: bool) {}
    fn on_evaluation(&mut self, _: &Node, _: i32) {}
    fn clear(&mut self) {}

    fn history_score(&self, _: &Node, _: Move) -> i32 {
        0
    }

    fn reason(&self, _: &Node, _: Move) -> String {
        String::new()
    }

    fn probability(&self, _: &Node, _: Move) -> Option<f64> {
        None
    }
}

#[test]
fn an_ordering_of_ones_own_can_be_registered_and_searched_with() -> Result<(), Box<dyn Error>> {
    let register =
        || Ordering::register("king-first", "the king", || Box::new(KingFirst::default()));
    register()?;
    let _: RegisterError = register().unwrap_err();
    let position: Position = common::FIXTURE.parse()?;
    let first = Ranker::new("king-first".parse()?).rank(&position).next();
    assert_eq!(first.map(|mv| mv.from), Some(Square::E1));

    let mut settings = Settings::default();
    settings.set("Ordering", "king-first")?;
    let report = Engine::new(settings)?.analyse(&position, &Limits::depth(2));
    assert!(report.best_move() == Some(position.parse_move("Qxf7#")?) && report.probes() > 0);
    Ok(())
}

#[test]
fn every_ordering_keeps_its_name() {
    let whole = "unordered random forcing standard threats c5 c5-hash exchange tension"
        .split(' ')
        .map(String::from);
    let c5 = "reply-material reply-field capture target flips replies"
        .split(' ')
        .map(|it| format!("c5-no-{it}"));
    let tension = "policy shortcut field horizon key safety threats king replies window history squares counts";
    for name in whole.chain(c5).chain(tension.split(' ').map(|it| format!("tension-no-{it}"))) {
        assert_eq!(name.parse::<Ordering>().unwrap().to_string(), name);
    }
}

#[test]
fn every_uci_option_and_command_is_still_offered() {
    let offered = common::run_with_input(&[], b"uci\n").stdout;
    let options = "Hash,Clear Hash,Threads,Parallel,Ordering,Count Probes,Selective,MultiPV,Ponder,\
        Move Overhead,UCI_Chess960,SyzygyPath,EvalFile,UCI_ShowWDL,UCI_LimitStrength,UCI_Elo,\
        SyzygyProbeLimit,OwnBook,BookFile";
    for option in options.split(',') {
        assert!(offered.contains(&format!("option name {option} type")), "{option}");
    }
    let commands = "bench perft field order serve solve experiment prove verify corpus match completions \
        review mate stats tournament genfens decisions";
    let optional =
        [cfg!(feature = "train").then_some("train"), cfg!(feature = "tune").then_some("spsa")];
    for command in commands.split(' ').chain(optional.into_iter().flatten()) {
        assert!(common::stdout(&[command, "--help"]).contains("Usage"));
    }
}
