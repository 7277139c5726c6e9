//! Limited strength, and the chances behind a score.

use std::collections::HashSet;

use crate::session::{MATE_IN_ONE, MIDDLEGAME, START, Session};

#[test]
fn a_rating_counts_only_while_strength_is_limited_and_then_play_varies() {
    let mut engine = Session::new();
    let full = engine.set("UCI_Elo", "1200").position(MIDDLEGAME, "").go("nodes 20000").last;
    assert!(full.nodes > 10_000);
    engine.set("UCI_LimitStrength", "true");
    let mut moves = HashSet::new();
    for _ in 0..30 {
        let answer = engine.send("ucinewgame").go("nodes 20000");
        assert!(answer.last.nodes < 2000);
        moves.insert(answer.best);
    }
    assert!(moves.len() > 1);
    assert_eq!(engine.set("UCI_LimitStrength", "false").go("nodes 20000").last, full);
}

#[test]
fn chances_add_up_and_follow_the_score() {
    let mut engine = Session::new();
    engine.set("UCI_ShowWDL", "true");
    let mut chances = |fen: &str| -> Vec<u32> {
        let lines = engine.position(fen, "").send("go depth 4").until("bestmove");
        let words = lines[lines.len() - 2].split(' ').skip_while(|&word| word != "wdl");
        words.skip(1).take(3).map(|word| word.parse().unwrap()).collect()
    };
    let (level, queen_down) = (chances(START), chances(&START.replace("RNBQ", "RNB1")));
    assert_eq!([level.iter().sum::<u32>(), queen_down.iter().sum()], [1000; 2]);
    assert!(level[0].abs_diff(level[2]) < 300 && queen_down[2] > 900, "{level:?} {queen_down:?}");
    assert_eq!(chances(MATE_IN_ONE), [1000, 0, 0]);
    assert_eq!(chances("8/8/8/4k3/8/8/8/KN6 w - - 0 1"), [0, 1000, 0]);
}
