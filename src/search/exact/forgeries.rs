//! Changed certificates. Plain minimax decides which of them lie, and the checker must refuse those.

use std::collections::HashMap;

use fastrand::Rng;

use super::tests::{attaining, truth, unlimited};
use super::{Goal, Prover};
use crate::chess::{ParsedFen, Square};
use crate::ordering::Ordering;
use crate::testing::position;
use crate::verify::check_certificate;

const ORIGINALS: [(&str, Goal); 10] = [
    ("7k/8/5K2/8/8/8/8/R7 w - -", Goal::Mate(2)),
    ("7k/8/5K2/8/8/8/8/R7 w - -", Goal::Depth(3)),
    ("7k/8/5K2/8/8/8/8/R7 w - -", Goal::Mate(1)),
    ("6k1/5ppp/8/8/8/8/8/R3K3 w Q -", Goal::Mate(1)),
    ("7k/5K2/7p/8/6P1/8/8/8 w - -", Goal::Mate(3)),
    ("8/5P1k/5K2/8/8/8/8/8 w - -", Goal::Mate(2)),
    ("4k3/8/8/3pP3/8/5n2/8/R2K4 w - d6", Goal::Depth(2)),
    ("3r2k1/8/8/3n4/2P5/8/3R4/6K1 b - -", Goal::Depth(1)),
    ("k7/p1K5/P7/8/8/8/1p6/2R5 b - -", Goal::Depth(2)),
    ("r3k3/8/8/1N6/8/8/8/4K3 w q -", Goal::Depth(3)),
];

/// A certificate as words. The FEN's fields are words 3 to 8, and the goal's length is word 11.
#[derive(Clone, PartialEq)]
struct Forgery(Vec<String>);

impl Forgery {
    fn text(&self) -> String {
        let (heading, rest) = self.0.split_at(9);
        format!("{}\n{}", heading.join(" "), rest.join("\n"))
    }

    fn any_index(&self, random: &mut Rng, test: impl Fn(&str) -> bool) -> Option<usize> {
        let passing: Vec<_> = (12..self.0.len() - 5).filter(|&at| test(&self.0[at])).collect();
        random.choice(passing)
    }

    /// The index just past the trees that start at `start`: one, or all up to their parent's end.
    fn skip_trees(&self, start: usize, just_one: bool) -> usize {
        let mut open = 0;
        for (at, word) in self.0.iter().enumerate().skip(start) {
            open += if is_closer(word) { -1 } else { 1 };
            if open < 0 || (open == 0 && just_one) {
                return at + 1;
            }
        }
        start + 1
    }

    fn change(&mut self, random: &mut Rng) -> Option<()> {
        let value = |random: &mut Rng| {
            let values = ["mate", "no-mate", "-inf", "#1", "#2", "#-1", "-3", "0", "1", "2", "5"];
            values[random.usize(..values.len())].to_string()
        };
        let square = |random: &mut Rng| Square::index(random.usize(..64));
        let closer = |random: &mut Rng| match random.u32(..6) {
            ply @ ..4 => format!("^{ply}"),
            _ => ".".into(),
        };
        let (a_move, last) = (self.any_index(random, is_move)?, self.0.len() - 1);
        match random.u32(..10) {
            0 => self.0[last - 3] = value(random),
            1 => self.0[last - 1] = self.0[a_move].clone(),
            2 => self.0[11] = random.u32(1..4).to_string(),
            3 => self.0[a_move].replace_range(2..4, &square(random).to_string()),
            4 => drop(self.0.drain(a_move..self.skip_trees(a_move, true).min(last - 4))),
            5 => {
                let end = self.skip_trees(a_move, false).min(last - 4);
                self.0.splice(a_move..end, [closer(random)]);
            }
            6 => {
                let at = self.any_index(random, is_closer)?;
                self.0[at] = closer(random);
            }
            _ => self.change_board(random),
        }
        Some(())
    }

    fn change_board(&mut self, random: &mut Rng) {
        let spread = |symbol: char| match symbol.to_digit(10) {
            Some(gap) => "1".repeat(gap as usize),
            None => symbol.into(),
        };
        let mut board: Vec<u8> = self.0[3].chars().map(spread).collect::<String>().into();
        let (at, other) = (random.usize(..board.len()), random.usize(..board.len()));
        if random.bool() && board[at] != b'/' {
            board[at] = b"PNBRQpnbrq1"[random.usize(..11)];
        } else if let Some(piece) = board[at..].iter().position(u8::is_ascii_alphabetic) {
            board.swap(at + piece, other);
        }
        self.0[3] = String::from_utf8(board).unwrap();
    }

    /// Rewrites the claim and the best move's interval to agree, as a careful liar would.
    fn cover_up(&mut self) {
        let last = self.0.len() - 1;
        let (claim, best) = (self.0[last - 3].clone(), self.0[last - 1].clone());
        let listed = self.0.windows(2).position(|pair| pair[0] == "move" && pair[1] == best);
        let interval = |from| Some(from + self.0[from..].iter().position(|w| w == "interval")?);
        if let Some(at) = listed.and_then(interval).filter(|at| at + 2 < last - 4) {
            self.0[at + 1..=at + 2].fill(claim);
        }
    }

    /// Restates each interval as the checker says it should be, so that only the trees can fail.
    fn learn_from_refusals(&mut self) {
        while let Err(refusal) = check_certificate(self.text().as_bytes()) {
            let message = refusal.to_string();
            let Some((_, proved)) = message.split_once(", but ") else { return };
            let [lower, "to", upper, ..] = proved.split(' ').collect::<Vec<_>>()[..] else {
                return;
            };
            let line: usize = message[5..message.find(':').unwrap()].parse().unwrap();
            let (at, before) = (line + 7, self.clone());
            self.0[at] = upper.into();
            if message.contains("interval") {
                self.0[at - 1] = lower.into();
            }
            if *self == before {
                return;
            }
        }
    }

    /// The position and the goal that the claim is about.
    fn question(&self) -> (String, Goal) {
        let goal = if self.0[10] == "mate" { Goal::Mate } else { Goal::Depth };
        (self.0[3..9].join(" "), goal(self.0[11].parse().unwrap()))
    }
}

fn is_closer(word: &str) -> bool {
    word == "." || word.starts_with('^')
}

fn is_move(word: &str) -> bool {
    word.parse::<crate::chess::Move>().is_ok()
}

/// The true claim and the moves that may be named as best.
fn true_claim(fen: &str, goal: Goal) -> Option<(String, Vec<String>)> {
    let (answer, moves) = truth(&ParsedFen::new(fen, None).ok()?.position, goal)?;
    let mut best: Vec<_> = attaining(answer, &moves).iter().map(ToString::to_string).collect();
    if best.is_empty() {
        best.push("none".into());
    }
    Some((answer.to_string(), best))
}

#[test]
fn no_changed_certificate_with_a_false_claim_is_accepted() {
    let mut random = Rng::with_seed(3);
    let (mut truths, mut lies, mut harmless) = (HashMap::new(), 0, 0);
    for ((fen, goal), ordering) in ORIGINALS.into_iter().zip(Ordering::all().chain(Ordering::all()))
    {
        let mut text = Vec::new();
        Prover::new(ordering).certify(&position(fen), goal, unlimited(), &mut text).unwrap();
        let words = str::from_utf8(&text).unwrap().split_whitespace();
        let original = Forgery(words.map(String::from).collect());
        check_certificate(original.text().as_bytes()).unwrap();
        for _ in 0..700 {
            let mut forgery = original.clone();
            for _ in 0..random.u32(1..4) {
                forgery.change(&mut random);
            }
            if random.bool() {
                forgery.cover_up();
            } else {
                forgery.learn_from_refusals();
            }
            let (fen, goal) = forgery.question();
            let known = truths.entry(format!("{fen} {goal}"));
            let Some((claim, best)) = known.or_insert_with(|| true_claim(&fen, goal)) else {
                continue;
            };
            let [.., stated, _, stated_best, _] = &forgery.0[..] else { unreachable!() };
            let accepted = check_certificate(forgery.text().as_bytes()).is_ok();
            if stated != claim || !best.contains(stated_best) {
                assert!(!accepted, "the truth is {claim} by {best:?}:\n{}", forgery.text());
                lies += 1;
            } else if accepted && forgery != original {
                harmless += 1;
            }
        }
    }
    println!("{lies} lies and {harmless} harmless changes");
    // Some changes leave a sound proof, which shows that the forger's text reaches the checks.
    assert!(lies >= 1000 && harmless >= 50);
}
