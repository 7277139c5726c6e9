//! A mate as a game whose variations are the defences.

use std::collections::HashSet;

use super::answer::Answer;
use crate::chess::Color;
use crate::formats::pgn::{NodeId, Tags, Tree};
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
    let mut tree = Tree::new(tags, start);
    tree[Tree::ROOT].annotations.comment = answer.verdict() + &keys;
    if let Some(proof) = proof {
        add_moves(proof, &mut tree, Tree::ROOT, &mut HashSet::new());
    }
    tree
}

/// The longest defence comes first, and is the one that a transposition is written out in.
fn add_moves(proof: &Proof, tree: &mut Tree, parent: NodeId, shown: &mut HashSet<(u64, u8)>) {
    for mv in proof.longest_first(&tree[parent].position) {
        let id = tree.play(parent, mv);
        let plies = proof.at(&tree[id].position).0;
        if plies > REPEATED_PLIES && !shown.insert((tree[id].position.key(), plies)) {
            tree[id].annotations.comment = "transposes".into();
        } else {
            add_moves(proof, tree, id, shown);
        }
    }
}
