//! Tension is a chess engine that decides where to calculate from the *tension field*: how many
//! pieces of each colour bear on each square.
//!
//! The items here are all that the library promises to keep. The modules behind them form layers,
//! each of which uses only those before it: `chess`, `field`, `work`, `ordering`, `eval`,
//! `tablebase`, `search`, `formats`, `lab`, `train`, `view`, `uci` and `cli`. `verify` uses none of them.

mod chess;
mod cli;
mod eval;
mod field;
mod files;
mod formats;
mod lab;
mod ordering;
mod search;
mod tablebase;
#[cfg(test)]
mod testing;
#[cfg(feature = "train")]
mod train;
mod uci;
mod verify;
mod view;
mod work;

pub use chess::{Color, FenError, Move, MoveError, Position, Square};
pub use cli::run;
pub use eval::Evaluator;
pub use field::{Field, Rays};
pub use ordering::{C5Key, Ordering, Ranker, UnknownOrdering};
pub use search::{Engine, Limits, OptionError, Report, Settings, SetupError};
