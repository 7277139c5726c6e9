use std::path::PathBuf;

use super::material::Material;
use super::table::Table;
use super::{Kind, Tablebases, Wdl, squares};
use crate::chess::{Color, Piece, Position, Square};
use crate::testing::position;

fn folder() -> PathBuf {
    PathBuf::from(std::env::var_os("TENSION_REFERENCE").unwrap()).join("data/syzygy")
}

fn endings() -> Vec<Material> {
    let paths = folder().read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = paths.filter(|path| path.extension().unwrap() == "rtbw").collect();
    paths.sort();
    paths
        .iter()
        .map(|it| Material::named(it.file_stem().unwrap().to_str().unwrap()).unwrap())
        .collect()
}

fn random_position(material: Material, random: &mut fastrand::Rng) -> Position {
    loop {
        let material = if random.bool() { material } else { material.swapped() };
        let mut board: Vec<char> = material
            .to_string()
            .split('v')
            .zip([true, false])
            .flat_map(|(side, is_white)| {
                side.chars().map(move |it| if is_white { it } else { it.to_ascii_lowercase() })
            })
            .collect();
        board.resize(Square::NUM, '1');
        random.shuffle(&mut board);
        let rank = |rank: &[char]| {
            let runs = rank.chunk_by(|a, b| a == b && *a == '1');
            runs.map(|run| if run[0] == '1' { run.len().to_string() } else { run[0].into() })
                .collect()
        };
        let ranks: Vec<String> = board.chunks(8).map(rank).collect();
        let turn = Color::ALL[random.usize(..2)];
        if let Ok(position) = format!("{} {turn} - -", ranks.join("/")).parse() {
            return position;
        }
    }
}

#[test]
fn endings_are_named_as_their_files_are() {
    for name in ["KQvK", "KRvKB", "KPPvKQ", "KRPvKNN", "KQvKQ", "KBNPPvKR"] {
        let material = Material::named(name).unwrap();
        assert_eq!(material.swapped().as_filed().to_string(), name);
    }
    assert_eq!(Material::named("KPPvKQ").unwrap().count(Color::White, Piece::Pawn), 2);
    assert_eq!(["KQ", "QvK", "KXvK", "KQQQQQQvK"].map(Material::named), [None; 4]);
}

#[test]
fn the_last_placing_of_the_leaders_has_the_last_number() {
    assert_eq!(squares::king_pair(Square::D4, Square::H8), squares::KING_PAIR_COUNT - 1);
    assert_eq!(squares::trio([Square::D4, Square::H8, Square::G7]), squares::TRIO_COUNT - 1);
    let placings = (0..4).map(|file| squares::pawn_placings(1, file, 7));
    assert_eq!(placings.sum::<u64>(), squares::PAWN_SQUARES / 2);
}

#[test]
#[ignore = "needs TENSION_REFERENCE"]
fn every_value_follows_from_those_a_move_later() {
    let tables = Tablebases::open(folder().to_str().unwrap());
    let (mut random, mut longest) = (fastrand::Rng::with_seed(1), 0);
    for material in endings() {
        for _ in 0..60 {
            let root = random_position(material, &mut random);
            let Some((mv, wdl)) = random.choice(tables.wdl_by_move(&root).unwrap()) else {
                continue;
            };
            let next = root.after(mv);
            let replies = tables.wdl_by_move(&next).unwrap();
            let best = replies.iter().filter(|&&(_, reply)| reply == -wdl);
            let plies = best.map(|&(reply, wdl)| tables.dtz_by(&next, reply, wdl).unwrap());
            let plies = if wdl == Wdl::Win { plies.max() } else { plies.min() };
            assert!(plies.is_some() || replies.is_empty(), "{next}");
            if wdl != Wdl::Draw && next.halfmove_clock() > 0 {
                let distance = tables.dtz_by(&root, mv, wdl).unwrap();
                assert!(distance.abs_diff(1 + plies.unwrap_or(0)) <= 1, "{root}: {mv}");
                longest = longest.max(distance);
            }
        }
    }
    assert!(longest > 50);
    assert_eq!(tables.take_notes(), ["found 35 WDL and 35 DTZ tables"]);
}

#[test]
#[ignore = "needs TENSION_REFERENCE"]
fn en_passant_counts() {
    let tables = Tablebases::open(folder().to_str().unwrap());
    let wdl = |square| tables.wdl(&position(&format!("8/8/8/8/pP6/8/K1k5/8 b - {square}")));
    assert_eq!(wdl("b3"), Ok(Wdl::Win));
    assert_eq!(wdl("-"), Ok(Wdl::Loss));
}

#[test]
#[ignore = "needs TENSION_REFERENCE"]
fn no_damage_causes_a_panic() {
    let (mut random, mut refusals) = (fastrand::Rng::with_seed(2), 0);
    for (material, kind) in endings().into_iter().flat_map(|it| Kind::ALL.map(|kind| (it, kind))) {
        let whole =
            std::fs::read(folder().join(format!("{material}.{}", kind.extension()))).unwrap();
        let positions = [(); 8].map(|()| random_position(material, &mut random));
        for _ in 0..300 {
            let mut bytes = whole.clone();
            let reach = bytes.len().min(1 << random.u32(4..16));
            bytes[random.usize(..reach)] = random.u8(..);
            let read = Table::read(&bytes, material, kind).and_then(|table| {
                positions.iter().try_for_each(|position| match kind {
                    Kind::Wdl => table.wdl(&bytes, position).map(drop),
                    Kind::Dtz => table.dtz(&bytes, position, Wdl::Win).map(drop),
                })
            });
            refusals += usize::from(read.is_err());
        }
    }
    assert!(refusals > 1000);
}
