use super::*;
use crate::chess::{BitBoard, Color, Piece, Position, Square};
use crate::testing::{FIXTURE, MANY_MOVES, for_random_positions, mirrored, position};

const CROWDED: &str = "6k1/8/2N1N3/1NBRBN2/2R1R3/1NBKBN2/2N1N3/8 b - -";

/// Whether the piece on `from` bears on `to`, by walking the board with no attack tables.
fn bears_on(position: &Position, rays: Rays, from: Square, to: Square) -> bool {
    let (piece, color) = (position.piece_on(from).unwrap(), position.color_on(from).unwrap());
    let files = to.file() as i8 - from.file() as i8;
    let ranks = to.rank() as i8 - from.rank() as i8;
    let ahead = if color == Color::White { 1 } else { -1 };
    let diagonal = files != 0 && files.abs() == ranks.abs();
    let slides = |piece| match piece {
        Piece::Bishop => diagonal,
        Piece::Rook => (files == 0) != (ranks == 0),
        Piece::Queen => diagonal || (files == 0) != (ranks == 0),
        _ => false,
    };
    let distance = files.abs().max(ranks.abs());
    let lets_through = |step: i8| {
        let square = from.offset(files.signum() * step, ranks.signum() * step);
        position.piece_on(square).is_none_or(|screen| {
            let backed_pawn = screen == Piece::Pawn
                && diagonal
                && ranks.signum() == ahead
                && step == distance - 1;
            rays == Rays::Battery
                && position.color_on(square) == Some(color)
                && (slides(screen) || backed_pawn)
        })
    };
    match piece {
        Piece::Pawn => files.abs() == 1 && ranks == ahead,
        Piece::Knight => (files * ranks).abs() == 2,
        Piece::King => distance == 1,
        _ => slides(piece) && (1..distance).all(lets_through),
    }
}

fn origins(report: &FieldReport, color: Color, square: Square) -> String {
    let origins = report.square(square).origins(color);
    origins.iter().map(|origin| origin.from.to_string()).collect::<Vec<_>>().join(" ")
}

#[test]
fn both_forms_equal_a_square_by_square_count() {
    for_random_positions(500, |position| {
        for rays in [Rays::Geometric, Rays::Battery] {
            let (field, report) = (Field::new(position, rays), FieldReport::new(position, rays));
            for (to, square) in report.squares() {
                for color in Color::ALL {
                    let pieces = position.side(color).iter();
                    let count = pieces.filter(|&from| bears_on(position, rays, from, to)).count();
                    assert_eq!(field.count(color, to), count as i32, "{rays} {to}");
                    assert_eq!(square.count(color), count as i32, "{rays} {to}");
                }
                assert_eq!(field.dominated_by(Color::White).has(to), square.net() > 0);
                let hanging = Color::ALL.map(|color| field.hanging(position, color).has(to));
                assert_eq!(hanging.contains(&true), square.is_hanging());
            }
        }
    });
}

#[test]
fn the_setwise_field_equals_the_plain_one() {
    let check = |position: &Position| {
        assert_eq!(Field::geometric(position), Field::piece_by_piece(position, Rays::Geometric));
    };
    for_random_positions(500, check);
    for fen in [CROWDED, MANY_MOVES] {
        check(&position(fen));
        check(&mirrored(&position(fen)));
    }
}

#[test]
fn mirroring_the_colours_mirrors_the_field() {
    for_random_positions(500, |position| {
        let mirror = mirrored(position);
        for rays in [Rays::Geometric, Rays::Battery] {
            let (field, flipped) = (Field::new(position, rays), Field::new(&mirror, rays));
            for color in Color::ALL {
                assert_eq!(field.mobility(position, color), flipped.mobility(&mirror, !color));
                for at in Square::ALL {
                    assert_eq!(field.count(color, at), flipped.count(!color, at.flip_rank()));
                }
            }
        }
    });
}

#[test]
fn the_fixture_has_its_published_field() {
    let fixture = position(FIXTURE);
    let report = FieldReport::new(&fixture, Rays::Geometric);
    assert_eq!(fixture.count_moves(), 43);
    assert_eq!((report.count(State::Contested), report.total_tension()), (10, 16));
    assert_eq!(Color::ALL.map(|color| report.mobility(color)), [43, 28]);
    assert_eq!(Color::ALL.map(|color| origins(&report, color, Square::F7)), ["c4 h5", "e8"]);
    let mated = fixture.after(fixture.parse_move("Qxf7#").unwrap());
    assert_eq!(FieldReport::new(&mated, Rays::Geometric).total_tension(), 28);
    assert_eq!(Field::new(&Position::default(), Rays::Geometric).contested(), BitBoard::EMPTY);
}

#[test]
fn batteries_chain_and_end_one_square_past_a_pawn() {
    let start = FieldReport::new(&Position::default(), Rays::Battery);
    assert_eq!(origins(&start, Color::White, Square::F3), "d1 e2 g1 g2");
    assert_eq!(origins(&start, Color::White, Square::G4), "");
    let chain = FieldReport::new(&position("7k/8/8/8/8/3P4/2B5/1Q2K3 w - -"), Rays::Battery);
    let batteries = chain.square(Square::E4).origins(Color::White).iter().map(|each| each.battery);
    assert_eq!(batteries.collect::<Vec<_>>(), [true, true, false]);
}

#[test]
fn sixteen_pieces_can_bear_on_one_square() {
    assert_eq!(Field::new(&position(CROWDED), Rays::Geometric).count(Color::White, Square::D4), 16);
}
