//! A search of a few hundred nodes, for self-play. The root is pruned like any other node, since a
//! look at each of its moves in each iteration would take most of the budget.

use std::time::Instant;

use super::iterative_deepening::unsearched_line;
use super::node_state::Request;
use super::parameters::MAX_DEPTH;
use super::searcher::{Searcher, Task, ThreadData};
use super::window::Window;
use crate::search::tt::TranspositionTable;
use crate::search::{Line, Report};
use crate::work::Meter;

/// No iteration starts after `soft_nodes`.
pub fn search(task: &Task, data: &mut ThreadData, meter: Meter, soft_nodes: u64) -> Report {
    let started = Instant::now();
    let mut searcher = Searcher::new(task, data, meter);
    let root = task.game.position();
    // The search of the move before has done the shallower iterations.
    let entry = task.tt.probe(TranspositionTable::key(root, root.key()), 0);
    let (mut best, mut reached) = (None, 0);
    for depth in entry.map_or(1, |entry| entry.depth.clamp(1, MAX_DEPTH as i32))..=MAX_DEPTH as i32
    {
        searcher.root_depth = depth;
        let request = Request { window: Window::OPEN, depth, ply: 0, cut_node: false };
        let Ok(score) = searcher.search::<true>(root, request) else { break };
        (best, reached) =
            (Some(Line { score, moves: searcher.data.stack.pv(0).to_vec() }), depth as u32);
        if searcher.meter.work().nodes >= soft_nodes || score.is_mate() {
            break;
        }
    }
    Report {
        depth: reached,
        selective_depth: searcher.seldepth,
        work: searcher.meter.work(),
        elapsed: started.elapsed(),
        table_permille: 0,
        tablebase_hits: 0,
        is_root_in_tables: false,
        lines: vec![best.unwrap_or_else(|| unsearched_line(task))],
    }
}
