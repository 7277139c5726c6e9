//! The Universal Chess Interface.
//!
//! One thread reads commands and another searches. Both send to the session, which alone writes,
//! so it can answer at once while a search runs and no two lines are ever interleaved.

mod book;
pub mod command;
mod console;
pub mod go;
pub mod input;
pub mod output;
mod perft;
pub mod position;
mod running;
mod session;

use std::io::Write;

/// Speaks UCI on stdin and `out`, until `quit` or until either closes.
pub fn serve(out: &mut dyn Write) -> anyhow::Result<()> {
    Ok(session::Session::new(out)?.run(&input::read_stdin()?)?)
}
