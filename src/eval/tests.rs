use std::cell::Cell;

use sha2::{Digest, Sha256};

use super::inputs::optional::InputSet;
use super::inputs::pieces::Pieces;
use super::inputs::terms::Terms;
use super::*;
use crate::chess::{BitBoard, Move};
use crate::field::{Field, Rays};
use crate::testing::{FIXTURE, for_random_positions, mirrored, position};

const PLIES: usize = 6;

/// The shape with every kind of part, and the number of its weights.
const FULL_SHAPE: (&str, u32) = (
    r#"3 {"field":true,"width":384,"terms":48,"inputs":{"attacks":256,"counts":128,"kings":384},"head":[32,16],"scale":180}"#,
    7_168 * 384
        + 1_536 * 48
        + 9_216 * 256
        + 640 * 128
        + 6_144 * 384
        + 17 * 384
        + 16
        + 8 * (385 * 32 + 33 * 16 + 17),
);

/// A file that is written without the code that writes files. No two rows are alike.
fn file_with((header, weights): (&str, u32), spread: u32) -> Vec<u8> {
    let mut bytes = format!("tension-net {header}\n").into_bytes();
    for place in 0..weights {
        let mixed = place.wrapping_mul(place ^ 0x9e37_79b9).wrapping_mul(0x85eb_ca6b) >> 16;
        bytes.push((mixed % (2 * spread)).wrapping_sub(spread) as u8);
    }
    bytes.extend(Sha256::digest(&bytes));
    bytes
}

fn sample_file(version: usize, inputs: &str, spread: u32) -> Vec<u8> {
    file_with((&format!("{version} {inputs}"), [968_848, 1_937_680][version - 1]), spread)
}

/// The built-in net, a plain one, one with weights of every size, and one with every part.
fn nets() -> Vec<Arc<Net>> {
    let files =
        [sample_file(1, "plain", 50), sample_file(2, "field", 128), file_with(FULL_SHAPE, 30)];
    let samples = files.into_iter().map(|file| Net::from_bytes(&file).unwrap().into());
    [Net::embedded()].into_iter().chain(samples).collect()
}

fn from_scratch(net: &Arc<Net>, position: &Position) -> i32 {
    Evaluator::with_net(net.clone(), 1).evaluate(position)
}

/// 0 for castling, 1 for en passant, 2 for promotion and 3 for a null move.
fn special_kind(position: &Position, mv: Option<Move>) -> Option<usize> {
    let Some(mv) = mv else { return Some(3) };
    let kinds = [position.is_castling(mv), position.is_en_passant(mv), mv.promotion.is_some()];
    kinds.iter().position(|&is_kind| is_kind)
}

/// Wanders up and down the tree like a search, with a taste for special moves, and passes some
/// positions by as a hit in the table does.
fn wander(root: &Position, specials: &[Cell<u32>; 4], mut visit: impl FnMut(usize, &Position)) {
    let (mut random, mut line) = (fastrand::Rng::with_seed(root.key()), vec![root.clone()]);
    visit(0, root);
    for _ in 0..40 {
        line.truncate(random.usize(1..PLIES));
        let parent = line.last().unwrap();
        let mut moves: Vec<_> = parent.legal_moves().into_iter().map(Some).collect();
        moves.extend((!parent.in_check()).then_some(None));
        if random.u8(..4) == 0 || parent.legal_en_passant().is_some() {
            moves.retain(|&mv| special_kind(parent, mv).is_some());
        }
        let Some(mv) = random.choice(moves) else { continue };
        let next = mv.map_or_else(|| parent.after_pass().unwrap(), |mv| parent.after(mv));
        if random.u8(..4) > 0 {
            special_kind(parent, mv).inspect(|&kind| specials[kind].update(|count| count + 1));
            visit(line.len(), &next);
        }
        line.push(next);
    }
}

#[test]
fn incremental_equals_from_scratch_with_every_instruction_set() {
    for net in nets() {
        let specials = Default::default();
        for_random_positions(400, |root| {
            let evaluator = |instructions| Evaluator {
                instructions,
                ..Evaluator::with_net(net.clone(), PLIES)
            };
            let mut evaluators: Vec<_> = InstructionSet::available().map(evaluator).collect();
            wander(root, &specials, |ply, position| {
                let (field, expected) = (LazyField::new(position), from_scratch(&net, position));
                for evaluator in &mut evaluators {
                    assert_eq!(
                        evaluator.evaluate_at(ply, position, &field),
                        expected,
                        "{position}"
                    );
                }
                assert!(evaluators.iter().all(|it| it.stack == evaluators[0].stack), "{position}");
            });
        });
        assert!(specials.iter().all(|count| count.get() >= 10), "{specials:?}");
    }
}

#[test]
fn swapping_the_colours_or_the_wings_keeps_the_score() {
    let nets = nets();
    for_random_positions(500, |original| {
        let fen = original.to_string();
        let ranks = fen.split(' ').next().unwrap().split('/');
        let reversed: Vec<String> = ranks.map(|rank| rank.chars().rev().collect()).collect();
        let reflected = position(&format!("{} {} - -", reversed.join("/"), original.turn()));
        for net in &nets {
            let scores = [&mirrored(original), &reflected].map(|it| from_scratch(net, it));
            assert_eq!(scores, [from_scratch(net, original); 2], "{original}");
        }
    });
}

#[test]
fn each_piece_has_its_state_in_the_field() {
    let position = position("3r2k1/1p3p2/2n1p3/3p4/4N2Q/1B3P2/P6P/3R2K1 w - -");
    let pieces = Pieces::new(&position, Some(&Field::new(&position, Rays::Geometric)));
    let kind_and_state = |square: &str| {
        let input =
            pieces.inputs(square.parse::<crate::Square>().unwrap().bitboard()).next().unwrap();
        (input >> 10, input >> 7 & 7)
    };
    for (square, kind, state) in [
        ("b7", 0, 0),
        ("f7", 0, 1),
        ("c6", 1, 2),
        ("d8", 3, 3),
        ("d5", 6, 4),
        ("e4", 1, 7),
        ("h2", 6, 1),
        ("g1", 5, 0),
    ] {
        assert_eq!(kind_and_state(square), (kind, state), "{square}");
    }
    assert!(Pieces::new(&position, None).inputs(BitBoard::FULL).all(|it| it % 1024 < 128));
}

#[test]
fn the_terms_read_the_start_position() {
    let start = Position::default();
    let [white, black] = Terms::both(&start, &Field::new(&start, Rays::Geometric));
    let values: Vec<_> = white.inputs(false).map(|input| input % 64).collect();
    assert_eq!(values, [42 + 4, 42, 42 + 2, 21 + 1, 32, 0, 0, 32, 4, 0, 0, 8]);
    assert_eq!(white, black);
}

#[test]
fn a_net_of_each_version_keeps_its_scores() {
    let positions = [FIXTURE, "8/5k2/1p4P1/pP6/2r5/5N2/4K3/8 b - -"].map(position);
    let scores = |version| {
        ["field", "plain"].map(|inputs| {
            let net = Net::from_bytes(&sample_file(version, inputs, 50)).unwrap().into();
            positions.each_ref().map(|position| from_scratch(&net, position))
        })
    };
    assert_eq!(scores(1), [[-142, -99], [19, -43]]);
    assert_eq!(scores(2), [[-102, -44], [-691, 294]]);
    let net = Net::from_bytes(&file_with(FULL_SHAPE, 30)).unwrap().into();
    assert_eq!(positions.map(|position| from_scratch(&net, &position)), [-336, 64]);
}

#[test]
fn a_file_that_is_not_a_whole_net_is_refused() {
    let whole = sample_file(2, "field", 50);
    let edited = |place: usize, byte| {
        let mut bytes = whole.clone();
        bytes[place] = byte;
        bytes
    };
    for (bytes, cause) in [
        (Vec::new(), "not a Tension net"),
        (edited(0, 0xff), "not a Tension net"),
        (edited(15, b'x'), "header is cut off or damaged"),
        (edited(12, b'4'), "version 4"),
        (edited(12, b'1'), "longer"),
        (whole[..15].to_vec(), "header is cut off"),
        (whole[..25].to_vec(), "cut off after 25 of"),
        (whole[..whole.len() - 1].to_vec(), "cut off"),
        ([&whole[..], b"\n"].concat(), "longer"),
        (edited(5000, !whole[5000]), "damaged"),
    ] {
        let error = Net::from_bytes(&bytes).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_shape_that_cannot_be_run_is_refused() {
    for (old, new, cause) in [
        ("\"width\":384", "\"width\":400", "the width is 400"),
        ("\"width\":384", "\"width\":128", "\"attacks\" is 256"),
        ("\"width\":384", "\"width\":512", "over 8 MB"),
        ("\"terms\":48", "\"terms\":0", "the terms is 0"),
        ("counts", "pawns", "\"pawns\", and this build has attacks"),
        ("true", "false", "need the field"),
        ("[32,16]", "[32,80]", "the head is 80"),
        ("[32,16]", "[16,16,16,16]", "more than 3"),
        ("scale", "slope", "unknown field `slope`"),
    ] {
        let file = file_with((&FULL_SHAPE.0.replace(old, new), 0), 1);
        let error = Net::from_bytes(&file).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn the_optional_inputs_read_the_field() {
    let position = position("4k3/8/8/3p4/4P3/5P2/8/4K3 w - -");
    let field = Field::new(&position, Rays::Geometric);
    let inputs = |name: &str| {
        let set = InputSet::named(name).unwrap();
        let mut pairs = vec![[BitBoard::EMPTY; 2]; set.pairs];
        (set.read)(&position, &field, &mut pairs);
        let planes = pairs.into_iter().flatten().enumerate();
        let inputs = planes.flat_map(|(plane, it)| it.iter().map(move |at| format!("{plane}{at}")));
        inputs.collect::<Vec<_>>().join(" ")
    };
    // Each pawn of the pair attacks the other, and a pawn defends e4.
    assert_eq!(inputs("attacks"), "0e4 1d5 12e4");
    assert_eq!(inputs("counts"), "0d1 0f1 0d2 0e2 0f2 0g4 0f5 1c4 1d7 1e7 1f7 1d8 1f8");
    assert_eq!(inputs("kings"), "0f3 0e4 1d5 10e1 11e8");
}

#[test]
fn the_built_in_net_knows_the_first_things() {
    let score = |fen| Evaluator::new().evaluate(&position(fen));
    let safe_king = score("rnbq1rk1/pppp1ppp/8/8/8/8/PPPP1PPP/RNBQ1RK1 w - -");
    assert!(safe_king > score("rnbq1rk1/pppp1ppp/8/8/4K3/8/PPPP1PPP/RNBQ1R2 w - -"));
    let active_king = score("6k1/5ppp/8/8/4K3/8/5PPP/8 w - -");
    assert!(active_king > score("6k1/5ppp/8/8/8/8/5PPP/6K1 w - -"));
    assert!(score("2b1k3/8/8/8/8/8/8/R3K3 w - -") < 150);
}

#[test]
fn only_a_force_that_can_mate_a_bare_king_has_won() {
    let has_won =
        |rank: &str| bare_king::score(&position(&format!("4k3/8/8/8/8/8/8/{rank} b - -")));
    for rank in ["R3K3", "2B1KB2", "1NB1K3"] {
        assert!(has_won(rank).is_some_and(|score| score < -1500), "{rank}");
    }
    assert_eq!(["1N2K1N1", "B1B1K3"].map(has_won), [Some(0), None]);
}
