//! The results for spreadsheets.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::super::plan::BUDGETS;
use super::super::row::{Loss, Row, Trial};
use super::{Report, VERSION};
use crate::lab::report::csv::cell;

/// Every plain value inside `value`, under the dotted path that leads to it.
fn leaves<'a>(path: &str, value: &'a Value, found: &mut Vec<(String, &'a Value)>) {
    match value {
        Value::Object(fields) => {
            for (name, field) in fields {
                leaves(format!("{path}.{name}").trim_start_matches('.'), field, found);
            }
        }
        Value::Null | Value::Array(_) => {}
        plain => found.push((path.into(), plain)),
    }
}

/// One figure to a line, named by its path in the JSON summary.
pub fn write_summary(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    table.write_record(["split", "category", "ordering", "measure", "value", "version"])?;
    let mut write = |split: &Value, category: &Value, path: &str, figures: &Value| {
        let mut found = Vec::new();
        leaves(path, figures, &mut found);
        found.retain(|(_, value)| !value.is_string());
        found.into_iter().try_for_each(|(measure, value)| {
            let ordering = &figures["ordering"];
            let cells = [split, category, ordering, &measure.into(), value, &VERSION.into()];
            table.write_record(cells.map(cell))
        })
    };
    for verdict in &report.summary.verdicts {
        let path = format!("verdict.{}", verdict.baseline);
        write(&json!(report.summary.headline().split), &Value::Null, &path, &json!(verdict))?;
    }
    for group in &report.summary.groups {
        let group = json!(group);
        for figures in
            [&group].into_iter().chain(group["orderings"].as_array().into_iter().flatten())
        {
            write(&group["split"], &group["category"], "", figures)?;
        }
    }
    table.flush()
}

/// One line for each position and ordering.
pub fn write_positions(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    let trials =
        report.rows.iter().flat_map(|row| row.trials.iter().map(move |trial| (row, trial)));
    for (index, (row, trial)) in trials.enumerate() {
        let columns = columns(row, trial);
        if index == 0 {
            table.write_record(columns.iter().map(|(name, _)| name))?;
        }
        table.write_record(columns.iter().map(|(_, value)| cell(value)))?;
    }
    table.flush()
}

fn columns(row: &Row, trial: &Trial) -> Vec<(String, Value)> {
    let (run, ranking) = (json!(trial.exact), &trial.ranking);
    let certificate = trial.certificate();
    let (pawns_lost, mate_lost) = match ranking.loss {
        Some(Loss::Pawns(lost)) => (Some(lost), None),
        Some(Loss::Mate(lost)) => (None, Some(lost)),
        None => (None, None),
    };
    let mut columns = vec![
        ("id", json!(row.id)),
        ("fen", json!(row.fen)),
        ("category", json!(row.category)),
        ("split", json!(row.split)),
        ("goal", json!(row.goal)),
        ("ordering", json!(trial.ordering)),
    ];
    let exact = ["solved", "value", "move", "nodes", "probes", "seconds"];
    columns.extend(exact.map(|name| (name, run[name].clone())));
    columns.extend([
        ("unsearched_moves", json!(certificate.map(|it| it.pruning.unsearched))),
        ("legal_moves", json!(certificate.map(|it| it.pruning.legal))),
        ("verified", json!(certificate.map(|it| it.refusal.is_none()))),
        ("first_move", json!(ranking.first_move)),
        ("rank", json!(ranking.rank)),
        ("pawns_lost", json!(pawns_lost)),
        ("mate_lost", json!(mate_lost)),
        ("false_hotspot", json!(row.hotspot.map(|hotspot| hotspot.is_false))),
        ("lured", json!(row.hotspot.map(|_| ranking.lured))),
    ]);
    let mut columns: Vec<_> =
        columns.into_iter().map(|(name, value)| (name.into(), value)).collect();
    for (selective, search) in [(true, "play"), (false, "play_unselective")] {
        for budget in BUDGETS {
            let run = trial.play.iter().find(|it| (it.selective, it.budget) == (selective, budget));
            let nodes =
                run.map(|run| run.solution.map_or(json!("unsolved"), |it| json!(it.work.nodes)));
            columns.push((format!("{search}_{budget}"), json!(nodes)));
        }
    }
    columns.push(("version".into(), VERSION.into()));
    columns
}
