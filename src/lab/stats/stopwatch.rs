//! Timing an ordering from outside, so that the search carries no clock for it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use crate::chess::Move;
use crate::ordering::{MovePicker, Node, Pick};
use crate::work::{Halt, Meter};

/// Many short trials, of which some will run undisturbed.
const CALIBRATION_TRIALS: usize = 50;
const CALIBRATION_CALLS: u32 = 1000;

#[derive(Default)]
pub struct Stopwatch {
    nanoseconds: AtomicU64,
    calls: AtomicU64,
}

impl Stopwatch {
    fn time<T>(&self, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let value = work();
        self.nanoseconds.fetch_add(start.elapsed().as_nanos() as u64, Relaxed);
        self.calls.fetch_add(1, Relaxed);
        value
    }

    fn seconds(&self) -> f64 {
        self.nanoseconds.load(Relaxed) as f64 / 1e9
    }

    /// What timing one call costs: the seconds that the stopwatch sees of that, and all of them. It is
    /// about as much as a short call takes.
    pub fn overhead() -> [f64; 2] {
        let trial = |_| {
            let (empty, start) = (Self::default(), Instant::now());
            (0..CALIBRATION_CALLS).for_each(|_| empty.time(|| ()));
            [empty.seconds(), start.elapsed().as_secs_f64()]
        };
        let fastest = (0..CALIBRATION_TRIALS).map(trial).min_by(|a, b| a[1].total_cmp(&b[1]));
        fastest.unwrap_or_default().map(|seconds| seconds / f64::from(CALIBRATION_CALLS))
    }

    /// The seconds that it timed, and the `total` of which they are part, both less the `overhead`.
    pub fn net_seconds(&self, total: f64, overhead: [f64; 2]) -> [f64; 2] {
        let [inside, whole] = overhead.map(|seconds| seconds * self.calls.load(Relaxed) as f64);
        let timed = (self.seconds() - inside).max(0.0);
        [timed, (total - whole).max(timed)]
    }
}

pub struct Timed(pub Box<dyn MovePicker>, pub Arc<Stopwatch>);

impl MovePicker for Timed {
    fn start(&mut self, node: &Node) {
        self.1.time(|| self.0.start(node));
    }

    fn next(&mut self, node: &Node, meter: &mut Meter) -> Result<Option<Pick>, Halt> {
        self.1.time(|| self.0.next(node, meter))
    }

    fn skip_quiets(&mut self, node: &Node) {
        self.1.time(|| self.0.skip_quiets(node));
    }

    fn on_cutoff(&mut self, node: &Node, best: Move, failed: &[Move]) {
        self.1.time(|| self.0.on_cutoff(node, best, failed));
    }

    fn on_fail_low(&mut self, node: &Node) {
        self.1.time(|| self.0.on_fail_low(node));
    }

    fn on_re_search(&mut self, node: &Node, mv: Move, held: bool) {
        self.1.time(|| self.0.on_re_search(node, mv, held));
    }

    fn on_evaluation(&mut self, node: &Node, gain: i32) {
        self.1.time(|| self.0.on_evaluation(node, gain));
    }

    fn clear(&mut self) {
        self.0.clear();
    }

    fn history_score(&self, node: &Node, mv: Move) -> i32 {
        self.0.history_score(node, mv)
    }
}
