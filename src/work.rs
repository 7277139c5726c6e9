//! Counting a search's work, and ending the search when its budget or its time is spent.

use std::ops::{Add, AddAssign};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// Units of work between two looks at the shared budget and the clock.
const LEASE: u64 = 512;
/// Units between two looks at the round. The thread that ended it waits meanwhile.
const ROUND_INTERVAL: u64 = 16;

/// The cost of a search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Work {
    /// Positions entered by a move.
    pub nodes: u64,
    /// Positions examined only to rank moves.
    pub probes: u64,
}

impl Add for Work {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { nodes: self.nodes + other.nodes, probes: self.probes + other.probes }
    }
}

impl AddAssign for Work {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl std::iter::Sum for Work {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), Self::add)
    }
}

/// The search must unwind now, and what it was working out is void.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Halt;

/// A handle on one search, for other threads. Clones steer the same search.
#[derive(Clone, Debug, Default)]
pub struct Control(Arc<Signals>);

#[derive(Debug, Default)]
struct Signals {
    stopped: AtomicBool,
    /// Empty while the search ponders on the opponent's time.
    clock_start: OnceLock<Instant>,
}

impl Control {
    pub fn stop(&self) {
        self.0.stopped.store(true, Relaxed);
    }

    pub fn is_stopped(&self) -> bool {
        self.0.stopped.load(Relaxed)
    }

    /// Starts the clock that time limits are measured on, unless it is running already.
    pub fn start_clock(&self) {
        self.0.clock_start.get_or_init(Instant::now);
    }

    /// Whether the clock is running and shows at least `limit`.
    pub fn has_used(&self, limit: Duration) -> bool {
        self.0.clock_start.get().is_some_and(|start| start.elapsed() >= limit)
    }
}

/// What all the threads of one search may spend between them.
#[derive(Debug)]
pub struct Budget {
    units_left: AtomicU64,
    charge_probes: bool,
    time: Option<Duration>,
    control: Control,
    round: AtomicU64,
    /// What the meters have published.
    nodes: AtomicU64,
    probes: AtomicU64,
}

impl Budget {
    /// A budget of `nodes`, or with no limit on them.
    pub fn new(nodes: Option<u64>, control: Control) -> Self {
        Self {
            units_left: AtomicU64::new(nodes.unwrap_or(u64::MAX)),
            charge_probes: false,
            time: None,
            control,
            round: AtomicU64::new(0),
            nodes: AtomicU64::new(0),
            probes: AtomicU64::new(0),
        }
    }

    /// Whether each probe costs as much as a node.
    pub fn charging_probes(self, charge_probes: bool) -> Self {
        Self { charge_probes, ..self }
    }

    /// A limit on the control's clock.
    pub fn within(self, time: Option<Duration>) -> Self {
        Self { time, ..self }
    }

    /// The work that has been published. A meter publishes with each lease, and when it is dropped.
    pub fn spent(&self) -> Work {
        Work { nodes: self.nodes.load(Relaxed), probes: self.probes.load(Relaxed) }
    }

    /// Soon halts every meter for good.
    pub fn close(&self) {
        self.units_left.store(0, Relaxed);
    }

    /// Soon halts every meter that joined the current round, because its task is settled.
    pub fn end_round(&self) {
        self.round.fetch_add(1, Relaxed);
    }
}

/// One thread's count of its work. It takes units from the shared budget a lease at a time, so the
/// budget is never exceeded and the threads seldom touch it.
#[derive(Debug)]
pub struct Meter {
    budget: Arc<Budget>,
    work: Work,
    published: Work,
    lease: u64,
    round: u64,
}

impl Meter {
    pub(crate) fn new(budget: Arc<Budget>) -> Self {
        let (round, work) = (budget.round.load(Relaxed), Work::default());
        Self { budget, work, published: work, lease: 0, round }
    }

    /// A meter that counts and never halts.
    pub(crate) fn unlimited() -> Self {
        Self::new(Arc::new(Budget::new(None, Control::default())))
    }

    pub(crate) fn work(&self) -> Work {
        self.work
    }

    /// Brings this meter's part of [`Budget::spent`] up to date.
    pub(crate) fn publish(&mut self) {
        let before = std::mem::replace(&mut self.published, self.work);
        self.budget.nodes.fetch_add(self.work.nodes - before.nodes, Relaxed);
        self.budget.probes.fetch_add(self.work.probes - before.probes, Relaxed);
    }

    /// Takes part in the budget's current round; see [`Budget::end_round`].
    pub(crate) fn join_round(&mut self) {
        self.round = self.budget.round.load(Relaxed);
    }

    /// Pays for entering a position.
    #[inline]
    pub(crate) fn node(&mut self) -> Result<(), Halt> {
        self.spend()?;
        self.work.nodes += 1;
        Ok(())
    }

    /// Pays for examining a position to rank a move.
    ///
    /// # Errors
    /// If the search is out of nodes or time, or has been stopped.
    #[inline]
    pub fn probe(&mut self) -> Result<(), Halt> {
        if self.budget.charge_probes {
            self.spend()?;
        } else if self.work.probes.is_multiple_of(LEASE) {
            self.check_signals()?;
        }
        self.work.probes += 1;
        Ok(())
    }

    #[inline]
    fn spend(&mut self) -> Result<(), Halt> {
        if self.lease.is_multiple_of(ROUND_INTERVAL) {
            self.check_round()?;
            if self.lease == 0 {
                self.renew_lease()?;
            }
        }
        self.lease -= 1;
        Ok(())
    }

    #[cold]
    fn renew_lease(&mut self) -> Result<(), Halt> {
        self.publish();
        self.check_signals()?;
        let take = |left: u64| (left > 0).then(|| left.saturating_sub(LEASE));
        let left = self.budget.units_left.fetch_update(Relaxed, Relaxed, take).map_err(|_| Halt)?;
        self.lease = left.min(LEASE);
        Ok(())
    }

    #[inline]
    fn check_round(&self) -> Result<(), Halt> {
        if self.budget.round.load(Relaxed) == self.round { Ok(()) } else { Err(Halt) }
    }

    #[cold]
    fn check_signals(&self) -> Result<(), Halt> {
        let Budget { control, time, .. } = &*self.budget;
        let halted = control.is_stopped() || time.is_some_and(|limit| control.has_used(limit));
        if halted { Err(Halt) } else { self.check_round() }
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.publish();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spend_all(meter: &mut Meter) -> Work {
        while meter.node().and_then(|()| meter.probe()).is_ok() {}
        meter.work()
    }

    #[test]
    fn a_budget_is_spent_exactly() {
        for limit in [0, 1, LEASE, LEASE + 1, 5000] {
            let meter = |charged| {
                let budget = Budget::new(Some(limit), Control::default());
                Meter::new(Arc::new(budget.charging_probes(charged)))
            };
            assert_eq!(spend_all(&mut meter(false)), Work { nodes: limit, probes: limit });
            let charged = spend_all(&mut meter(true));
            assert_eq!(charged.nodes + charged.probes, limit);
        }
    }

    #[test]
    fn time_runs_only_once_the_clock_has_started() {
        let control = Control::default();
        let budget = Arc::new(Budget::new(None, control.clone()).within(Some(Duration::ZERO)));
        assert_eq!(Meter::new(budget.clone()).node(), Ok(()));
        control.start_clock();
        assert_eq!(Meter::new(budget.clone()).node(), Err(Halt));
        assert_eq!(Meter::new(budget).probe(), Err(Halt));
    }

    #[test]
    fn the_end_of_a_round_halts_a_meter_until_it_joins_the_next() {
        let budget = Arc::new(Budget::new(None, Control::default()));
        let mut meter = Meter::new(budget.clone());
        budget.end_round();
        assert_eq!(meter.node(), Err(Halt));
        meter.join_round();
        assert_eq!(meter.node(), Ok(()));
    }
}
