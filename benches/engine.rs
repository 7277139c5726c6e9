//! The board, the field, the net, each ordering and the search, on the level middlegames.

use std::hint::black_box;
use std::time::{Duration, Instant};

use cozy_chess::{
    Board, Piece, get_bishop_moves, get_king_moves, get_knight_moves, get_pawn_attacks,
    get_rook_moves,
};
use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use tension::{
    C5Key, Color, Engine, Evaluator, Field, Limits, Ordering, Position, Ranker, Rays, Settings,
    Square,
};

const SEARCH_NODES: u64 = 20_000;
const SEARCH_POSITIONS: usize = 10;
const PARALLEL_DEPTH: u32 = 11;

fn middlegames<T: std::str::FromStr<Err: std::fmt::Debug>>() -> Vec<T> {
    let lines = include_str!("../positions/middlegames.epd").lines();
    lines.filter(|line| !line.starts_with('#')).map(|fen| fen.parse().unwrap()).collect()
}

fn for_each<P, T>(positions: &[P], mut measured: impl FnMut(&P) -> T) {
    for position in positions {
        black_box(measured(black_box(position)));
    }
}

/// The baseline for the field: ask of each square in turn which pieces bear on it.
fn count_square_by_square(board: &Board) -> [[u8; Color::NUM]; Square::NUM] {
    let [pawns, knights, bishops, rooks, queens, kings] = Piece::ALL.map(|kind| board.pieces(kind));
    Square::ALL.map(|square| {
        let pieces = (get_knight_moves(square) & knights)
            | (get_king_moves(square) & kings)
            | (get_bishop_moves(square, board.occupied()) & (bishops | queens))
            | (get_rook_moves(square, board.occupied()) & (rooks | queens));
        Color::ALL.map(|color| {
            ((pieces | (get_pawn_attacks(square, !color) & pawns)) & board.colors(color)).len()
                as u8
        })
    })
}

fn board(criterion: &mut Criterion) {
    let positions = middlegames::<Position>();
    let mut group = criterion.benchmark_group("board");
    group.throughput(Throughput::Elements(positions.len() as u64));
    group.bench_function("generate", |b| b.iter(|| for_each(&positions, Position::legal_moves)));

    let moves: Vec<_> = positions
        .iter()
        .flat_map(|it| it.legal_moves().into_iter().map(move |mv| (it, mv)))
        .collect();
    group.throughput(Throughput::Elements(moves.len() as u64));
    group.bench_function("make", |b| b.iter(|| for_each(&moves, |&(it, mv)| it.try_after(mv))));
}

fn field(criterion: &mut Criterion) {
    let (positions, boards) = (middlegames::<Position>(), middlegames::<Board>());
    let mut group = criterion.benchmark_group("field");
    group.throughput(Throughput::Elements(positions.len() as u64));
    for rays in [Rays::Geometric, Rays::Battery] {
        group.bench_function(rays.to_string(), |bencher| {
            bencher.iter(|| for_each(&positions, |position| Field::new(position, rays)));
        });
    }
    group.bench_function("square-by-square", |b| {
        b.iter(|| for_each(&boards, count_square_by_square));
    });
}

/// Each position's children in turn, which is how a search meets them. The field is included.
fn net(criterion: &mut Criterion) {
    let children = |parent: &Position| -> Vec<_> {
        parent.legal_moves().into_iter().filter_map(|mv| parent.try_after(mv)).collect()
    };
    let positions: Vec<_> = middlegames().iter().flat_map(children).collect();
    let mut group = criterion.benchmark_group("net");
    group.throughput(Throughput::Elements(positions.len() as u64));
    for (name, mut evaluator) in
        [("vector", Evaluator::new()), ("portable", Evaluator::new().portable())]
    {
        group
            .bench_function(name, |b| b.iter(|| for_each(&positions, |it| evaluator.evaluate(it))));
    }

    // Unrelated positions share few inputs, so this is the cost of a refresh.
    let (unrelated, mut evaluator) = (middlegames::<Position>(), Evaluator::new());
    group.throughput(Throughput::Elements(unrelated.len() as u64));
    group.bench_function("refresh", |b| {
        b.iter(|| for_each(&unrelated, |it| evaluator.evaluate(it)));
    });
}

fn orderings(criterion: &mut Criterion) {
    let positions = middlegames::<Position>();
    for (name, wanted) in [("first-move", 1), ("all-moves", usize::MAX)] {
        let mut group = criterion.benchmark_group(name);
        group.throughput(Throughput::Elements(positions.len() as u64));
        for ordering in Ordering::all() {
            let mut ranker = Ranker::new(ordering);
            group.bench_function(ordering.to_string(), |bencher| {
                bencher.iter(|| for_each(&positions, |it| ranker.rank(it).take(wanted).last()));
            });
        }
        group.bench_function("c5-plain", |b| b.iter(|| for_each(&positions, C5Key::rank_all)));
    }
}

fn engine_with(options: &[(&str, &str)]) -> Engine {
    let mut settings = Settings::default();
    for (name, value) in options {
        settings.set(name, value).unwrap();
    }
    Engine::new(settings).unwrap()
}

/// Times cold searches, leaving out the clearing of the tables.
fn search_time(engine: &mut Engine, positions: &[Position], limits: &Limits) -> Duration {
    let time = |position| {
        engine.clear();
        let start = Instant::now();
        black_box(engine.analyse(position, limits));
        start.elapsed()
    };
    positions.iter().map(time).sum()
}

fn search(criterion: &mut Criterion) {
    let positions = &middlegames::<Position>()[..SEARCH_POSITIONS];
    let limits = Limits::nodes(SEARCH_NODES);
    let mut group = criterion.benchmark_group("search");
    group.sample_size(10).throughput(Throughput::Elements(SEARCH_NODES * positions.len() as u64));
    for ordering in Ordering::all() {
        let mut engine = engine_with(&[("Ordering", &ordering.to_string())]);
        group.bench_function(ordering.to_string(), |bencher| {
            bencher.iter_custom(|runs| {
                (0..runs).map(|_| search_time(&mut engine, positions, &limits)).sum()
            });
        });
    }
}

fn threads(criterion: &mut Criterion) {
    let (positions, limits) = (middlegames::<Position>(), Limits::depth(PARALLEL_DEPTH));
    let mut group = criterion.benchmark_group("threads");
    group.sample_size(10).sampling_mode(criterion::SamplingMode::Flat);
    for (count, parallel) in [("1", "root"), ("2", "root"), ("2", "shared")] {
        let mut engine = engine_with(&[("Threads", count), ("Parallel", parallel)]);
        group.bench_function(format!("{count}-{parallel}"), |bencher| {
            bencher.iter_custom(|runs| {
                (0..runs).map(|_| search_time(&mut engine, &positions, &limits)).sum()
            });
        });
    }
}

criterion_group!(benches, board, field, net, orderings, search, threads);
criterion_main!(benches);
