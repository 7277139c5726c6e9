//! Keeping a fair sample of the batches that one search ranks.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::lesson::Rows;
use crate::chess::{Checks, Move, Piece, Position};
use crate::ordering::tension::policy::Role;
use crate::ordering::tension::reader::Reader;
use crate::ordering::tension::{Favourite, Parts, Witness};
use crate::ordering::{Aim, History, Node};
use crate::work::{Halt, Meter};

/// Few nodes pay for the key, so one note in this many reads it anyway.
const KEY_ONE_IN: u8 = 3;

/// A batch as the search met it.
pub struct Note {
    pub position: Position,
    pub aim: Aim,
    pub ply: usize,
    pub depth: i32,
    pub moves: Vec<Move>,
    pub node_rows: Rows,
    pub move_rows: Vec<Rows>,
}

/// The batches of one kind.
#[derive(Default)]
struct Page {
    seen: u32,
    notes: Vec<Note>,
}

/// The role; the plies left, now and in the last pass; whether it is of checks, and of a root.
type Kind = (Role, [i32; 2], [bool; 2]);

struct Pages {
    by_kind: BTreeMap<Kind, Page>,
    random: fastrand::Rng,
}

/// Clones write in the same book.
#[derive(Clone)]
pub struct Notebook(Arc<Mutex<Pages>>);

/// How many batches of a kind to keep from each search, by the plies left. Trying every move is
/// dear at the deep nodes of a proof.
fn room(role: Role, depth: i32) -> usize {
    let by_depth: &[usize] = match role {
        Role::Play => &[2, 0, 0, 0, 0, 0, 4, 2],
        Role::Depth => &[0, 0, 0, 3, 2],
        Role::Attack => &[0, 0, 0, 6, 0, 3, 0, 1],
        Role::Defence => &[0, 0, 0, 0, 3, 0, 1],
    };
    by_depth.get(depth as usize).copied().unwrap_or(0)
}

impl Notebook {
    pub fn new(random: fastrand::Rng) -> Self {
        Self(Arc::new(Mutex::new(Pages { by_kind: BTreeMap::new(), random })))
    }

    fn open(&self) -> MutexGuard<'_, Pages> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn tear_out(&self) -> Vec<Note> {
        std::mem::take(&mut self.open().by_kind).into_values().flat_map(|page| page.notes).collect()
    }
}

impl Witness for Notebook {
    fn see(&mut self, node: &Node, history: &History, batch: &[(Piece, Move)], reading: Parts) {
        let Pages { by_kind, random } = &mut *self.open();
        let role = Role::of(node.aim);
        let are_checks = role == Role::Attack && node.position.after(batch[0].1).in_check();
        // In play a root is much the same in each iteration.
        let depths = if role == Role::Play && node.ply == 0 {
            [0; 2]
        } else {
            [node.depth, node.final_depth()]
        };
        let page = by_kind.entry((role, depths, [are_checks, node.ply == 0])).or_default();
        page.seen += 1;
        // Reservoir sampling: each batch so far is equally likely to be on the page.
        let place = random.u32(..page.seen) as usize;
        let room = room(role, depths[1]);
        if place >= room {
            return;
        }
        let reading = reading | Parts::KEY.when(!are_checks && random.u8(..KEY_ONE_IN) == 0);
        let entry = Note::new(node, history, batch, reading).expect("the meter has no limit");
        if page.notes.len() < room {
            page.notes.push(entry);
        } else {
            page.notes[place] = entry;
        }
    }
}

impl Note {
    fn new(
        node: &Node,
        history: &History,
        batch: &[(Piece, Move)],
        reading: Parts,
    ) -> Result<Self, Halt> {
        let mut meter = Meter::unlimited();
        let favourite = Favourite::default().find(node, reading, &mut meter)?;
        let checks = Checks::new(node.position);
        let reader = Reader::new(node, &checks, history, reading, favourite);
        let (mut node_rows, mut move_rows) = (Rows::default(), Vec::new());
        reader.describe_node(&mut node_rows);
        reader.describe_moves(batch, &Rows::default(), &mut meter, |_, _, rows| {
            move_rows.push(rows);
        })?;
        let Node { aim, ply, depth, .. } = *node;
        let moves = batch.iter().map(|&(_, mv)| mv).collect();
        Ok(Self { position: node.position.clone(), aim, ply, depth, moves, node_rows, move_rows })
    }
}
