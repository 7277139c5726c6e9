//! The engine as a GUI sees it. No test depends on how fast the machine is.

mod book;
mod clock;
#[path = "../common/mod.rs"]
mod common;
mod console;
mod control;
mod endings;
mod input;
mod interleaving;
mod limits;
mod lines;
mod net;
mod session;
mod strength;
mod tables;
#[cfg(feature = "tune")]
mod tune;
