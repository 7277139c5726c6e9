//! Keeping a fair sample of the batches that one search ranks.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use arrayvec::ArrayVec;

use crate::chess::{Checks, Move, Piece, Position};
use crate::ordering::tension::Parts;
use crate::ordering::tension::exact::BatchObserver;
use crate::ordering::tension::exact::policy::Role;
use crate::ordering::tension::exact::reader::Reader;
use crate::ordering::tension::exact::terms::{Term, TermSink};
use crate::ordering::{Aim, Node, ThreatHistory};
use crate::work::{Halt, Meter};

/// The rows of the terms that hold.
#[derive(Clone, Default)]
pub struct Rows(pub ArrayVec<u16, { Term::ALL.len() }>);

impl TermSink for Rows {
    fn add_row(&mut self, row: usize) {
        self.0.push(row as u16);
    }
}

/// A batch as the search met it.
pub struct Snapshot {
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
struct Stratum {
    seen: u32,
    snapshots: Vec<Snapshot>,
}

/// The role; the plies left, now and in the last pass; whether it is of checks, and of a root.
type Kind = (Role, [i32; 2], [bool; 2]);

struct Strata {
    by_kind: BTreeMap<Kind, Stratum>,
    random: fastrand::Rng,
}

/// Clones share their contents.
#[derive(Clone)]
pub struct Reservoir(Arc<Mutex<Strata>>);

/// How many batches of a kind to keep from each search, by the plies left. Trying every move is
/// costly at the deep nodes of a proof.
fn room(role: Role, depth: i32) -> usize {
    let by_depth: &[usize] = match role {
        Role::Depth => &[0, 0, 0, 3, 2],
        Role::Attack => &[0, 0, 0, 6, 0, 3, 0, 1],
        Role::Defence => &[0, 0, 0, 0, 3, 0, 1],
    };
    by_depth.get(depth as usize).copied().unwrap_or(0)
}

impl Reservoir {
    pub fn new(random: fastrand::Rng) -> Self {
        Self(Arc::new(Mutex::new(Strata { by_kind: BTreeMap::new(), random })))
    }

    fn open(&self) -> MutexGuard<'_, Strata> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn drain(&self) -> Vec<Snapshot> {
        std::mem::take(&mut self.open().by_kind)
            .into_values()
            .flat_map(|stratum| stratum.snapshots)
            .collect()
    }
}

impl BatchObserver for Reservoir {
    fn see(&mut self, node: &Node, history: &ThreatHistory, batch: &[(Piece, Move)]) {
        let Strata { by_kind, random } = &mut *self.open();
        let role = Role::of(node.aim);
        let are_checks = role == Role::Attack && node.position.after(batch[0].1).in_check();
        let depths = [node.depth, node.final_depth()];
        let stratum = by_kind.entry((role, depths, [are_checks, node.ply == 0])).or_default();
        stratum.seen += 1;
        // Reservoir sampling: each batch so far is equally likely to be kept.
        let place = random.u32(..stratum.seen) as usize;
        let room = room(role, depths[1]);
        if place >= room {
            return;
        }
        let entry = Snapshot::new(node, history, batch).expect("the meter has no limit");
        if stratum.snapshots.len() < room {
            stratum.snapshots.push(entry);
        } else {
            stratum.snapshots[place] = entry;
        }
    }
}

impl Snapshot {
    fn new(node: &Node, history: &ThreatHistory, batch: &[(Piece, Move)]) -> Result<Self, Halt> {
        let mut meter = Meter::unlimited();
        let checks = Checks::new(node.position);
        let reader = Reader::new(node, &checks, history, Parts::all());
        let (mut node_rows, mut move_rows) = (Rows::default(), Vec::new());
        reader.describe_node(&mut node_rows);
        reader.describe_moves(batch, &Rows::default(), &mut meter, |rows| {
            move_rows.push(rows);
        })?;
        let Node { aim, ply, depth, .. } = *node;
        let moves = batch.iter().map(|&(_, mv)| mv).collect();
        Ok(Self { position: node.position.clone(), aim, ply, depth, moves, node_rows, move_rows })
    }
}
