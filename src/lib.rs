//! Tension is a chess engine that decides where to calculate from the *tension field*: how many
//! pieces of each colour bear on each square.
//!
//! ```
//! use tension::{Engine, Limits, Position, Settings};
//!
//! let position: Position = "6k1/5ppp/8/8/8/8/8/R3K3 w - -".parse()?;
//! let report = Engine::new(Settings::default())?.analyse(&position, &Limits::depth(3));
//! assert_eq!(report.best_move().map(|mv| position.uci(mv)), Some("a1a8".into()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Field`] counts, [`C5Key`] and [`Ranker`] order moves, [`Evaluator`] scores, [`Engine`] searches,
//! and [`run`] is the whole program. The items here are all that the library promises to keep.
//! `docs/architecture.md` maps the modules behind them.

#[cfg(feature = "lab")]
mod batch;
mod chess;
mod cli;
#[cfg(feature = "lab")]
mod decisions;
mod eval;
mod field;
mod files;
mod formats;
#[cfg(feature = "fuzz")]
#[doc(hidden)]
pub mod fuzz;
mod hardware;
mod interrupt;
#[cfg(feature = "lab")]
mod lab;
mod ordering;
#[cfg(feature = "lab")]
mod review;
mod search;
mod self_play;
mod tablebase;
#[cfg(test)]
mod testing;
#[cfg(feature = "train")]
mod train;
mod tunable;
mod uci;
mod vector;
mod verify;
mod view;
mod work;

pub use chess::{Color, FenError, Move, MoveError, Piece, Position, Square};
pub use cli::run;
pub use eval::Evaluator;
pub use field::{Field, Rays};
pub use ordering::{
    C5Key, MovePicker, Node, Ordering, Pick, Ranker, RegisterError, ScoredLists, UnknownOrdering,
};
pub use search::{Engine, Limits, OptionError, Report, Settings, SetupError};
pub use work::{Halt, Meter};
