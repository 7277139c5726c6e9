use crate::chess::{Color, Game, Outcome, Position};
use crate::ordering::Ordering;
use crate::search::settings::Parallel;
use crate::search::{Engine, Limits, Report, Score, Settings};
use crate::testing::{FIXTURE, MANY_MOVES, for_random_positions, position};
use crate::work::Control;

const MIDDLEGAME: &str = "r2q1rk1/pp2bppp/2n1pn2/3p4/3P1B2/2NB1N2/PP3PPP/R2Q1RK1 w - -";

fn engine(settings: &Settings) -> Engine {
    Engine::new(Settings { hash_mb: 1, ..settings.clone() }).unwrap()
}

fn best(fen: &str, limits: &Limits) -> (String, Score) {
    let report = engine(&Settings::default()).analyse(&position(fen), limits);
    (position(fen).san(report.best_move().unwrap()), report.lines[0].score)
}

/// Every line is legal, goes on only while the game does, and ends in the mate that it claims.
fn assert_sound(root: &Position, report: &Report) {
    for line in &report.lines {
        let mut game = Game::new(root.clone());
        for (index, &mv) in line.moves.iter().enumerate() {
            assert!(game.position().is_legal(mv) && (index == 0 || game.outcome().is_none()));
            game.play(mv);
        }
        if let Some(plies) = line.score.mate_plies() {
            assert_eq!(line.moves.len(), plies as usize, "{root}");
            assert!(matches!(game.outcome(), Some(Outcome::Checkmate { .. })), "{root}");
        }
    }
}

#[test]
fn lines_are_sound_and_budgets_hold_in_random_positions() {
    for_random_positions(250, |root| {
        let mut random = fastrand::Rng::with_seed(root.key());
        let settings = Settings {
            ordering: random.choice(Ordering::all().collect::<Vec<_>>()).unwrap(),
            threads: random.usize(1..=2),
            parallel: [Parallel::Root, Parallel::Shared][random.usize(..2)],
            multi_pv: random.usize(1..=2),
            count_probes: random.bool(),
            selective: random.bool(),
            ..Settings::default()
        };
        let mut engine = engine(&settings);
        for budget in [random.u64(0..6000), random.u64(0..60), random.u64(0..6000)] {
            let (game, limits) = (Game::new(root.clone()), Limits::nodes(budget));
            let mut check = |report: &Report| assert_sound(root, report);
            let report = engine.search(&game, &limits, &Control::default(), &mut check);
            assert_sound(root, &report);
            assert_eq!(report.best_move().is_some(), root.has_legal_move());
            assert!(report.nodes() + report.probes() * u64::from(settings.count_probes) <= budget);
        }
    });
}

#[test]
fn a_mate_in_one_is_played_even_with_no_time_to_search() {
    assert_eq!(best("6k1/5ppp/8/8/8/8/7n/R3K2R w - -", &Limits::nodes(0)).0, "Ra8#");
}

#[test]
fn many_more_threads_than_cores_give_sound_lines_within_the_budget() {
    for (threads, parallel) in
        [8, 64].into_iter().flat_map(|it| [(it, Parallel::Root), (it, Parallel::Shared)])
    {
        let mut engine = engine(&Settings { threads, parallel, ..Settings::default() });
        let report = engine.analyse(&position(MIDDLEGAME), &Limits::nodes(100_000));
        assert_sound(&position(MIDDLEGAME), &report);
        assert!(report.best_move().is_some() && report.nodes() <= 100_000);

        let mate_in_two = position("7k/8/5K2/8/8/8/8/R7 w - -");
        let report = engine.analyse(&mate_in_two, &Limits::depth(8));
        assert_sound(&mate_in_two, &report);
        assert_eq!(report.lines[0].score.mate_moves(), Some(2), "{threads} threads");
    }
}

#[test]
fn every_ordering_finds_the_fixtures_mate_and_survives_a_crowded_board() {
    for ordering in Ordering::all() {
        let mut engine = engine(&Settings { ordering, ..Settings::default() });
        let report = engine.analyse(&position(FIXTURE), &Limits::default());
        assert_eq!(position(FIXTURE).spell(&report.lines[0].moves, Position::san), ["Qxf7#"]);
        let crowded = position(MANY_MOVES);
        assert_sound(&crowded, &engine.analyse(&crowded, &Limits::nodes(2000)));
    }
}

#[test]
fn a_loss_is_reported_only_when_every_move_has_it() {
    // Only Kf7 escapes a mate in two.
    let root = position("7Q/p7/P2b1k2/2pRp3/4K2p/2p4B/P5P1/8 b - - 1 1");
    for threads in [1, 2] {
        let mut engine = engine(&Settings { threads, ..Settings::default() });
        for nodes in (10..2000).step_by(10) {
            engine.clear();
            let score = engine.analyse(&root, &Limits::nodes(nodes)).lines[0].score;
            assert!(
                score.mate_moves().is_none_or(|moves| moves < -2),
                "{score:?} at {nodes} nodes"
            );
        }
    }
}

#[test]
fn a_mate_search_sees_through_zugzwang() {
    let limits = Limits { mate: Some(2), ..Limits::default() };
    let (mv, score) = best("kbK5/pp6/1P6/8/8/8/8/R7 w - -", &limits);
    assert_eq!((mv.as_str(), score.mate_moves()), ("Ra6", Some(2)));
}

#[test]
fn a_lost_side_finds_perpetual_check_and_a_winning_side_avoids_stalemate() {
    let perpetual = best("6k1/6p1/8/7Q/8/8/rq4PP/7K w - -", &Limits::depth(10));
    assert_eq!(perpetual.1, Score::DRAW);
    let (promotion, score) = best("8/5P1k/5K2/8/8/8/8/8 w - -", &Limits::depth(10));
    assert_eq!((promotion.as_str(), score.mate_moves()), ("f8=R", Some(2)));
}

#[test]
fn the_table_carries_neither_a_mate_nor_a_draw_across_the_fifty_move_rule() {
    let mut engine = engine(&Settings::default());
    let mut score = |clock| {
        let root = position(&format!("7k/8/5K2/8/8/8/8/R7 w - - {clock} 90"));
        engine.analyse(&root, &Limits::depth(8)).lines[0].score.normalised(&root).to_string()
    };
    assert_eq!([0, 98, 97, 0].map(&mut score), ["#2", "+0.00", "#2", "#2"]);
}

#[test]
fn a_cleared_engine_repeats_itself_exactly() {
    let mut engine = engine(&Settings::default());
    let mut run = |fen| {
        engine.clear();
        let report = engine.analyse(&position(fen), &Limits::depth(8));
        (report.work, report.lines)
    };
    let first = run(MIDDLEGAME);
    run(FIXTURE);
    assert_eq!(run(MIDDLEGAME), first);
}

#[test]
fn without_selectivity_the_same_depth_costs_more() {
    let nodes = |selective| {
        let mut engine = engine(&Settings { selective, ..Settings::default() });
        engine.analyse(&position(MIDDLEGAME), &Limits::depth(7)).nodes()
    };
    assert!(nodes(false) > 2 * nodes(true));
}

/// White's `pieces` and the two kings on random squares, with White to move and nothing attacked.
fn random_ending(pieces: &str, random: &mut fastrand::Rng) -> Position {
    loop {
        let mut squares: Vec<char> = format!("{:1<64}", format!("kK{pieces}")).chars().collect();
        random.shuffle(&mut squares);
        let ranks: Vec<String> = squares.chunks(8).map(String::from_iter).collect();
        let Ok(start) = format!("{} w - -", ranks.join("/")).parse::<Position>() else { continue };
        let ring = cozy_chess::get_king_moves(start.king(Color::Black));
        if ring.is_disjoint(start.occupied()) && !start.has_insufficient_material() {
            return start;
        }
    }
}

fn assert_mates_a_bare_king(pieces: &str, nodes: u64) {
    const DEFENDERS_NODES: u64 = 2000;
    let mut random = fastrand::Rng::with_seed(1);
    let mut engines = [(); 2].map(|()| engine(&Settings::default()));
    let starts = if std::env::var_os("TENSION_THOROUGH").is_some() { 100 } else { 25 };
    for _ in 0..starts {
        let start = random_ending(pieces, &mut random);
        let mut game = Game::new(start.clone());
        while game.outcome().is_none() {
            let turn = game.position().turn() as usize;
            let (engine, nodes) = (&mut engines[turn], [nodes, DEFENDERS_NODES][turn]);
            let report =
                engine.search(&game, &Limits::nodes(nodes), &Control::default(), &mut |_| {});
            game.play(report.best_move().unwrap());
        }
        assert_eq!(game.outcome(), Some(Outcome::Checkmate { winner: Color::White }), "{start}");
    }
}

#[test]
fn a_queen_mates_from_random_starts() {
    assert_mates_a_bare_king("Q", 2000);
}

#[test]
fn a_rook_mates_from_random_starts() {
    assert_mates_a_bare_king("R", 5000);
}

#[test]
fn two_bishops_mate_from_random_starts() {
    assert_mates_a_bare_king("BB", 10_000);
}

#[test]
fn no_line_is_extended_against_a_bare_king() {
    let overshoot = |fen| {
        let report = engine(&Settings::default()).analyse(&position(fen), &Limits::depth(12));
        report.selective_depth - 12
    };
    assert!(overshoot("6n1/4b3/6K1/8/1k6/8/8/8 b - -") <= 2);
    assert!(overshoot("6n1/4b3/6K1/8/1k6/8/7P/8 b - -") > 2);
}
