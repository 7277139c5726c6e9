//! The figures of several orderings side by side.

use super::Summary;
use super::summary::{Band, Cutoffs, DEEPEST, ratio};
use crate::lab::table::{Table, figures, grouped, or_missing, percent};
use crate::search::statistics::{MoveKind, NodeKind};

/// Ranks that are shown together, counted from 0, and their name.
const RANKS: [(usize, usize, &str); 5] =
    [(0, 1, "1"), (1, 2, "2"), (2, 3, "3"), (3, 8, "4 to 8"), (8, usize::MAX, "later")];
const MOVE_KINDS: [(MoveKind, &str); 5] = [
    (MoveKind::HashMove, "hash move"),
    (MoveKind::GoodCapture, "good capture"),
    (MoveKind::BadCapture, "bad capture"),
    (MoveKind::QuietCheck, "quiet check"),
    (MoveKind::Quiet, "other quiet move"),
];
const NODE_KINDS: [(NodeKind, &str); 3] =
    [(NodeKind::Pv, "PV nodes"), (NodeKind::Cut, "cut nodes"), (NodeKind::All, "all nodes")];

/// A table with a column for each ordering.
struct Columns<'a>(&'a [Summary], Table);

impl<'a> Columns<'a> {
    fn new(title: &str, summaries: &'a [Summary]) -> Self {
        let mut table = Table::new(title, 1, &[title]);
        table.header.extend(summaries.iter().map(|summary| summary.ordering.to_string()));
        Self(summaries, table)
    }

    fn row(mut self, name: &str, cell: impl Fn(&Summary) -> Option<String>) -> Self {
        let cells = self.0.iter().map(|summary| or_missing(cell(summary), |text| text));
        self.1.rows.push([format!("  {name}")].into_iter().chain(cells).collect());
        self
    }
}

fn share(part: u64, whole: u64) -> Option<String> {
    ratio(part, whole).map(percent)
}

pub fn all(summaries: &[Summary]) -> Vec<Table> {
    let tables = [overview, ranks, move_kinds, first_moves, priors];
    tables.into_iter().map(|table| table(summaries).1).filter(|it| !it.rows.is_empty()).collect()
}

fn overview(summaries: &[Summary]) -> Columns<'_> {
    let rate = |count: f64, it: &Summary| Some(count / it.seconds).filter(|it| it.is_finite());
    Columns::new("Search", summaries)
        .row("nodes", |it| Some(grouped(it.nodes)))
        .row("probes", |it| Some(grouped(it.probes)))
        .row("nodes a second", |it| rate(it.nodes as f64, it).map(figures))
        .row("time spent ordering", |it| rate(it.ordering_seconds, it).map(percent))
        .row("mean depth", |it| it.mean_depth.map(figures))
        .row("effective branching factor", |it| it.branching_factor.map(figures))
        .row("cutoffs", |it| Some(grouped(it.all.count)))
        .row("mean rank of the cutoff move", |it| it.all.mean_rank.map(|it| format!("{it:.3}")))
        .row("reduced searches", |it| Some(grouped(it.reduced_searches)))
        .row("searched again", |it| share(it.re_searches, it.reduced_searches))
}

fn ranks(summaries: &[Summary]) -> Columns<'_> {
    RANKS.iter().fold(Columns::new("Cutoffs by rank", summaries), |table, &(from, end, name)| {
        table.row(name, |it| share(it.all.by_rank.iter().take(end).skip(from).sum(), it.all.count))
    })
}

fn move_kinds(summaries: &[Summary]) -> Columns<'_> {
    MOVE_KINDS.iter().fold(Columns::new("Cutoffs by move", summaries), |table, (kind, name)| {
        table.row(name, |it| share(*it.all.by_move_kind.get(kind).unwrap_or(&0), it.all.count))
    })
}

fn first_moves(summaries: &[Summary]) -> Columns<'_> {
    let first = |cutoffs: &Cutoffs| cutoffs.first_move_share.map(percent);
    let mut table = Columns::new("First-move cutoffs", summaries);
    for (kind, name) in NODE_KINDS {
        table = table.row(name, |it| first(&it.by_node_kind[&kind]));
    }
    for depth in 1..=DEEPEST {
        let name = format!("depth {depth}{}", if depth == DEEPEST { " and more" } else { "" });
        table = table.row(&name, |it| first(&it.by_depth[&depth]));
    }
    table
}

fn priors(summaries: &[Summary]) -> Columns<'_> {
    let mut table = Columns::new("Quiet moves that cut off, by prior", summaries);
    let Some(any) = summaries.iter().find_map(|it| it.priors.as_ref()) else { return table };
    for (index, Band { from, below, .. }) in any.bands.iter().enumerate() {
        let name = match (from, below) {
            (Some(from), Some(below)) => format!("{from} to {below}"),
            (Some(from), None) => format!("from {from}"),
            _ => format!("below {}", below.unwrap_or_default()),
        };
        table = table.row(&name, |it| {
            let band = &it.priors.as_ref()?.bands[index];
            share(band.cutoffs, band.moves)
        });
    }
    table.row("area under the ROC curve", |it| it.priors.as_ref()?.auc.map(figures))
}
