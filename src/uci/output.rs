//! The lines that the engine sends.

use std::fmt::Display;
use std::io::{self, Write};
use std::time::Duration;

use super::book::{BOOK_FILE, OWN_BOOK};
use crate::chess::{Game, Move, Position};
use crate::eval::chances::Model;
use crate::search::bench::per_second;
use crate::search::{
    EMPTY, Line, NormalisedScore, OPTIONS, OptionKind, Progress, Report, Score, Settings,
};
use crate::work::Work;

pub const CLEAR_HASH: &str = "Clear Hash";

pub struct Output<'a>(pub &'a mut dyn Write);

impl Output<'_> {
    /// Writes and flushes. The text is formatted first so that it leaves in one piece.
    pub fn send(&mut self, text: impl Display) -> io::Result<()> {
        let text = format!("{}\n", text.to_string().trim_end());
        log::debug!("> {}", text.trim_end());
        self.0.write_all(text.as_bytes())?;
        self.0.flush()
    }

    pub fn note(&mut self, text: impl Display) -> io::Result<()> {
        self.send(format_args!("info string {text}"))
    }

    pub fn error(&mut self, cause: impl Display) -> io::Result<()> {
        self.note(format_args!("error: {cause}"))
    }

    pub fn identify(&mut self) -> io::Result<()> {
        self.send(concat!("id name Tension ", env!("CARGO_PKG_VERSION")))?;
        self.send("id author the Tension authors")?;
        let mut defaults = Settings::default();
        for (name, kind) in &OPTIONS {
            let details = match kind {
                OptionKind::Spin { range, get, .. } => {
                    format!(
                        "spin default {} min {} max {}",
                        get(&defaults),
                        range.start(),
                        range.end()
                    )
                }
                OptionKind::Check(switch) => format!("check default {}", switch(&mut defaults)),
                OptionKind::Text(_) | OptionKind::Net => format!("string default {EMPTY}"),
                OptionKind::Combo { names, get, .. } => {
                    format!(
                        "combo default {} var {}",
                        names()[get(&defaults)],
                        names().join(" var ")
                    )
                }
            };
            self.send(format_args!("option name {name} type {details}"))?;
        }
        self.send(format_args!("option name {OWN_BOOK} type check default false"))?;
        self.send(format_args!("option name {BOOK_FILE} type string default {EMPTY}"))?;
        #[cfg(feature = "tune")]
        for tunable in crate::search::tunables() {
            let (name, default) = (tunable.name, tunable.default);
            let (min, max) = (tunable.range.start(), tunable.range.end());
            self.send(format_args!(
                "option name {name} type spin default {default} min {min} max {max}"
            ))?;
        }
        self.send(format_args!("option name {CLEAR_HASH} type button"))?;
        self.send("uciok")
    }

    /// One `info` line for each line of the report.
    pub fn report(
        &mut self,
        root: &Position,
        report: &Report,
        settings: &Settings,
    ) -> io::Result<()> {
        let Report { depth, selective_depth, elapsed, table_permille, tablebase_hits, .. } =
            *report;
        let nodes = charged(report.work, settings);
        let (speed, time) = (per_second(nodes, elapsed), elapsed.as_millis());
        let hits =
            if tablebase_hits > 0 { format!(" tbhits {tablebase_hits}") } else { String::new() };
        for (Line { score, moves }, number) in report.lines.iter().zip(1..) {
            let chances = if settings.show_wdl {
                wdl(root, *score, moves, report.is_root_in_tables)
            } else {
                String::new()
            };
            let score = spell(score.normalised(root)) + &chances;
            if moves.is_empty() {
                return self.send(format_args!("info depth 0 score {score}"));
            }
            self.send(format_args!(
                "info depth {depth} seldepth {selective_depth} multipv {number} score {score} \
                 nodes {nodes} nps {speed} hashfull {table_permille}{hits} time {time} pv {}",
                root.spell(moves, Position::uci).join(" ")
            ))?;
        }
        Ok(())
    }

    pub fn progress(
        &mut self,
        root: &Position,
        progress: Progress,
        elapsed: Duration,
        settings: &Settings,
    ) -> io::Result<()> {
        match progress {
            Progress::Move { depth, mv, number } => {
                let mv = root.uci(mv);
                self.send(format_args!("info depth {depth} currmove {mv} currmovenumber {number}"))
            }
            Progress::Bound { depth, mv, score, is_lower, work } => {
                let (nodes, score, mv) =
                    (charged(work, settings), spell(score.normalised(root)), root.uci(mv));
                let (speed, time) = (per_second(nodes, elapsed), elapsed.as_millis());
                let bound = if is_lower { "lowerbound" } else { "upperbound" };
                self.send(format_args!(
                    "info depth {depth} multipv 1 score {score} {bound} nodes {nodes} nps {speed} \
                     time {time} pv {mv}"
                ))
            }
        }
    }

    pub fn best_move(&mut self, line: &[String]) -> io::Result<()> {
        match line {
            [] => self.send("bestmove 0000"),
            [best] => self.send(format_args!("bestmove {best}")),
            [best, reply, ..] => self.send(format_args!("bestmove {best} ponder {reply}")),
        }
    }
}

fn charged(work: Work, settings: &Settings) -> u64 {
    work.nodes + if settings.count_probes { work.probes } else { 0 }
}

fn spell(score: NormalisedScore) -> String {
    score.mate_moves().map_or(format!("cp {}", score.centipawns()), |moves| format!("mate {moves}"))
}

/// The chances in thousandths. A level score is a sure draw if it `is_known` or `line` ends the game.
fn wdl(root: &Position, score: Score, line: &[Move], is_known: bool) -> String {
    let game = Game::new(root.clone()).after(line);
    let [loss, _, win] = if score == Score::DRAW && (is_known || game.outcome().is_some()) {
        [0; 3]
    } else {
        Model::FITTED
            .chances(score.centipawns(), root)
            .map(|chance| (1000.0 * chance).round() as i32)
    };
    format!(" wdl {win} {} {loss}", 1000 - win - loss)
}
