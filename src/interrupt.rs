//! Ctrl-C and SIGTERM. They still end the program, but only after what must not outlive it has gone.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};

/// A flag is the one way to hear of a signal on every platform, and it has to be looked at.
pub const POLL: Duration = Duration::from_millis(20);

#[derive(Clone, Copy, PartialEq, Eq)]
enum When {
    AtOnce,
    AtExit,
}

type Actions = BTreeMap<u64, (When, Box<dyn FnOnce() + Send>)>;

static ACTIONS: Mutex<Actions> = Mutex::new(BTreeMap::new());
static IS_DEFERRED: AtomicBool = AtomicBool::new(false);
/// The signal that was deferred, or zero.
static RECEIVED: AtomicUsize = AtomicUsize::new(0);

/// The signal that has not been acted on yet, or zero. Its first use starts the listening.
static PENDING: LazyLock<Arc<AtomicUsize>> = LazyLock::new(|| {
    let pending = Arc::new(AtomicUsize::new(0));
    // With no thread to act on them, the signals are better left to end the program as usual.
    if std::thread::Builder::new().spawn(listen).is_ok() {
        for signal in [SIGINT, SIGTERM] {
            let _ = signal_hook::flag::register_usize(signal, pending.clone(), signal as usize);
        }
    }
    pending
});

/// From now on, a signal waits for the cleanups.
pub fn watch() {
    LazyLock::force(&PENDING);
}

fn actions() -> MutexGuard<'static, Actions> {
    ACTIONS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn listen() {
    loop {
        std::thread::sleep(POLL);
        let signal = PENDING.load(SeqCst);
        if signal != 0 {
            RECEIVED.store(signal, SeqCst);
            PENDING.store(0, SeqCst);
            if !IS_DEFERRED.swap(false, SeqCst) {
                end_by(signal);
            }
            for (_, (_, action)) in actions().extract_if(.., |_, it| it.0 == When::AtOnce) {
                action();
            }
        }
    }
}

/// Cleans up, and ends as the signal would have, so that a shell loop stops too.
fn end_by(signal: usize) -> ! {
    // The lock is kept, so that nothing new can be left behind.
    let mut actions = actions();
    for (_, action) in std::mem::take(&mut *actions).into_values() {
        action();
    }
    let _ = signal_hook::low_level::emulate_default_handler(signal as i32);
    std::process::exit(1)
}

/// An action that runs if the program is interrupted before this is dropped.
pub struct Cleanup(u64);

impl Cleanup {
    pub fn at_exit(action: impl FnOnce() + Send + 'static) -> Self {
        Self::new(When::AtExit, Box::new(action))
    }

    /// This one does not wait for a [`Deferral`].
    pub fn at_once(action: impl FnOnce() + Send + 'static) -> Self {
        Self::new(When::AtOnce, Box::new(action))
    }

    fn new(when: When, action: Box<dyn FnOnce() + Send>) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        watch();
        let number = NEXT.fetch_add(1, SeqCst);
        actions().insert(number, (when, action));
        Self(number)
    }
}

impl Drop for Cleanup {
    fn drop(&mut self) {
        actions().remove(&self.0);
    }
}

/// While this lives, the first signal leaves the program to wind down, and takes effect when this is
/// dropped. A second signal does not wait.
pub struct Deferral(());

impl Deferral {
    pub fn begin() -> Self {
        IS_DEFERRED.store(true, SeqCst);
        watch();
        Self(())
    }

    #[expect(clippy::unused_self, reason = "only its holder has anything to wind down")]
    pub fn is_interrupted(&self) -> bool {
        PENDING.load(SeqCst) != 0 || RECEIVED.load(SeqCst) != 0
    }
}

impl Drop for Deferral {
    fn drop(&mut self) {
        IS_DEFERRED.store(false, SeqCst);
        let signal = PENDING.load(SeqCst).max(RECEIVED.load(SeqCst));
        if signal != 0 {
            end_by(signal);
        }
    }
}
