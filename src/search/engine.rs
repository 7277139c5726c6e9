//! The engine in play: the table, threads and histories that last from move to move.

use rayon::ThreadPool;

use super::limited::LimitedPlayer;
use super::limits::Deadlines;
use super::mate::{self, Resources};
use super::play::{self, ThreadData};
#[cfg(feature = "lab")]
use super::sampler::Sampler;
#[cfg(feature = "lab")]
use super::statistics::Statistics;
use super::tt::TranspositionTable;
use super::{Limits, Listener, Report, Settings, thread_pool};
use crate::chess::{Game, Position};
#[cfg(feature = "lab")]
use crate::ordering::MovePicker;
use crate::tablebase::Tablebases;
use crate::work::Control;

/// For a `Hash` of 1, which the play search takes whole.
const LEAST_MATE_TABLE_BYTES: usize = 256 << 10;

/// The machine could not give what the settings ask for. It displays what was lacking.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct SetupError(#[from] Shortage);

#[derive(Debug, thiserror::Error)]
enum Shortage {
    #[error("there is not enough memory for a Hash of {0} MB")]
    Memory(usize),
    #[error("cannot start {0} threads: {1}")]
    Threads(usize, rayon::ThreadPoolBuildError),
}

/// The play search, with all that it remembers between moves.
///
/// ```
/// use tension::{Engine, Limits, Position, Settings};
///
/// let mut settings = Settings::default();
/// settings.set("Ordering", "c5-hash")?;
/// let position: Position = "7k/8/5K2/8/8/8/8/R7 w - -".parse()?;
/// let report = Engine::new(settings)?.analyse(&position, &Limits::nodes(10_000));
/// assert!(report.best_move().is_some() && report.nodes() <= 10_000);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Engine {
    settings: Settings,
    tt: TranspositionTable,
    tablebases: Tablebases,
    limited: Option<LimitedPlayer>,
    /// One for each thread.
    thread_data: Vec<ThreadData>,
    /// With one thread there is no pool, and the search runs on the caller's.
    pool: Option<ThreadPool>,
    listener: Option<Listener>,
}

impl Engine {
    /// An engine with empty tables.
    ///
    /// # Errors
    /// If the memory or the threads cannot be had.
    pub fn new(settings: Settings) -> Result<Self, SetupError> {
        let mut engine = Self {
            settings: Settings { hash_mb: 0, threads: 0, ..Settings::default() },
            tt: TranspositionTable::default(),
            tablebases: Tablebases::default(),
            limited: None,
            thread_data: Vec::new(),
            pool: None,
            listener: None,
        };
        engine.configure(settings)?;
        Ok(engine)
    }

    /// The engine with an ordering that has no name.
    #[cfg(feature = "lab")]
    pub(crate) fn with_pickers(mut self, new_picker: impl Fn() -> Box<dyn MovePicker>) -> Self {
        self.thread_data =
            ThreadData::for_threads(self.settings.threads, &self.settings.net, new_picker);
        self
    }

    /// What the first thread has counted. It counts from the first call on.
    #[cfg(feature = "lab")]
    pub(crate) fn statistics(&mut self) -> &Statistics {
        self.thread_data[0].statistics.get_or_insert_default()
    }

    /// The first thread's sampler, which is none unless one is put there.
    #[cfg(feature = "lab")]
    pub(crate) fn sampler(&mut self) -> &mut Option<Box<Sampler>> {
        &mut self.thread_data[0].sampler
    }

    /// Has the play search tell `listener` what it is doing within each iteration.
    pub(crate) fn set_listener(&mut self, listener: Listener) {
        self.listener = Some(listener);
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Takes on new settings, or fails and keeps the old ones.
    pub(crate) fn configure(&mut self, settings: Settings) -> Result<(), SetupError> {
        let Settings { hash_mb, threads, ordering, .. } = settings;
        let rethreaded = threads != self.settings.threads;
        let pool = (rethreaded && threads > 1).then(|| thread_pool(threads)).transpose();
        let pool = pool.map_err(|error| Shortage::Threads(threads, error))?;
        if hash_mb != self.settings.hash_mb && !self.tt.resize(hash_mb) {
            return Err(Shortage::Memory(hash_mb).into());
        }
        if rethreaded {
            self.pool = pool;
        }
        let has_new_net = settings.net != self.settings.net;
        let has_new_ordering = ordering != self.settings.ordering;
        if rethreaded || has_new_net || has_new_ordering {
            // The old data goes first, so that the two never take memory together.
            self.thread_data.clear();
            self.thread_data =
                ThreadData::for_threads(threads, &settings.net, || ordering.picker());
        }
        let has_new_tables = settings.syzygy_path != self.settings.syzygy_path;
        if has_new_tables {
            self.tablebases = Tablebases::open(&settings.syzygy_path);
        }
        self.tablebases.limit_to(settings.syzygy_probe_limit);
        let are_scores_stale = has_new_tables
            || has_new_net
            || settings.syzygy_probe_limit != self.settings.syzygy_probe_limit
            || settings.rating() != self.settings.rating();
        self.settings = settings;
        if are_scores_stale {
            self.clear();
        } else if has_new_ordering {
            self.limited = LimitedPlayer::new(&self.settings);
        }
        Ok(())
    }

    /// What the user has not yet been told about the endgame tables.
    pub(crate) fn take_notes(&self) -> Vec<String> {
        self.tablebases.take_notes()
    }

    /// Forgets every earlier search.
    pub fn clear(&mut self) {
        self.tt.clear();
        self.limited = LimitedPlayer::new(&self.settings);
        self.thread_data.iter_mut().for_each(ThreadData::clear);
    }

    /// Searches a position that has no earlier moves to repeat.
    pub fn analyse(&mut self, position: &Position, limits: &Limits) -> Report {
        self.search(&Game::new(position.clone()), limits, &Control::default(), &mut |_| {})
    }

    /// Searches the game's last position. `on_iteration` hears of each iteration that finishes.
    pub(crate) fn search(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
        on_iteration: &mut (dyn FnMut(&Report) + Send),
    ) -> Report {
        if let Some(moves) = limits.mate {
            let plies = limits.depth.unwrap_or(u32::MAX).min(moves.saturating_mul(2));
            return self.lend(game, limits, control, |resources| {
                mate::go_mate(resources, plies, on_iteration)
            });
        }
        self.start(limits, control, self.settings.hash_mb);
        let (settings, tt) = (&self.settings, &self.tt);
        let (moves, deadlines) = (
            limits.moves_in(game.position()),
            limits.deadlines(game.position(), settings.move_overhead),
        );
        let task = play::Task {
            game,
            moves,
            limits,
            deadlines,
            control,
            settings,
            tt,
            syzygy: &play::Syzygy::new(&self.tablebases, game),
            handicap: None,
            listener: self.listener.as_ref(),
        };
        match &mut self.limited {
            Some(player) if !limits.infinite => player.search(&task, &mut self.thread_data),
            _ => play::search(&task, &mut self.thread_data, self.pool.as_ref(), on_iteration),
        }
    }

    /// Lends the mate solver most of `Hash`, the threads and the play search.
    pub(crate) fn lend<T>(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
        solve: impl FnOnce(Resources) -> T,
    ) -> T {
        let hash_mb = self.settings.hash_mb;
        let play_mb = (hash_mb / mate::PLAY_HASH_SHARE).clamp(1, mate::PLAY_MAX_HASH_MB);
        self.start(limits, control, play_mb);
        let (settings, tt, pool) = (&self.settings, &self.tt, self.pool.as_ref());
        let Deadlines { soft, hard } = limits.deadlines(game.position(), settings.move_overhead);
        let time = soft.into_iter().chain(hard).min();
        let (syzygy, moves) =
            (&play::Syzygy::new(&self.tablebases, game), limits.moves_in(game.position()));
        let play = &mut |nodes| {
            let limits = &Limits { nodes: Some(nodes), ..limits.clone() };
            let (moves, deadlines) = (moves.clone(), Deadlines { soft: None, hard: time });
            let task = play::Task {
                game,
                moves,
                limits,
                deadlines,
                control,
                settings,
                tt,
                syzygy,
                handicap: None,
                listener: None,
            };
            play::search(&task, &mut self.thread_data, pool, &mut |_| {})
        };
        let table_bytes = ((hash_mb - play_mb) << 20).max(LEAST_MATE_TABLE_BYTES);
        let (root_moves, nodes, counts_probes) =
            (moves.clone(), limits.nodes, settings.count_probes);
        solve(Resources {
            game,
            root_moves,
            nodes,
            counts_probes,
            time,
            control,
            table_bytes,
            pool,
            tt,
            play,
        })
    }

    fn start(&mut self, limits: &Limits, control: &Control, table_mb: usize) {
        if !limits.ponder {
            control.start_clock();
        }
        if self.tt.megabytes() != table_mb {
            // If memory has run short meanwhile, the table that there is will do.
            self.tt.resize(table_mb);
        }
        self.tt.start_search();
    }
}
