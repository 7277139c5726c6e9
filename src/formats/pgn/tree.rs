//! A game with its variations, glyphs and comments.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use super::record::Tags;
use crate::chess::{Move, Position};

/// A node's place in its [`Tree`]. A parent comes before its children.
pub type NodeId = usize;

/// What is said of a move.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Annotations {
    pub glyphs: Vec<u8>,
    pub comment: String,
    /// For the first move of a variation: the comments ahead of it, and after the variation's end.
    pub before: String,
    pub after: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Node {
    pub parent: NodeId,
    /// None for the root and for a null move.
    pub mv: Option<Move>,
    /// After the move.
    pub position: Position,
    /// The first continues the line, and the others are variations.
    pub children: Vec<NodeId>,
    pub annotations: Annotations,
}

/// The nodes lie in one list, so no depth of nesting can overflow the stack. It displays as PGN.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tree {
    pub tags: Tags,
    nodes: Vec<Node>,
}

impl Tree {
    pub const ROOT: NodeId = 0;

    pub fn new(tags: Tags, start: Position) -> Self {
        let mut tree = Self { tags, nodes: Vec::new() };
        tree.push(Self::ROOT, None, start);
        tree
    }

    pub fn start(&self) -> &Position {
        &self[Self::ROOT].position
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// Adds the legal move `mv` as the last child of `parent`.
    pub fn play(&mut self, parent: NodeId, mv: Move) -> NodeId {
        self.push(parent, Some(mv), self[parent].position.after(mv))
    }

    /// The same for a null move, which there is not in check.
    pub fn pass(&mut self, parent: NodeId) -> Option<NodeId> {
        Some(self.push(parent, None, self[parent].position.after_pass()?))
    }

    fn push(&mut self, parent: NodeId, mv: Option<Move>, position: Position) -> NodeId {
        let (id, (children, annotations)) = (self.nodes.len(), Default::default());
        if let Some(parent) = self.nodes.get_mut(parent) {
            parent.children.push(id);
        }
        self.nodes.push(Node { parent, mv, position, children, annotations });
        id
    }

    /// The moves of the main line with their nodes, up to any null move.
    pub fn main_line(&self) -> impl Iterator<Item = (NodeId, Move)> {
        let next = |&id: &NodeId| self[id].children.first().copied();
        std::iter::successors(next(&Self::ROOT), next).map_while(|id| Some((id, self[id].mv?)))
    }

    /// Whether the main line goes on with a null move.
    pub fn has_null_move(&self) -> bool {
        !self[self.main_line().last().map_or(Self::ROOT, |(id, _)| id)].children.is_empty()
    }

    pub fn san(&self, id: NodeId) -> String {
        self[id].mv.map_or_else(|| "--".into(), |mv| self[self[id].parent].position.san(mv))
    }
}

impl Index<NodeId> for Tree {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id]
    }
}

impl IndexMut<NodeId> for Tree {
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id]
    }
}
