use std::cell::RefCell;
use std::collections::BTreeSet;

use super::explain;
use crate::chess::{Game, Move, Piece, Position, Square, piece_name};
use crate::review::reason::{Branch, Motif, Reason};
use crate::search::{Line, Score};
use crate::testing::{for_random_positions, position};

/// A line and its score for the side to move, as in "Kf7 Rxe5 -300". A line that mates needs no score.
fn line(start: &Position, text: &str) -> Line {
    let (mut position, mut line) = (start.clone(), Line { score: Score::DRAW, moves: Vec::new() });
    for word in text.split_whitespace() {
        if let Ok(centipawns) = word.parse() {
            line.score = Score::from_evaluation(centipawns);
        } else {
            line.moves.push(position.parse_move(word).unwrap());
            position = position.after(line.moves[line.moves.len() - 1]);
        }
    }
    if position.is_checkmate() {
        let mated = Score::mated_at(line.moves.len());
        line.score = if position.turn() == start.turn() { mated } else { -mated };
    }
    line
}

/// `played` is the mistake and its refutation, which is scored for the opponent.
fn reasons(fen: &str, played: &str, better: &str, threat: &str) -> Vec<Reason> {
    reasons_with(fen, played, better, threat, "")
}

/// Any search that may start with the first move of `side_line` gives that line.
fn reasons_with(
    fen: &str,
    played: &str,
    better: &str,
    threat: &str,
    side_line: &str,
) -> Vec<Reason> {
    let search = |game: &Game, choices: Vec<Move>| {
        let first = game.position().parse_move(side_line.split(' ').next()?).ok()?;
        choices.contains(&first).then(|| line(game.position(), side_line))
    };
    let start = position(&if fen.ends_with('-') { fen.into() } else { format!("{fen} - -") });
    let (mistake, reply) = played.split_once(' ').unwrap();
    let mv = start.parse_move(mistake).unwrap();
    let threat = start.after_pass().map(|passed| line(&passed, threat));
    let (best, reply) = (line(&start, better), line(&start.after(mv), reply));
    explain(&Game::new(start), mv, &best, &reply, threat.as_ref(), &search)
}

fn told(fen: &str, played: &str, better: &str, threat: &str) -> Vec<String> {
    in_words(&reasons(fen, played, better, threat))
}

fn in_words(reasons: &[Reason]) -> Vec<String> {
    reasons.iter().map(|it| format!("{}: {}", it.motif, it.sentence)).collect()
}

/// A board on which Black plays a6, an idle move for White, White's tactic, and what is said when it
/// is allowed and when it is missed. The first is empty if only the verb differs.
#[rustfmt::skip]
const TACTICS: [[&str; 5]; 13] = [
    ["6k1/p7/8/4n3/8/8/8/4R1K1", "Kf1", "Rxe5 Kf7", "hanging: Leaves the knight on e5 undefended, attacked by the rook on e1", "hanging: Misses Rxe5, which wins the knight on e5"],
    ["6k1/p7/8/4p3/8/8/8/4R1K1", "Kf1", "Rxe5 Kf7", "hanging: Leaves the pawn on e5 undefended, attacked by the rook on e1", "hanging: Misses Rxe5, which wins the pawn on e5"],
    ["6k1/p7/2n5/4p3/8/5N2/1B6/6K1", "Kf1", "Nxe5 Nxe5 Bxe5 Kf7", "outnumbered: Leaves the pawn on e5 attacked twice and defended once", "outnumbered: Misses Nxe5, which takes the pawn on e5: it is attacked twice and defended once"],
    ["6k1/p7/3p4/4r3/8/5N2/7P/6K1", "Kf1", "Nxe5 dxe5 Kf2", "en-prise: Leaves the rook on e5 to be taken by the knight on f3", "en-prise: Misses Nxe5, which takes the rook on e5 with the knight on f3"],
    ["r3k3/p7/8/3N4/8/8/7P/6K1", "Kf1", "Nc7+ Kd7 Nxa8 Kc6", "", "fork: Misses Nc7+, which forks the king on e8 and the rook on a8"],
    ["8/p7/8/q3k3/8/8/8/1K5R", "Kc1", "Rh5+ Kd6 Rxa5 Kc6", "", "skewer: Misses Rh5+, which skewers the king on e5 and the queen on a5"],
    ["4k3/p7/3p4/4n3/8/8/5P2/4R1K1", "Kf1", "f4 Kd7 fxe5 dxe5 Rxe5", "", "pin: Misses f4, which attacks the knight on e5 while it is pinned to the king on e8"],
    ["6k1/p4ppp/8/3q4/8/3B4/8/3R2K1", "Kf1", "Bxh7+ Kxh7 Rxd5 Kg6", "", "discovered-attack: Misses Bxh7+, which uncovers an attack by the rook on d1 on the queen on d5"],
    ["3q2k1/p3bpp1/7p/3b4/8/1B6/5PPP/4R1K1", "Kf1", "Bxd5 Qxd5 Rxe7 h5", "", "overloaded: Misses Bxd5, which overloads the queen on d8: it guards both d5 and the bishop on e7"],
    ["6k1/p4ppp/5n2/3b2B1/8/8/5PPP/3R2K1", "Kf1", "Bxf6 gxf6 Rxd5 Kg7", "", "removed-defender: Misses Bxf6, which takes the knight on f6, a guard of the bishop on d5"],
    ["6k1/p7/8/8/8/1P6/b1P5/2K5", "Kd2", "Kb2 Kf7 Kxa2 Ke6", "", "trapped: Misses Kb2, which traps the bishop on a2"],
    ["6k1/pP3pp1/7p/8/8/8/7K/1R1n4", "Kg3", "b8=Q+ Kh7", "", "promotion: Misses b8=Q+, which promotes the pawn on b7"],
    ["6k1/p4ppp/8/8/8/8/8/3R2K1", "Kf1", "Rd8#", "", "mate-missed: Misses mate in 1 with Rd8#"],
];

#[test]
fn each_tactic_is_named_when_it_is_allowed_and_when_it_is_missed() {
    for [board, idle, tactic, allowed, missed] in TACTICS {
        let reworded = missed.replace("Misses", "Allows").replace("-missed", "-allowed");
        let allowed = if allowed.is_empty() { &reworded } else { allowed };
        assert_eq!(told(&format!("{board} b"), &format!("a6 {tactic} 500"), "", "")[0], allowed);

        let start = position(&format!("{board} b - -"));
        let fen = start.after(start.parse_move("a6").unwrap()).to_string().replace(" - - 0 2", "");
        assert_eq!(told(&fen, &format!("{idle} "), &format!("{tactic} 500"), "")[0], missed);
    }
}

/// A position, the mistake with its refutation, the better line, and the reasons.
#[rustfmt::skip]
const OTHERS: [(&str, &str, &str, &[&str]); 39] = [
    ("6k1/p4ppp/8/8/8/8/8/3R2K1 b", "a6 Rd8#", "h6", &["mate-allowed: Allows mate in 1 with Rd8#", "back-rank: At Rd8#, the king on g8 is shut in on its back rank"]),
    ("3r2k1/p4ppp/8/3n4/8/1Q5P/6P1/4R1K1 b", "a6 Qxd5 Rf8 500", "Nf6", &["back-rank: Allows Qxd5, which wins the knight on d5, as Rxd5 allows Re8# on the back rank"]),
    ("6k1/p7/2p5/3n4/8/2N5/7P/6K1 b", "c5 Nxd5 Kf7 500", "Kf7", &["hanging: Leaves the knight on d5 undefended, attacked by the knight on c3", "lost-guard: The pawn no longer guards the knight on d5"]),
    ("6k1/5pp1/7p/3p4/4n3/8/5PPP/4R1K1 w", "Rxe4 dxe4 Kf1 300", "f3", &["material: Allows dxe4, which wins the rook on e4 for a knight"]),
    ("8/8/8/P7/7p/8/8/k3K3 w", "Kd2 h3 a6 h2 a7 h1=Q a8=Q+ Qxa8 900", "Kf2 h3 Kg3", &["pawn-race: Allows h3: the pawn on h4 queens before the pawn on a5"]),
    ("6k1/6p1/8/8/8/8/q4PPP/3Q2K1 b", "Qb2 Qd8+ Kh7 Qh4+ Kg8 Qd8+ Kh7", "Qe6 300", &["perpetual-check: Allows Qd8+, which starts a perpetual check of the king on g8: Kh7 Qh4+ Kg8 Qd8+"]),
    ("7k/8/8/8/8/8/6n1/K3R3 w", "Kb1 Nxe1", "Re2 Nf4 100", &["draw: Allows Nxe1, which leaves too little material to mate"]),
    ("8/4k1pp/3r4/8/8/8/7P/3R2K1 w", "Rxd6 Kxd6 Kf2 Ke5 400", "Ra1 Rd2 Ra7+ Kf6 -60", &["ending: After Kxd6, this trades into a pawn ending that is lost for White"]),
    ("3q1rk1/5ppp/8/8/8/8/5PPP/3QR1K1 w", "Qxd8 Rxd8 h3", "Qh5 h6 100", &["ending: After Rxd8, this trades into a rook ending that is drawn for White"]),
    ("6k1/5ppp/8/8/8/3B4/5PPP/3Q2K1 b", "Kh8 Qh5 g6 100", "g6 Qd2", &["king-attack: Allows Qh5, which threatens Qxh7#"]),
    ("r2q1rk1/5ppp/5n2/6B1/8/8/5PPP/R2Q1RK1 b", "Qc7 Bxf6 gxf6 Qd2 100", "Re8 h3", &["king-attack: Allows Bxf6 gxf6, which opens the g-file in front of the king on g8"]),
    ("rn1qk3/pp3ppp/8/8/8/8/PPP2PPP/R2QKB2 b Qq -", "Qc7 Bb5+ Kf8 Qd2 100", "Nc6 Bb5", &["king-attack: Allows Bb5+ Kf8, which leaves the king on f8 unable to castle"]),
    ("r4rk1/q4pp1/8/8/8/5N2/2Q3PP/7K b", "Rfd8 Ng5 Qb6 100", "Qb6 h3", &["king-square: Allows Ng5, which leaves h7, next to the king on g8, attacked twice and guarded once"]),
    ("r5k1/6pp/8/3P4/8/8/6PP/3R2K1 b", "Ra4 d6 Ra8 d7 Rd8 100", "Rd8 Kf2 Rd6", &["passed-pawn: Allows d6 Ra8 d7, which advances White's passed pawn to d7"]),
    ("r5k1/2p3pp/8/3P4/8/8/6PP/3R2K1 b", "c5 d6 Rd8 d7 Kf7 100", "Rd8 Kf2 Rd6", &["passed-pawn: Allows d6 Rd8 d7, which gives White a passed pawn on d7"]),
    ("r2r2k1/p1p3pp/1p6/2n5/8/4B3/5PPP/1RR2NK1 b", "h6 Bxc5 bxc5 h3 100", "Ne6 h3", &["pawn-structure: Allows Bxc5 bxc5, which leaves Black with doubled, isolated pawns on the c-file"]),
    ("4k3/8/3p4/4p3/4P3/2P2N2/3P4/4K3 b", "Kd7 d4 exd4 cxd4 100", "Ke7 Ke2", &["pawn-break: Allows d4, which strikes at the pawn on e5"]),
    ("4k3/8/8/8/4K3/8/4P3/8 b", "Ke7 Ke5 Kd7 Kf6 100", "Kf8 Kd5", &["activity: Allows Ke5, which takes the opposition from the king on e7"]),
    ("2r3k1/p4ppp/8/8/8/8/P4PPP/3R2K1 b", "h6 Rd7 a5 h3 100", "Rc7 h3", &["activity: Allows Rd7, which brings the rook to the seventh rank, at d7"]),
    ("6k1/5ppp/1p6/8/8/2N5/7P/6K1 w", "Na4 b5 Nc5 b4", "Nd5 b5", &["activity: Misses Nd5, which brings the knight to d5, where no pawn can attack it"]),
    ("6k1/5ppp/8/8/8/2N5/7P/6K1 w", "Ne4 f5 Nc3 100", "Kf2", &["tempo: Allows f5, which drives the knight on e4 back to c3"]),
    ("7k/8/8/8/1pp5/8/P1PN3P/6K1 w", "Nb1 c3 Kf2 Kg7 Ke2 Kf7 100", "Ne4 Kg7", &["lost-squares: Allows c3, which leaves the knight on b1 no safe square"]),
    ("6k1/5ppp/5n2/8/8/8/5PPP/3R2K1 b", "Nh5 Rd5 g6 100", "g6 h3", &["lost-guard: Allows Rd5, as the knight no longer guards d5"]),
    ("r2q1rk1/5ppp/2n2n2/8/8/2N2N2/5PPP/R2Q1RK1 w", "Qxd8 Rfxd8 h3", "Qc2 h6 100", &["trade: Trades queens on d8"]),
    ("rn2k2r/pp2bpp1/2p4p/5p2/3P4/2N2B2/PPP1RPPP/R5K1 b kq -", "Nd7 Rae1 O-O Rxe7 Rad8 500", "Kd7 d5", &["pin: Allows Rae1, which attacks the bishop on e7 while it is pinned to the king on e8"]),
    ("r1b1r1k1/ppp2ppp/8/1P6/P1Pp4/3P4/4BPPP/R3K2R w KQ -", "f4 Bg4 Ra2 Re3 Kf2 h5 Bxg4 hxg4", "Kd2 c6 100", &["pin: Allows Bg4, which attacks the bishop on e2 while it is pinned to the king on e1"]),
    ("rnb1kbnr/ppp1qppp/4p3/4N3/3Pp3/2N5/PPP2PPP/R1BQKB1R b", "f6 Qh5+ g6 Nxg6 hxg6 Qxh8 Qf7 370", "Nd7 Bf4", &["pin: Allows Qh5+: after g6, Nxg6 wins material, as the pawn on h7 is pinned to the rook on h8"]),
    ("rnb2b1r/ppppkNpp/5n2/2qBp3/4P3/2P5/PP1P1PPP/RNBQK2R b", "Ng4 Qxg4 Qxd5 exd5 Kxf7 d4 670", "Qb6 Nxh8", &["hanging: Leaves the knight on g4 undefended, attacked by the queen on d1"]),
    ("1qr5/pb2ppk1/1pP2np1/4n2p/1Q1rP3/N4P2/P1R1B1PP/2R3K1 w", "cxb7 Rxc2 Qxd4 Rxc1+ Bf1 Rc5 500", "Qxd4 Nxc6 Qe3 Nd7 200", &["material: Allows Rxc2 Qxd4 Rxc1+, which wins a rook for a bishop"]),
    ("6k1/8/8/8/p7/8/7P/4K2N w", "Nf2 Kf7 Nh1 Ke7 Nf2 a3 Nh1 a2 Nf2 a1=Q+ Ke2 900", "Kd2 Kf7", &["promotion: Allows Kf7, which leads to the promotion of the pawn on a4"]),
    ("1kn4r/1p1r1pb1/p2p2pp/1q1Np1P1/2R1P2P/1P2BP2/1PP2Q2/1K1R4 b", "a5 Qf1 Qa6 Qh3 Rdd8 Nc7 Qxc4 bxc4 Kxc7 Qf1 500", "hxg5 hxg5 -400", &["trapped: Allows Qf1: after Qa6 Qh3 Rdd8, Nc7 traps the queen on a6"]),
    // Both lines take back, so neither wins anything by that.
    ("rn1qkbnr/pppB2pp/4pp2/8/3Pp1N1/2N5/PPP2PPP/R1BQK2R b", "Nxd7 Nxe4 h5 Ne3", "Qxd7 Nxe4 Nc6 Ne3 Qxd4 Qxd4 Nxd4 h3 110", &[]),
    ("rnbqk2r/ppp2ppp/3P4/8/3Q2n1/8/PPP2PPP/RNB1KB1R b kq -", "cxd6 Qxg7 Qe7+ Be2 340", "O-O Be2 Nc6 Qf4 Qxd6 Qxd6 cxd6 h3 -85", &["hanging: Leaves the pawn on g7 undefended, attacked by the queen on d4"]),
    ("r4rk1/1p3pp1/1pn1p2p/2bp1b2/6n1/2NP1NP1/PP2PPBP/R1R1B1K1 b", "Ne3 fxe3 Bxe3+ Bf2 Bxc1 Rxc1 Ra6 Nd4 190", "Nf6 Nb5", &["material: Allows fxe3 Bxe3+ Bf2 Bxc1 Rxc1, which gets two minor pieces for a rook"]),
    ("4k2r/4bppp/8/8/8/8/5PPP/R5K1 w", "h3 Kf8", "Re1 h6 h3 h5 100", &["pin: Misses Re1, which pins the bishop on e7 to the king on e8"]),
    ("8/4bp1p/p3p1p1/1k1pP3/3P1P2/2B4P/1P3KP1/8 w", "Kg3 Bb4 Kg4 Bxc3 bxc3 a5 680", "b3 Bb4 Bb2 -160", &["ending: Allows Bb4 Kg4 Bxc3 bxc3, which trades into a pawn ending that is lost for White"]),
    ("r1q2k1r/p3bpp1/4n2p/1Q2N3/8/1P6/P4PP1/3RR1K1 b", "Rb8 Qxb8 Qxb8 Nd7+ Kg8 Nxb8 Kh7 420", "h5 Rd7", &["fork: Allows Qxb8: after Qxb8, Nd7+ forks the king on f8 and the queen on b8"]),
    ("3r1bk1/pqr3p1/1p2ppQ1/2p5/4PP1P/P2B4/1PP3PK/1R2R3 b", "e5 Bc4+ Rf7 fxe5 b5 Qxf7+ Qxf7 Bxf7+ Kxf7 Kg3 620", "c4 Be2", &["material: Allows Bc4+, which wins a rook and a pawn for a bishop after Rf7 fxe5 b5 Qxf7+ Qxf7 Bxf7+ Kxf7"]),
    ("6k1/n6p/8/8/8/8/7P/1R4K1 b", "Kh8 Kf2 Kg8 Kg1 Kg7 Kf1 Kg8 Kg2 Kh8 Ra1 Kg8 Rxa7 Kf8 600", "Nc6 Kf2", &["material: Allows Kf2: after Kg8 Kg1 Kg7 Kf1 Kg8 Kg2 Kh8 Ra1 Kg8, Rxa7 wins the knight on a7"]),
];

#[test]
fn each_other_cause_has_its_sentence() {
    for (fen, played, better, expected) in OTHERS {
        assert_eq!(told(fen, played, better, ""), expected);
    }
}

/// As [`OTHERS`], with what follows if the defender holds on to the material.
#[rustfmt::skip]
const CONCESSIONS: [(&str, &str, &str, &str, &[&str]); 3] = [
    ("5rk1/pq1rbpp1/1pb1p2p/2p5/4PP2/P2BQ2P/1PP3PN/1R2R1K1 w", "Ng4 c4 Kh2 cxd3 cxd3 Rfd8 345", "Kh1 b5", "Bxc4 Bc5 Qxc5 bxc5 Kh2 -600",
        &["material: Allows c4: after Kh2, cxd3 wins the bishop on d3 for a pawn", "pin: If instead Bxc4, Bc5 pins the queen on e3 to the king on g1"]),
    ("2r2rk1/pp1q1ppp/2n1pn2/3p2B1/1b1P4/4PP2/PPQN1P1P/1BR1K2R b", "Be7 Bxf6 g6 h4 270", "g6 h4", "Bxf6 Qxh7#",
        &["material: Allows Bxf6, which wins the knight on f6", "mate-allowed: If instead Bxf6, Qxh7# is mate"]),
    ("r1b2rk1/bpp1npp1/p1n2q1p/4p3/2B1P3/1NP2N1P/PP3PP1/R1BQ1RK1 w", "Qc2 Bxh3 Be2 Qg6 130", "Qe2 Ng6", "gxh3 Qxf3 Be2 -300",
        &["overloaded: Allows Bxh3, which overloads the pawn on g2: it guards both h3 and the knight on f3"]),
];

#[test]
fn a_side_line_shows_why_material_is_given_up() {
    for (fen, played, better, side_line, expected) in CONCESSIONS {
        assert_eq!(in_words(&reasons_with(fen, played, better, "", side_line)), expected);
    }
}

#[test]
fn a_slight_cause_is_no_reason_if_the_opponent_does_as_well_without_it() {
    let fen = "5k2/p7/5p1p/1p2pP2/2p5/P1P2B1K/1P1r1bP1/1R6 b";
    let told = |second_best| {
        in_words(&reasons_with(fen, "Be3 a4 bxa4 Ra1 Kg7 Rxa4 -95", "h5 g3 230", "", second_best))
    };
    assert_eq!(told("Kg4 Kg7 -220"), ["pawn-break: Allows a4, which strikes at the pawn on b5"]);
    assert_eq!(told("Kg4 Kg7 -100"), [""; 0]);
}

#[test]
fn a_threat_is_ignored_only_if_it_was_there_before() {
    let fen = "6k1/p7/8/4n3/8/8/8/4R1K1 b";
    let ignored = "ignored-threat: Ignores the threat of Rxe5";
    assert_eq!(told(fen, "a6 Rxe5 Kf7 500", "Nf7", "Rxe5 500")[1..], [ignored]);
    assert_eq!(told(fen, "a6 Rxe5 Kf7 500", "Nf7", "Kf2 500").len(), 1);
}

#[test]
fn a_tactic_that_the_line_does_not_cash_in_is_no_reason() {
    let fork_trick = "r1bqkb1r/pppp1ppp/2n2n2/4p3/2B1P3/2N2N2/PPPP1PPP/R1BQK2R b";
    for (fen, played) in [
        ("r3k3/7p/8/3N4/8/8/7P/6K1 b", "h6 Nc7+ Kd7 Nb5 Kc6"),
        ("6k1/p7/8/4n3/8/8/8/4R1K1 b", "a6 Kg2 Kf7"),
        // The knight falls, but a pawn's fork wins it back.
        (fork_trick, "Nxe4 Nxe4 d5 Bd3 dxe4 Bxe4 Bd6"),
    ] {
        let is_tactic = |it: &Reason| it.motif <= Motif::Material;
        assert!(!reasons(fen, played, "", "").iter().any(is_tactic), "{played}");
    }
}

#[test]
fn a_loss_is_no_reason_if_the_better_move_has_it_too_or_wins_far_more() {
    assert_eq!(told("6k1/p7/8/4p3/8/8/8/4R1K1 b", "a6 Rxe5 Kf7", "Kf7 Rxe5 Kf6", ""), [""; 0]);
    assert_eq!(
        told("6k1/p7/1Q6/4p3/8/8/8/4R1K1 b", "a6 Rxe5 Kf7", "axb6 Rxe5 Kf7", ""),
        ["hanging: Misses axb6, which wins the queen on b6"]
    );
}

#[test]
fn a_reason_is_drawn_on_the_position_where_it_happens() {
    let reason = &reasons("r4k2/7p/8/3N4/8/8/7P/6KR b", "Ke8 h3 h6 Nc7+ Kd7 Nxa8", "", "")[0];
    assert_eq!(
        reason.sentence,
        "Allows h3: after h6, Nc7+ forks the king on e8 and the rook on a8"
    );
    assert_eq!((reason.line, reason.ply), (Branch::Refutation, 2));
    assert_eq!(reason.drawing.to_string(), "[%cal Rd5c7,Rc7e8,Rc7a8] [%csl Re8,Ra8]");
}

/// Up to nine plies, with captures wherever there are any.
fn random_line(start: &Position, random: &mut fastrand::Rng) -> Line {
    let (mut position, mut moves) = (start.clone(), Vec::new());
    while let Some(any) = random.choice(position.legal_moves()).filter(|_| moves.len() < 9) {
        let mut captures = position.legal_moves();
        captures.retain(|&it| !position.is_quiet(it) && random.u8(..4) > 0);
        moves.push(random.choice(captures).unwrap_or(any));
        position = position.after(moves[moves.len() - 1]);
    }
    Line { score: Score::from_evaluation(300 * random.i32(-2..=2)), moves }
}

/// Each "the knight on e5" of a sentence.
fn named_pieces(sentence: &str) -> Vec<(Piece, Square)> {
    let words: Vec<_> = sentence.split([' ', ',', ':']).collect();
    let read = |&[kind, on, square]: &[&str; 3]| {
        let piece = Piece::ALL.into_iter().find(|&it| piece_name(it) == kind && on == "on")?;
        Some((piece, square.parse().ok()?))
    };
    words.array_windows().filter_map(read).collect()
}

#[test]
fn any_line_gives_whole_sentences_about_pieces_that_are_there() {
    let motifs = RefCell::new(BTreeSet::new());
    for_random_positions(1500, |start| {
        let random = &mut fastrand::Rng::with_seed(start.key());
        let Some(mv) = random.choice(start.legal_moves()) else { return };
        let after = start.after(mv);
        let (best, reply) = (random_line(start, random), random_line(&after, random));
        let threat = start.after_pass().map(|passed| random_line(&passed, random));
        let game = Game::new(start.clone());
        let search = |game: &Game, choices: Vec<Move>| {
            let random = &mut fastrand::Rng::with_seed(game.position().key());
            let first = random.choice(choices)?;
            let mut line = random_line(&game.position().after(first), random);
            line.moves.insert(0, first);
            Some(line)
        };
        for reason in explain(&game, mv, &best, &reply, threat.as_ref(), &search) {
            let Reason { sentence, drawing, .. } = &reason;
            let (from, moves): (_, &[Move]) = match reason.line {
                Branch::Refutation => (&after, &reply.moves),
                Branch::Better => (start, &best.moves),
            };
            let mut positions = vec![from.clone()];
            for &mv in moves.iter().take(reason.proof_plies) {
                positions.push(positions[positions.len() - 1].after(mv));
            }
            let is_whole = !sentence.contains("  ")
                && !sentence.contains(" ,")
                && !sentence.ends_with([' ', '.', ':']);
            assert!(is_whole && sentence.contains(|it: char| it.is_ascii_digit()), "{reason:?}");
            if let Some(side_line) = sentence.strip_prefix("If instead ") {
                positions.truncate(reason.ply + 1);
                let (concession, rest) = side_line.split_once(", ").unwrap();
                for san in concession.split(' ').chain(rest.split(' ').take(1)) {
                    let last = &positions[positions.len() - 1];
                    positions.push(last.after(last.parse_move(san).unwrap()));
                }
            }
            for (piece, square) in named_pieces(sentence) {
                let is_there = |position: &Position| position.piece_on(square) == Some(piece);
                assert!(positions[reason.ply..].iter().any(is_there), "{start}: {reason:?}");
            }
            assert!(!drawing.to_string().is_empty(), "{reason:?}");
            motifs.borrow_mut().insert(reason.motif);
        }
    });
    assert!(motifs.borrow().len() >= 18, "too little was tested: {motifs:?}");
}
