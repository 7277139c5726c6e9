//! Changed certificates of version 2. Plain minimax decides which of them lie.

use super::Question;
use super::tests::{certificate, solved};
use crate::chess::Position;
use crate::testing::position;
use crate::verify::check_certificate;

const ROOK: &str = "7k/8/5K2/8/8/8/8/R7 w - -";

/// With the fifty-move rule. The attacker moves when `plies` are odd.
fn is_mate(position: &Position, plies: u32, is_root: bool) -> bool {
    let (attacks, moves) = (plies % 2 == 1, position.legal_moves());
    let mates = |&mv| is_mate(&position.after(mv), plies - 1, false);
    if moves.is_empty() || plies == 0 || (position.is_fifty_move_draw() && !(is_root && attacks)) {
        !attacks && position.is_checkmate()
    } else if attacks {
        moves.iter().any(mates)
    } else {
        moves.iter().all(mates)
    }
}

fn refusal(fen: &str, goal: &str, tree: &str) -> String {
    let text = format!("tension-certificate 2\nposition {fen}\ngoal {goal}\n{tree}\nend\n");
    check_certificate(text.as_bytes()).map_or_else(|it| it.to_string(), |_| "verified".into())
}

#[test]
fn each_kind_of_fault_is_refused_by_name() {
    let (mate, round) = ("f6f7 h8h7 a1h1 . .", "a1g1 h8h7 g1g2 h7h8 g2g1 h8h7");
    for (fen, goal, tree, expected) in [
        (ROOK, "mate 2", mate, "verified"),
        (ROOK, "mate 1", mate, "the moves are used up"),
        (ROOK, "mate 2", "f6f7 .", "the reply h8h7 is missing"),
        (ROOK, "mate 2", "f6f7 h8h7 a1h1 . h8h7 = .", "h8h7 is listed twice"),
        (ROOK, "mate 2", "f6f7 h8h7 a1h2 . .", "a1h2 is illegal"),
        (ROOK, "mate 2", "f6f7 h8h7 = .", "a gap or a cycle"),
        (ROOK, "mate 9", &format!("{round} = . . ."), "a gap or a cycle"),
        (&format!("{ROOK} 98 70"), "mate 2", mate, "fifty-move rule"),
        ("7k/8/5K2/8/8/8/8/6Q1 w - -", "mate 1", "g1g6 .", "stalemate"),
    ] {
        let found = refusal(fen, goal, tree);
        assert!(found.contains(expected), "{tree}: {found}");
    }
}

/// Black's king has only h8 and g8, so each line is forced.
#[test]
fn no_line_may_come_back_to_a_position() {
    let fen = "6k1/8/6K1/8/8/8/8/5R2 b - -";
    assert_eq!(refusal(fen, "mated 9", "g8h8 f1f8 . ."), "verified");
    let found = refusal(fen, "mated 9", "g8h8 f1f2 h8g8 f2f1 g8h8 f1f8 . . . .");
    assert!(found.contains("a position is repeated"), "{found}");
}

/// Only Black's a-pawn can move. The second line comes to the first's positions, and mates later.
#[test]
fn a_transposition_may_have_a_longer_proof_of_its_own() {
    let tree = "a7a5 g2g4 a5a4 d4d5 . . a7a6 g2g3 a6a5 g3g4 a5a4 g4g5 a4a3 d4d5 . . . . .";
    assert_eq!(refusal("5K1k/p6p/7P/8/3P4/8/6P1/B7 b - -", "mated 4", tree), "verified");
}

/// Both of Black's moves come to one position, the second of them two plies later.
#[test]
fn a_subtree_is_reused_only_within_the_length_and_the_clock() {
    let check = |clock: u32, goal| {
        let fen = format!("8/7k/5K2/8/8/8/8/6R1 b - - {clock} 70");
        refusal(&fen, goal, "h7h6 g1h1 . h7h8 f6f7 h8h7 g1h1 . . .")
    };
    assert_eq!(check(96, "mated 2"), "verified");
    assert!(check(97, "mated 2").contains("fifty-move rule"));

    let tree = "h7h8 f6f7 h8h7 g1h1 . . h7h6 g1g2 h6h7 g2g1 h7h8 = h7h6 g1h1 . . h6h5 =";
    let reuse =
        |clock: u32, goal| refusal(&format!("8/7k/5K2/8/8/8/8/6R1 b - - {clock} 70"), goal, tree);
    // Where the reuse holds, the checker goes on to the gap at the end.
    assert!(
        reuse(0, "mated 4").contains("h6h5: the position has no whole proof"),
        "{}",
        reuse(0, "mated 4")
    );
    assert!(reuse(0, "mated 3").contains("h7h8: the position's earlier proof is too long"));
    assert!(
        reuse(93, "mated 4").contains("h7h8: the position's earlier proof would run out the clock")
    );
}

#[test]
fn no_false_claim_survives_random_changes() {
    let (mut random, mut lies, mut reuses) = (fastrand::Rng::with_seed(1), 0, 0);
    let mut truths = std::collections::HashMap::new();
    for fen in [
        "6k1/8/8/8/8/7B/3Q2K1/8 w - - 0 1",
        "7k/5K2/7p/8/6P1/8/8/8 w - - 0 1",
        "8/3k4/8/8/8/B3K3/8/1Q6 w - - 0 1",
        "8/8/8/8/3K4/8/R7/4k3 w - - 0 1",
    ] {
        let Some(proof) = solved(&position(fen), Question::mate_within(5)).proof else { continue };
        let text = certificate(&proof);
        reuses += text.matches('=').count();
        let original: Vec<&str> = text.split_whitespace().collect();
        let (clocks, lengths) = (["0", "92", "94", "96", "97", "99"], ["1", "2", "3"]);
        for _ in 0..300 {
            let mut words = original.clone();
            match random.u8(..3) {
                0 => words[7] = clocks[random.usize(..clocks.len())],
                1 => words[11] = lengths[random.usize(..lengths.len())],
                _ => words[10] = "mated",
            }
            for _ in 0..random.u8(..3) {
                let (at, other) =
                    (random.usize(12..words.len() - 1), random.usize(12..original.len()));
                match random.u8(..3) {
                    0 if words.len() > 15 => drop(words.remove(at)),
                    1 => words.insert(at, "="),
                    _ => words[at] = original[other],
                }
            }
            let forged = format!("{}\n{}", words[..9].join(" "), words[9..].join("\n"));
            let plies = 2 * words[11].parse::<u32>().unwrap() - u32::from(words[10] == "mate");
            let claim = (words[3..9].join(" "), plies);
            // Minimax can afford only what the length or the clock cuts short.
            let is_short =
                plies <= 5 || (words[7].parse::<u32>().unwrap() >= 96 && !fen.contains('P'));
            if is_short
                && !*truths
                    .entry(claim)
                    .or_insert_with_key(|(fen, _)| is_mate(&position(fen), plies, true))
            {
                lies += 1;
                assert!(check_certificate(forged.as_bytes()).is_err(), "{forged}");
            }
        }
    }
    assert!(lies > 200 && reuses > 0, "{lies} lies, {reuses} reuses");
}
