//! The report as an HTML page.

use std::io::{self, Write};

use maud::{Markup, html};

use super::super::summary::Group;
use super::{Report, plots, tables};
use crate::lab::report::page;
use crate::lab::table::{Table, printable};

/// A section's title, what it shows, and its figures.
type Plot = (&'static str, &'static str, fn(&Report) -> Vec<Markup>);

const PLOTS: [Plot; 4] = [
    (
        "Solved against budget",
        "Hollow points rest on a sample, whose size is in brackets: compare them with each other, \
         not with the solid ones.",
        plots::solved_against_budget,
    ),
    (
        "Cost of each position against the baselines",
        "One dot for each exact search. Below the diagonal, the ordering is cheaper than the baseline.",
        plots::cost_against_baselines,
    ),
    (
        "Cost by category",
        "The geometric mean cost of an exact result. Further left is cheaper.",
        plots::cost_by_category,
    ),
    (
        "Nodes against time",
        "One small dot for each exact search, and a large one for each ordering's geometric mean.",
        plots::nodes_against_time,
    ),
];

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let body = html! {
        h1 { "Does the ordering lower the cost of an exact result?" }
        (result(report))
        @for plot in PLOTS { (plot_section(report, plot)) }
        h2 { "All measures" }
        p.note { "Categories are descriptive. The pooled hotspot rates leave out hot-decoy." }
        @for (index, group) in report.summary.groups.iter().enumerate() {
            (group_section(report, group, index == 0))
        }
        footer.note { "Tension " (report.fingerprint.engine) ". Positions " (report.fingerprint.positions) "." }
    };
    page::write("Tension: the ordering experiment", &body, out)
}

fn result(report: &Report) -> Markup {
    let summary = &report.summary;
    let (primary, others): (Vec<_>, Vec<_>) = summary.verdicts.iter().partition(|it| it.primary);
    html! {
        div.result { @for sentence in report.conclusions() { p { (sentence) } } }
        @for id in &summary.disagreements { p.fault { "Values disagree on " (printable(id)) "." } }
        @for refusal in &summary.refusals { p.fault { "Refused: " (refusal) } }
        @for note in report.scope() { p.note { (printable(&note)) } }
        @if !primary.is_empty() { (table(&tables::verdicts(primary))) }
        @if !others.is_empty() {
            details {
                summary { "The other comparisons, which are descriptive" }
                (table(&tables::verdicts(others)))
            }
        }
    }
}

fn plot_section(report: &Report, (title, note, draw): Plot) -> Markup {
    let figures = draw(report);
    html! {
        @if !figures.is_empty() {
            h2 { (title) ", " (report.summary.headline().split_name()) }
            p.note { (note) }
            (plots::legend(report))
            div.figures { @for figure in figures { (figure) } }
        }
    }
}

fn group_section(report: &Report, group: &Group, open: bool) -> Markup {
    html! {
        details open[open] {
            summary {
                (printable(group.category.as_deref().unwrap_or("All categories")))
                ", " (group.split_name()) " (" (group.positions) ")"
            }
            @for measure in tables::measures(group, &report.plan().baselines()) { (table(&measure)) }
        }
    }
}

fn table(table: &Table) -> Markup {
    page::table(table, |cell| cell.starts_with(tables::ADVANCES))
}
