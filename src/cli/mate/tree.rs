//! A mate as a game whose variations are the defences.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::answer::Answer;
use crate::chess::{Color, Position};
use crate::formats::pgn::{Branch, Tags, Tree};
use crate::search::mate::Proof;

/// A mate this short is written out each time. Longer ones would multiply the tree.
const REPEATED_PLIES: u8 = 3;

pub fn of(answer: &Answer) -> Tree {
    let (start, proof) = (answer.record.position.clone(), answer.solution.proof.as_ref());
    let white_wins = |proof: &Proof| (proof.moves() > 0) == (start.turn() == Color::White);
    let result = proof.map_or("*", |it| if white_wins(it) { "1-0" } else { "0-1" });
    let mut tags = Tags::default();
    tags.push("Event", &answer.record.id);
    for (name, unknown) in
        [("Site", "?"), ("Date", "????.??.??"), ("Round", "?"), ("White", "?"), ("Black", "?")]
    {
        tags.push(name, unknown);
    }
    tags.push("Result", result);
    let keys = answer.keys().map_or(String::new(), |keys| format!(". Keys: {keys}"));
    let moves = proof.map(|proof| branches(proof, &start, &mut HashSet::new())).unwrap_or_default();
    Tree { tags, start, comment: answer.verdict() + &keys, moves }
}

/// The longest defence comes first, and is the one that a transposition is written out in.
fn branches(proof: &Proof, position: &Position, shown: &mut HashSet<(u64, u8)>) -> Vec<Branch> {
    let mut moves = proof.at(position).1;
    moves.sort_by_cached_key(|&mv| Reverse(proof.at(&position.after(mv)).0));
    let branch = |mv| {
        let next = position.after(mv);
        let plies = proof.at(&next).0;
        if plies > REPEATED_PLIES && !shown.insert((next.key(), plies)) {
            return Branch { mv, comment: "transposes", replies: Vec::new() };
        }
        Branch { mv, comment: "", replies: branches(proof, &next, shown) }
    };
    moves.into_iter().map(branch).collect()
}
