//! A move at limited strength. A small search with a blurred evaluation chooses it, and an ordinary
//! search then scores it, so that no blurred score is ever reported.

use super::limits::Deadlines;
use super::play::{self, Task, ThreadData};
use super::strength::Handicap;
use super::tt::TranspositionTable;
use super::{Limits, Report, Settings};

/// Room for a whole game at the highest rating.
const HASH_MB: usize = 4;
/// The least that is spent on scoring the chosen move.
const SCORING_NODES: u64 = 1000;

/// It has its own table and histories. Sharing them would blur the scores and strengthen the play.
pub struct LimitedPlayer {
    handicap: Handicap,
    tt: TranspositionTable,
    thread_data: Vec<ThreadData>,
}

impl LimitedPlayer {
    /// `None` at full strength.
    pub fn new(settings: &Settings) -> Option<Self> {
        let handicap = Handicap::new(settings.rating()?);
        let mut tt = TranspositionTable::default();
        tt.resize(HASH_MB);
        let thread_data = ThreadData::for_threads(1, &settings.net, || settings.ordering.picker());
        Some(Self { handicap, tt, thread_data })
    }

    /// The chosen move's line comes first, and with `MultiPV` the best of the others follow.
    /// `full_strength` and the table of `task` belong to the engine that has no handicap.
    pub fn search(&mut self, task: &Task, full_strength: &mut [ThreadData]) -> Report {
        let handicap = self.handicap.at(task.game.position());
        let one_line = &Settings { multi_pv: 1, ..task.settings.clone() };
        self.tt.start_search();
        let blurred = Task {
            moves: task.moves.clone(),
            settings: one_line,
            tt: &self.tt,
            handicap: Some(handicap),
            listener: None,
            ..*task
        };
        let mut report = play::search(&blurred, &mut self.thread_data, None, &mut |_| {});

        // It gets one of so many shares of the nodes that are left. It has no clock, because on
        // the clock a search of a single move answers at once.
        let mut analyse = |report: &mut Report, moves, settings, shares: usize| {
            let probes = if task.settings.count_probes { report.probes() } else { 0 };
            let left = task.limits.nodes.unwrap_or(u64::MAX) - report.nodes() - probes;
            let nodes = Some((left / shares as u64).min(handicap.nodes.max(SCORING_NODES)));
            let limits = &Limits { nodes, clock: None, ..task.limits.clone() };
            let deadlines = Deadlines { soft: None, ..task.deadlines };
            let task = Task { moves, limits, deadlines, settings, listener: None, ..*task };
            let scored = play::search(&task, &mut full_strength[..1], None, &mut |_| {});
            report.work += scored.work;
            report.elapsed += scored.elapsed;
            scored
        };
        let chosen = report.best_move();
        // A mate does not depend on the evaluation.
        if !report.lines[0].score.is_mate() {
            let scored =
                analyse(&mut report, Vec::from_iter(chosen), one_line, task.settings.multi_pv);
            report = Report { work: report.work, elapsed: report.elapsed, ..scored };
        }
        let others: Vec<_> = task.moves.iter().copied().filter(|&mv| Some(mv) != chosen).collect();
        let rest = &Settings { multi_pv: task.settings.multi_pv - 1, ..task.settings.clone() };
        if rest.multi_pv > 0 && !others.is_empty() {
            let scored = analyse(&mut report, others, rest, 1);
            report.lines.extend(scored.lines);
        }
        report
    }
}
