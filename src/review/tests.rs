use super::motifs;
use crate::chess::{Move, Position};
use crate::testing::{for_random_positions, position};

fn line(start: &Position, text: &str) -> Vec<Move> {
    let mut position = start.clone();
    let read = |word| {
        let mv = position.parse_move(word).unwrap();
        position = position.after(mv);
        mv
    };
    text.split_whitespace().map(read).collect()
}

/// `played` is the mistake and its refutation.
fn sentences(fen: &str, better: &str, played: &str) -> Vec<String> {
    let start = position(fen);
    let played = line(&start, played);
    let reasons = motifs::find(&start, played[0], &line(&start, better), &played[1..]);
    reasons.into_iter().map(|reason| reason.sentence).collect()
}

#[rustfmt::skip]
const TACTICS: [(&str, &str, &str); 12] = [
    ("6k1/p7/8/4n3/8/8/8/4R1K1 b - -", "a6 Rxe5 Kf7", "Leaves the knight on e5 attacked and undefended"),
    ("6k1/p7/2n5/4p3/8/5N2/1B6/6K1 b - -", "a6 Nxe5 Nxe5 Bxe5 Kf7", "Leaves the pawn on e5 attacked twice and defended once"),
    ("6k1/p7/3p4/4r3/8/5N2/7P/6K1 b - -", "a6 Nxe5 dxe5 Kf2", "Leaves the rook on e5 to be taken by a knight"),
    ("r3k3/7p/8/3N4/8/8/7P/6K1 b - -", "h6 Nc7+ Kd7 Nxa8 Kc6", "Nc7+ forks the king on e8 and the rook on a8"),
    ("8/7p/8/q3k3/8/8/8/1K5R b - -", "h6 Rh5+ Kd6 Rxa5 Kc6", "Rh5+ skewers the king on e5 and the queen on a5"),
    ("4k3/p7/3p4/4n3/8/8/5P2/4R1K1 b - -", "a6 f4 Kd7 fxe5 dxe5 Rxe5", "f4 wins the knight on e5, which is pinned to the king on e8"),
    ("6k1/p4ppp/8/3q4/8/3B4/8/3R2K1 b - -", "a6 Bxh7+ Kxh7 Rxd5 Kg6", "Bxh7+ uncovers an attack by the rook on d1 on the queen on d5"),
    ("3q2k1/p3bppp/8/3b4/8/1B6/5PPP/4R1K1 b - -", "a6 Bxd5 Qxd5 Rxe7 h6", "The queen on d8 is overloaded: it guards both d5 and e7"),
    ("6k1/p4ppp/5n2/3b2B1/8/8/5PPP/3R2K1 b - -", "a6 Bxf6 gxf6 Rxd5 Kg7", "Bxf6 takes the knight on f6, which guards d5"),
    ("3qk3/p4p2/8/8/2B5/8/8/3Q2K1 b - -", "a6 Bxf7+ Kxf7 Qxd8 Ke6", "The king on e8 is overloaded: it guards both f7 and d8"),
    ("6k1/7p/8/8/8/1P6/b1P5/2K5 b - -", "h6 Kb2 Kf7 Kxa2 Ke6", "Kb2 traps the bishop on a2"),
    ("6k1/p4ppp/8/8/8/8/8/3R2K1 b - -", "a6 Rd8#", "Allows mate in 1 with Rd8#"),
];

#[test]
fn each_tactic_has_its_sentence() {
    for (fen, played, sentence) in TACTICS {
        assert_eq!(sentences(fen, "", played), [sentence]);
    }
}

#[test]
fn a_tactic_that_the_line_does_not_cash_in_is_no_reason() {
    let none = [""; 0];
    assert_eq!(sentences("r3k3/7p/8/3N4/8/8/7P/6K1 b - -", "", "h6 Nc7+ Kd7 Nb5 Kc6"), none);
    assert_eq!(sentences("6k1/p7/8/4n3/8/8/8/4R1K1 b - -", "", "a6 Kg2 Kf7"), none);
    // The knight falls, but a pawn's fork wins it back.
    let fork_trick = "r1bqkb1r/pppp1ppp/2n2n2/4p3/2B1P3/2N2N2/PPPP1PPP/R1BQK2R b KQkq -";
    assert_eq!(sentences(fork_trick, "", "Nxe4 Nxe4 d5 Bd3 dxe4 Bxe4 Bd6"), none);
}

#[test]
fn a_loss_is_no_reason_if_the_better_move_has_it_too_or_wins_far_more() {
    let fen = "6k1/p7/8/4p3/8/8/8/4R1K1 b - -";
    assert_eq!(sentences(fen, "Kf7 Rxe5 Kf6", "a6 Rxe5 Kf7"), [""; 0]);
    let fen = "6k1/p7/1Q6/4p3/8/8/8/4R1K1 b - -";
    assert_eq!(sentences(fen, "axb6 Rxe5 Kf7", "a6 Rxe5 Kf7"), [""; 0]);
}

#[test]
fn a_missed_mate_is_named() {
    assert_eq!(sentences("6k1/5ppp/8/8/8/8/8/3R2K1 w - -", "Rd8#", "Kg2 h6"), ["Misses mate in 1"]);
}

#[test]
fn any_line_gives_whole_sentences() {
    for_random_positions(300, |start| {
        let (mut random, mut position) = (fastrand::Rng::with_seed(start.key()), start.clone());
        let mut played = Vec::new();
        while let Some(&any) = random.choice(&position.legal_moves())
            && played.len() < 9
        {
            let captures = position.legal_moves().into_iter().filter(|&it| !position.is_quiet(it));
            played.push(random.choice(captures.collect::<Vec<_>>()).unwrap_or(any));
            position = position.after(played[played.len() - 1]);
        }
        let Some((&mistake, replies)) = played.split_first() else { return };
        for reason in motifs::find(start, mistake, &[], replies) {
            assert!(!reason.sentence.starts_with("the") && !reason.threats.is_empty());
        }
    });
}
