//! A game with its variations, as the page holds it and sends it back.

use serde::{Deserialize, Serialize};

use super::Refusal;
use super::place::{move_number, read_move, read_start};
use crate::chess::{Color, Game};
use crate::formats::pgn::{Annotations, NodeId, Tags, Tree};

#[derive(Serialize, Deserialize)]
pub struct Document {
    fen: String,
    tags: Tags,
    nodes: Vec<Node>,
}

#[derive(Serialize, Deserialize)]
pub struct Node {
    parent: NodeId,
    /// None for the root and for a null move.
    uci: Option<String>,
    #[serde(flatten)]
    annotations: Annotations,
    #[serde(skip_deserializing)]
    san: String,
    #[serde(skip_deserializing)]
    number: String,
    #[serde(skip_deserializing)]
    white: bool,
}

impl Node {
    pub fn new(tree: &Tree, id: NodeId) -> Self {
        let (node, before) = (&tree[id], &tree[tree[id].parent].position);
        Self {
            parent: node.parent,
            uci: node.mv.map(|mv| before.uci(mv)),
            annotations: node.annotations.clone(),
            san: tree.san(id),
            number: move_number(before),
            white: before.turn() == Color::White,
        }
    }
}

impl Document {
    pub fn new(tree: &Tree) -> Self {
        let nodes = (0..tree.nodes().len()).map(|id| Node::new(tree, id)).collect();
        Self { fen: tree.start().to_string(), tags: tree.tags.clone(), nodes }
    }

    pub fn into_tree(self) -> Result<Tree, Refusal> {
        let mut tree = Tree::new(self.tags, read_start(&self.fen)?);
        for (id, Node { parent, uci, annotations, .. }) in self.nodes.into_iter().enumerate() {
            let misplaced = || Refusal::new(format!("move {id} of the game is out of place"));
            if id != Tree::ROOT {
                let position = &tree.nodes().get(parent).ok_or_else(misplaced)?.position;
                match uci.map(|uci| read_move(position, &uci)).transpose()? {
                    Some(mv) => tree.play(parent, mv),
                    None => tree.pass(parent).ok_or_else(misplaced)?,
                };
            }
            tree[id].annotations = annotations;
        }
        Ok(tree)
    }
}

/// A game with no tags and no variations.
pub fn bare_tree(game: &Game) -> Tree {
    let mut tree = Tree::new(Tags::default(), game.start().clone());
    game.moves().iter().fold(Tree::ROOT, |at, &mv| tree.play(at, mv));
    tree
}
