//! The four plots, all of the headline split.

use maud::{Markup, html};

use super::super::measures::{Search, Tally};
use super::super::plan::is_primary;
use super::super::row::{ExactRun, Row};
use super::super::summary::Group;
use super::Report;
use crate::lab::report::chart::{self, Axis, Chart, Unit};
use crate::lab::table::{compact, duration, figures, printable};
use crate::ordering::Ordering;

const WIDTH: f64 = 360.0;
const HEIGHT: f64 = 290.0;
const CATEGORY_HEIGHT: f64 = 44.0;
const SMALL_DOT: f64 = 1.8;
const DOT: f64 = 3.2;
const LARGE_DOT: f64 = 6.0;
/// A scatter plot of more positions than this is thinned evenly, to keep the page light.
const MAX_POSITIONS: usize = 1000;

/// A cost's name, its place in [`ExactRun::costs`], and its unit.
type Cost = (&'static str, usize, Unit);
const NODES: Cost = ("nodes", 0, Unit::Count);
const WORK: Cost = ("nodes + probes", 1, Unit::Count);
const TIME: Cost = ("time", 2, Unit::Seconds);

/// An ordering has the same colour in every report.
fn colour(ordering: Ordering) -> String {
    let all = Ordering::all().chain(Ordering::ablations());
    chart::colour(all.take_while(|&other| other != ordering).count())
}

pub fn legend(report: &Report) -> Markup {
    html! {
        ul.legend { @for &ordering in &report.plan().orderings { li class=(colour(ordering)) { (ordering) } } }
    }
}

fn plotted_rows(report: &Report) -> Vec<&Row> {
    let split = report.summary.headline().split;
    let rows = report.rows.iter().filter(|row| Some(row.split) == split && row.goal.is_some());
    rows.clone().step_by(rows.count().div_ceil(MAX_POSITIONS).max(1)).collect()
}

pub fn solved_against_budget(report: &Report) -> Vec<Markup> {
    let group = report.summary.headline();
    group.orderings[0].solved.keys().map(|&search| solved_in(group, search)).collect()
}

fn solved_in(group: &Group, search: Search) -> Markup {
    let budgets = &group.orderings[0].solved[&search];
    let widest = budgets.values().map(|it| it.positions).max().unwrap_or(0);
    let name = |(&nodes, at): (&u64, &Tally)| {
        let sample = (at.positions < widest).then(|| format!(" ({})", at.positions));
        compact(nodes) + &sample.unwrap_or_default()
    };
    let x = Axis::names("node budget", budgets.iter().map(name));
    let chart = Chart { x, y: Axis::shares("solved"), width: WIDTH, height: HEIGHT };
    let marks = html! {
        @for measures in &group.orderings {
            @let counts: Vec<_> = measures.solved[&search].values().collect();
            @let point = |at: usize| [at as f64, counts[at].solved as f64 / counts[at].positions as f64];
            g class=(colour(measures.ordering)) {
                @for (at, count) in counts.iter().enumerate() {
                    @let class = if count.positions < widest { "sampled" } else { "" };
                    @if at > 0 { (chart.line([point(at - 1), point(at)], class)) }
                    @let tip = format!("{}: {} of {}", measures.ordering, count.solved, count.positions);
                    (chart.dot(point(at), DOT, class, &tip))
                }
            }
        }
    };
    chart.figure(search.title(), &marks)
}

/// The orderings of the primary comparisons, or failing those the last, against each baseline.
pub fn cost_against_baselines(report: &Report) -> Vec<Markup> {
    let (plan, rows) = (report.plan(), plotted_rows(report));
    let places = |keep: &dyn Fn(Ordering) -> bool| -> Vec<usize> {
        (0..plan.orderings.len()).filter(|&at| keep(plan.orderings[at])).collect()
    };
    let mut subjects = places(&|ordering| is_primary(ordering, Ordering::STANDARD));
    if subjects.is_empty() {
        subjects.push(plan.orderings.len() - 1);
    }
    let baselines = places(&|ordering| plan.baselines().contains(&ordering));
    let mut figures = Vec::new();
    for &subject in subjects.iter().filter(|_| !rows.is_empty()) {
        for cost in [NODES, TIME] {
            let others = baselines.iter().filter(|&&baseline| baseline != subject);
            figures.extend(others.map(|&baseline| scatter(&rows, [baseline, subject], cost)));
        }
    }
    figures
}

fn scatter(rows: &[&Row], pair: [usize; 2], (name, cost, unit): Cost) -> Markup {
    let [baseline, subject] = pair.map(|index| rows[0].trials[index].ordering);
    let point = |row: &Row| Some(row.exact_pair(pair)?.map(|run| run.costs()[cost]));
    let points: Vec<_> = rows.iter().filter_map(|row| Some((row, point(row)?))).collect();
    let values = points.iter().flat_map(|(_, point)| *point);
    let [x, y] = [baseline, subject]
        .map(|of| Axis::logarithmic(&format!("{name}, {of}"), unit, values.clone()));
    let chart = Chart { x, y, width: WIDTH, height: HEIGHT };
    let marks = html! {
        (chart.line(chart.x.range().map(|end| [end, end]), "parity"))
        g class={ "cloud " (colour(subject)) } {
            @for (row, point) in &points { (chart.dot(*point, SMALL_DOT, "", &printable(&row.id))) }
        }
    };
    chart.figure(&format!("{subject} against {baseline}: {name}"), &marks)
}

pub fn cost_by_category(report: &Report) -> Vec<Markup> {
    let categories = report.summary.categories(report.summary.headline().split);
    let groups: Vec<_> = categories.filter(|it| it.orderings[0].cost.is_some()).collect();
    let costs = [NODES, WORK, TIME].into_iter().filter(|_| !groups.is_empty());
    costs.map(|cost| by_category(&groups, cost)).collect()
}

fn by_category(groups: &[&Group], (name, cost, unit): Cost) -> Markup {
    let mut points = Vec::new();
    for (row, group) in groups.iter().enumerate() {
        for (place, measures) in group.orderings.iter().enumerate() {
            // Spread over the row, so that equal costs do not hide one another.
            let offset = 0.6 * ((place as f64 + 0.5) / group.orderings.len() as f64 - 0.5);
            let mean = measures.cost.map(|it| it.geometric_mean.into_array()[cost]);
            points.extend(mean.map(|mean| (measures.ordering, [mean, row as f64 + offset])));
        }
    }
    let x = Axis::logarithmic(name, unit, points.iter().map(|(_, [mean, _])| *mean));
    let y =
        Axis::names("", groups.iter().filter_map(|group| group.category.as_deref().map(printable)));
    let chart = Chart {
        x,
        y: y.reversed(),
        width: WIDTH,
        height: CATEGORY_HEIGHT * (groups.len() + 1) as f64,
    };
    let write = if matches!(unit, Unit::Seconds) { duration } else { figures };
    let marks = html! {
        @for &(ordering, point) in &points {
            (chart.dot(point, DOT, &colour(ordering), &format!("{ordering}: {}", write(point[0]))))
        }
    };
    chart.figure(name, &marks)
}

pub fn nodes_against_time(report: &Report) -> Vec<Markup> {
    let rows = plotted_rows(report);
    let costs = [NODES, WORK].into_iter().filter(|_| !rows.is_empty());
    costs.map(|cost| against_time(&rows, report.summary.headline(), cost)).collect()
}

fn against_time(rows: &[&Row], group: &Group, (name, cost, unit): Cost) -> Markup {
    let point = |costs: [f64; 3]| [costs[cost], costs[TIME.1]];
    let trials = rows.iter().flat_map(|row| &row.trials);
    let points: Vec<_> = trials
        .filter_map(|it| Some((it.ordering, point(it.exact.as_ref().map(ExactRun::costs)?))))
        .collect();
    let x = Axis::logarithmic(name, unit, points.iter().map(|(_, point)| point[0]));
    let y = Axis::logarithmic(TIME.0, TIME.2, points.iter().map(|(_, point)| point[1]));
    let chart = Chart { x, y, width: WIDTH, height: HEIGHT };
    let marks = html! {
        g.cloud.faint {
            @for &(ordering, point) in &points { (chart.dot(point, SMALL_DOT, &colour(ordering), ordering.name())) }
        }
        g.means {
            @for measures in &group.orderings {
                @if let Some(cost) = measures.cost {
                    @let (mean, ordering) = (point(cost.geometric_mean.into_array()), measures.ordering);
                    (chart.dot(mean, LARGE_DOT, &colour(ordering), ordering.name()))
                }
            }
        }
    };
    chart.figure(&format!("{name} against time"), &marks)
}
