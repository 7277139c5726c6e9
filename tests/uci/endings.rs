//! Endings without tables.

use crate::session::Session;

#[test]
fn a_book_draw_scores_under_a_pawn() {
    let mut engine = Session::new();
    for (fen, limit) in [
        // A long search finds the positions that the net overrates most.
        ("7k/8/6KP/8/8/3B4/8/8 w - -", "nodes 1000000"),
        ("6k1/8/8/7P/7P/3B1K2/8/8 w - -", "nodes 100000"),
        ("8/8/8/8/6QK/8/1kp5/8 w - -", "nodes 100000"),
        ("6k1/6p1/5r2/8/8/3Q2K1/8/8 w - -", "nodes 100000"),
    ] {
        let score = engine.position(fen, "").go(limit).last.score;
        assert!(
            score.strip_prefix("cp ").unwrap().parse::<i32>().unwrap().abs() < 100,
            "{fen}: {score}"
        );
    }
}

#[test]
fn it_does_not_take_its_way_into_the_wrong_bishop() {
    let fen = "7k/8/7p/6P1/8/3B1K2/8/8 w - -";
    assert_eq!(Session::new().position(fen, "").go("nodes 100000").best, "g5g6");
}

#[test]
fn the_weakest_setting_gives_the_basic_mates() {
    let (mut weak, mut defender) = (Session::new(), Session::new());
    weak.set("UCI_LimitStrength", "true").set("UCI_Elo", "1000");
    for fen in ["8/8/8/4k3/8/8/8/KQ6 w - -", "8/8/8/4k3/8/8/8/KR6 w - -"] {
        let mut moves = String::new();
        let is_mated = (0..50).any(|_| {
            moves = format!("{moves} {}", weak.position(fen, &moves).go("nodes 100000").best);
            let reply = defender.position(fen, &moves).go("nodes 2000");
            moves = format!("{moves} {}", reply.best);
            reply.last.score == "mate 0"
        });
        assert!(is_mated, "{fen}{moves}");
    }
}
