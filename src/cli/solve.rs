//! `tension solve`.

use std::io::{self, Write};
use std::path::PathBuf;

use anstyle::{AnsiColor, Style};
use serde::Serialize;

use super::arguments::{depth_parser, named_orderings, ordering_names, thread_parser};
use super::progress::suite_progress_bar;
use crate::formats::suite::{Record, Suite};
use crate::lab::solve::batch::{default_jobs, in_order};
use crate::lab::solve::totals::{Total, Totals};
use crate::lab::solve::{Attempt, Method, Solver};
use crate::lab::table::{Table, duration, figures, grouped, or_missing, printable};
use crate::ordering::Ordering;
use crate::search::Settings;

const PLAY_NODES: u64 = 1_000_000;
const EXACT_NODES: u64 = 100_000_000;
const ID_WIDTH: usize = 20;
const CELL_WIDTH: usize = 12;
const UNSOLVED: Style = AnsiColor::Red.on_default();

/// Compare orderings by the nodes that they need to solve a test suite
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tension solve positions/dev.epd --ordering forcing,standard,c5,tension --nodes 10000
  tension solve positions/dev.epd --ordering all --exact --json")]
#[expect(clippy::struct_excessive_bools, reason = "they are independent switches")]
pub struct Solve {
    /// EPD or Lichess puzzle CSV; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The orderings to compare
    #[arg(long, value_name = "A,B", value_delimiter = ',', default_value = "tension")]
    #[arg(value_parser = ordering_names(), ignore_case = true)]
    ordering: Vec<String>,
    /// The budget of each search [default: 1000000 in play without --depth, 100000000 with --exact]
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// Prove each record's dm, else its value at depth acd, else its value at --depth
    #[arg(long)]
    exact: bool,
    /// Plies: the limit in play, or with --exact the depth for records that give none
    #[arg(long, value_name = "D", value_parser = depth_parser())]
    depth: Option<u32>,
    /// Turn off all that depends on a move's rank in play, as the option Selective=false does
    #[arg(long, conflicts_with = "exact")]
    no_selective: bool,
    /// Charge probes to the budget as well as nodes
    #[arg(long)]
    count_probes: bool,
    /// Search threads for each position. Above 1, node counts vary from run to run
    #[arg(long, value_name = "T", default_value_t = 1, value_parser = thread_parser())]
    threads: usize,
    /// Positions to search at once [default: the cores, divided by --threads]
    #[arg(long, value_name = "J", value_parser = thread_parser())]
    jobs: Option<usize>,
    /// Print one line of JSON for each position and ordering
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct JsonLine<'a> {
    id: &'a str,
    ordering: Ordering,
    solved: bool,
    #[serde(rename = "move")]
    mv: Option<String>,
    nodes: u64,
    probes: u64,
    seconds: f64,
}

impl Solve {
    pub fn run(self, out: &mut dyn Write) -> anyhow::Result<()> {
        let method = &self.method();
        let suites = self.files.iter().map(|path| Suite::open(path));
        let mut suites = suites.collect::<Result<Vec<_>, _>>()?;
        let jobs = self.jobs.unwrap_or_else(|| default_jobs(self.threads));
        let solvers = (0..jobs).map(|_| Solver::new(method)).collect::<Result<_, _>>()?;
        let bar = &suite_progress_bar(&self.files);
        let problems = suites.iter_mut().flat_map(|suite| {
            let admit = |record| method.admit(record);
            std::iter::from_fn(move || bar.suspend(|| suite.next_admitted(admit)).transpose())
        });
        let mut totals = Totals::default();
        let outcome = in_order(
            solvers,
            problems.map(|problem| anyhow::Ok(problem?)),
            |solver, problem| solver.solve(&problem).map(|attempts| (problem.record, attempts)),
            |solved| {
                let (record, attempts) = solved?;
                totals.add(&attempts);
                bar.inc(1);
                let row =
                    Row { record: &record, orderings: &method.orderings, attempts: &attempts };
                Ok(bar.suspend(|| row.print(self.json, totals.positions == 1, out))?)
            },
        );
        bar.finish_and_clear();
        let invalid = suites.iter().map(Suite::invalid).sum();
        if self.json && invalid > 0 {
            log::warn!("invalid records: {invalid}");
        } else if !self.json && totals.positions > 0 {
            print_totals(&totals, &method.orderings, invalid, out)?;
        }
        outcome
    }

    fn method(&self) -> Method {
        let (threads, count_probes, selective) =
            (self.threads, self.count_probes, !self.no_selective);
        let usual =
            if self.exact { Some(EXACT_NODES) } else { self.depth.is_none().then_some(PLAY_NODES) };
        Method {
            orderings: named_orderings(&self.ordering),
            exact: self.exact,
            settings: Settings { threads, count_probes, selective, ..Settings::default() },
            nodes: self.nodes.or(usual),
            depth: self.depth,
        }
    }
}

/// The attempts at one position.
struct Row<'a> {
    record: &'a Record,
    orderings: &'a [Ordering],
    attempts: &'a [Attempt],
}

impl Row<'_> {
    fn print(&self, json: bool, is_first: bool, out: &mut dyn Write) -> io::Result<()> {
        if json {
            return self.print_json(out);
        }
        if is_first {
            write!(out, "{:ID_WIDTH$}", "nodes to solve")?;
            self.orderings
                .iter()
                .try_for_each(|ordering| write!(out, " {ordering:>CELL_WIDTH$}"))?;
            writeln!(out, "  move")?;
        }
        let Record { id, position, .. } = self.record;
        // The end of a long id is the part that tells it from its neighbours.
        let id: Vec<char> = printable(id).chars().collect();
        let id = match id.len().checked_sub(ID_WIDTH + 1) {
            Some(excess) => ['…'].iter().chain(&id[excess + 2..]).collect(),
            None => String::from_iter(id),
        };
        write!(out, "{id:ID_WIDTH$}")?;
        for attempt in self.attempts {
            if attempt.solved {
                write!(out, " {:>CELL_WIDTH$}", grouped(attempt.work.nodes))?;
            } else {
                let miss = attempt.mv.map_or("no".into(), |mv| format!("no: {}", position.san(mv)));
                write!(out, " {UNSOLVED}{miss:>CELL_WIDTH$}{UNSOLVED:#}")?;
            }
        }
        let found = self.attempts.iter().find(|attempt| attempt.solved).and_then(|it| it.mv);
        let answer = found.or(self.record.bm.first().copied());
        writeln!(out, "  {}", or_missing(answer, |mv| position.san(mv)))
    }

    fn print_json(&self, out: &mut dyn Write) -> io::Result<()> {
        for (&ordering, &Attempt { solved, mv, work, seconds }) in
            self.orderings.iter().zip(self.attempts)
        {
            let (id, mv) = (&self.record.id, mv.map(|mv| self.record.position.uci(mv)));
            let line = JsonLine {
                id,
                ordering,
                solved,
                mv,
                nodes: work.nodes,
                probes: work.probes,
                seconds,
            };
            writeln!(out, "{}", serde_json::to_string(&line)?)?;
        }
        Ok(())
    }
}

fn print_totals(
    totals: &Totals,
    orderings: &[Ordering],
    invalid: u64,
    out: &mut dyn Write,
) -> io::Result<()> {
    let Totals { positions, solved_by_all, .. } = totals;
    let row = |(ordering, total): (&Ordering, &Total)| {
        vec![
            ordering.to_string(),
            format!("{}/{positions}", total.solved),
            grouped(total.work.nodes),
            grouped(total.work.probes),
            duration(total.seconds),
            or_missing(totals.mean_nodes(total), figures),
        ]
    };
    let table = Table {
        rows: orderings.iter().zip(&totals.orderings).map(row).collect(),
        ..Table::new("", 1, &["ordering", "solved", "nodes", "probes", "time", "mean nodes"])
    };
    writeln!(out, "\n{table}")?;
    writeln!(out, "Positions: {positions}. Invalid records: {invalid}.")?;
    writeln!(
        out,
        "Nodes, probes and time are totals; an unsolved position adds all that it spent."
    )?;
    writeln!(out, "The mean is geometric, over the {solved_by_all} that every ordering solved.")
}
