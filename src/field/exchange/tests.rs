use super::*;
use crate::chess::{Move, Position, Square};
use crate::testing::{FIXTURE, for_random_positions, position};

/// The most that the side to move wins by captures on `square`, with every legal one played out.
fn brute_force(position: &Position, square: Square) -> i32 {
    let captures = position.legal_moves().into_iter().filter(|mv| mv.to == square);
    captures.map(|mv| brute_force_after(position, mv)).fold(0, i32::max)
}

fn brute_force_after(position: &Position, mv: Move) -> i32 {
    position.gain(mv) - brute_force(&position.after(mv), mv.to)
}

fn effects(fen: &str, text: &str) -> Effects {
    let position = position(fen);
    ExchangeGraph::of(&position).effects(position.parse_move(text).unwrap())
}

fn line(fen: &str, square: Square) -> String {
    let captures = Exchange::on(&position(fen), square).unwrap().captures();
    captures.iter().map(|it| format!("{it} {}", it.worth)).collect::<Vec<_>>().join(", ")
}

#[test]
fn outcomes_equal_a_search_of_the_legal_captures() {
    for_random_positions(3000, |position| {
        let graph = ExchangeGraph::of(position);
        for mv in position.legal_moves().into_iter().filter(|&mv| !position.is_castling(mv)) {
            assert_eq!(graph.effects(mv).outcome, brute_force_after(position, mv), "{mv}");
        }
        // A piece of the side to move is judged as if that side had passed.
        for view in [Some(position.clone()), position.after_pass()].iter().flatten() {
            for square in view.side(!view.turn()) {
                assert_eq!(graph.loss(square), brute_force(view, square), "{square}");
            }
        }
    });
}

/// With `--nocapture` this prints the figures in the docs.
#[test]
fn the_graph_is_right_where_static_exchange_is_wrong() {
    let (mut captures, mut graph_wrong, mut static_wrong, mut static_wrong_sign) = (0, 0, 0, 0);
    let records = include_str!("../../../positions/dev.epd").lines();
    for record in records.filter(|line| !line.starts_with('#')) {
        let root = position(&record.split(' ').take(4).collect::<Vec<_>>().join(" "));
        for position in root.legal_moves().into_iter().map(|mv| root.after(mv)) {
            let graph = ExchangeGraph::of(&position);
            for mv in position.legal_moves().into_iter().filter(|&mv| !position.is_quiet(mv)) {
                let truth = brute_force_after(&position, mv);
                let reaches = |pawns| position.see_ge(mv, pawns);
                captures += 1;
                graph_wrong += u32::from(graph.effects(mv).outcome != truth);
                static_wrong += u32::from(!reaches(truth) || reaches(truth + 1));
                static_wrong_sign += u32::from(reaches(0) != (truth >= 0));
            }
        }
    }
    println!("{captures} captures and promotions; the graph is wrong on {graph_wrong}");
    println!("static exchange is wrong on {static_wrong}, on {static_wrong_sign} about a loss");
    assert_eq!(graph_wrong, 0);
    assert!(static_wrong_sign > 0);
}

#[test]
fn captures_come_in_their_legal_order() {
    for (fen, square, expected) in [
        // X-rays.
        ("3rk3/8/8/3p4/8/8/3R4/3RK3 w - -", Square::D5, "Rd2xd5 1, Rd8xd5 0, Rd1xd5 5"),
        // A pinned guard, and one that is freed when its pinner takes.
        ("4k3/8/4p3/3n4/8/8/8/3QR1K1 w - -", Square::D5, "Qd1xd5 3"),
        ("4k3/8/4p3/3n4/4Q3/8/8/6K1 w - -", Square::D5, "Qe4xd5 -6, e6xd5 9"),
        // A discovered check.
        ("4k3/2p5/3p4/8/4N3/8/8/4R1K1 w - -", Square::D6, "Ne4xd6 1"),
        // A promotion.
        ("2rn3k/4P3/8/8/8/8/8/3R2K1 w - -", Square::D8, "e7xd8=Q 7, Rc8xd8 4, Rd1xd8 5"),
    ] {
        assert_eq!(line(fen, square), expected, "{fen}");
    }
}

#[test]
fn a_lost_piece_is_told_from_one_that_only_looks_hanging() {
    let fixture = position(FIXTURE);
    let safety = |square| ExchangeGraph::of(&fixture).safety(square);
    assert_eq!(safety(Square::H5), Some(Safety::Lost(9)));
    assert_eq!(safety(Square::E5), None);
    let two_rooks = position("4k3/8/4p3/R2p4/8/8/8/3RK3 w - -");
    assert_eq!(ExchangeGraph::of(&two_rooks).safety(Square::D5), Some(Safety::LooksHanging));
    let guarded_queen = position("4k3/8/4p3/3q4/2P5/8/8/4K3 b - -");
    assert_eq!(ExchangeGraph::of(&guarded_queen).safety(Square::D5), Some(Safety::Lost(8)));
}

#[test]
fn a_check_does_not_make_guarded_pieces_look_lost() {
    let in_check = position("3qk3/8/8/8/1b1P4/4P3/8/4K3 w - -");
    assert_eq!(ExchangeGraph::of(&in_check).safety(Square::D4), None);
}

#[test]
fn edges_name_every_kind_of_dependency() {
    let tangle = position("4k3/3r4/5n2/3p3b/8/8/3R1R2/3Q2KR w - -");
    let graph = ExchangeGraph::of(&tangle);
    let edges = |square| {
        let text = |Edge { from, link, to }| format!("{from} {link:?} {to}");
        graph.edges(square).into_iter().map(text).collect::<Vec<_>>()
    };
    assert_eq!(
        edges(Square::D5),
        [
            "d2 Attacks d5",
            "f6 Defends d5",
            "d7 Defends d5",
            "d1 StandsBehind d2",
            "d2 AlsoNeededOn d1",
            "f6 AlsoNeededOn h5"
        ]
    );
    let pinned = position("3qk3/4n3/5n2/6B1/8/8/8/4R1K1 w - -");
    let pin = Edge { from: Square::E7, link: Link::PinnedTo, to: Square::E8 };
    assert!(ExchangeGraph::of(&pinned).edges(Square::E7).contains(&pin));
}

#[test]
fn an_overloaded_guard_can_be_deflected() {
    let shared_duty = position("6k1/b2r4/8/8/3n3R/8/8/R6K w - -");
    assert!(!ExchangeGraph::of(&shared_duty).is_overloaded(Square::D7));
    let fen = "6k1/n2r4/8/8/3n3R/8/8/R6K w - -";
    assert!(ExchangeGraph::of(&position(fen)).is_overloaded(Square::D7));
    let capture = effects(fen, "Rxd4");
    assert_eq!(capture.outcome, -2);
    assert_eq!(capture.deflects, Some(Stake { pawns: 3, square: Square::A7 }));
}

#[test]
fn moves_rescue_abandon_uncover_and_threaten() {
    let stake = |pawns, square| Some(Stake { pawns, square });
    let fen = "3q3k/2r5/8/8/2pN4/1B6/8/3R2K1 w - -";
    assert_eq!(effects(fen, "Ne6").uncovers, stake(9, Square::D8));
    assert_eq!(effects(fen, "Nb5").threatens, stake(2, Square::C7));
    assert_eq!(effects(fen, "Ba4").rescues, stake(2, Square::B3));
    assert_eq!(effects(fen, "Re1").abandons, stake(3, Square::D4));
    assert_eq!(effects(fen, "Rd2").abandons, None);
    let pinned_to_the_queen = "3qk3/8/5n2/6B1/8/8/8/6K1 b - -";
    assert_eq!(effects(pinned_to_the_queen, "Nd5").abandons, stake(6, Square::D8));
}

#[test]
fn a_board_full_of_queens_is_judged() {
    let crowd = position("k2q4/q2q2q1/1q1q1q2/2qqq3/QQQqqqqq/2QQQ3/1Q1Q1QPP/Q2Q2QK w - -");
    let captures = Exchange::on(&crowd, Square::D4).unwrap().captures();
    assert!(captures.len() > 10, "{captures:?}");
}
