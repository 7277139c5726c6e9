//! `go perft`.
//!
//! Scripts pipe in many counts and a `quit` at once, and want them all. So unlike a search, a count
//! holds up the next command, and only a long one can be interrupted.

use std::io;
use std::time::Duration;

use crossbeam_channel::{Receiver, after, bounded, never, select};
use rayon::ThreadPool;

use super::command::Command;
use super::input::{GRACE, InputLine};
use super::output::Output;
use crate::chess::{Perft, Position};
use crate::work::Control;

/// No command is read until a count has run for this long.
const HEAD_START: Duration = Duration::from_secs(2);

/// Counts and answers. Returns the command, if any, that was read meanwhile and is still to be obeyed.
pub fn count(
    thread: &ThreadPool,
    position: Position,
    depth: u32,
    input: &Receiver<InputLine>,
    out: &mut Output,
) -> io::Result<Option<InputLine>> {
    let (control, (sender, result)) = (Control::default(), bounded(1));
    let watched = control.clone();
    thread.spawn(move || drop(sender.send(Perft::new(&position, depth, &|| watched.is_stopped()))));

    let mut counts = result.recv_timeout(HEAD_START).ok();
    let (mut input, mut deadline, mut waiting) = (input.clone(), never(), None);
    while counts.is_none() && !control.is_stopped() {
        select! {
            recv(result) -> done => counts = Some(done.map_err(io::Error::other)?),
            recv(deadline) -> _ => control.stop(),
            recv(input) -> line => match line {
                Err(_) => (input, deadline) = (never(), after(GRACE)),
                Ok(line) => match Command::find(&line.text).map(|(command, _)| command) {
                    None => {}
                    Some(Command::IsReady) => out.send("readyok")?,
                    Some(command) => {
                        if matches!(command, Command::Stop | Command::Quit) {
                            control.stop();
                        }
                        (input, waiting) = (never(), Some(line));
                    }
                },
            },
        }
    }
    match counts {
        Some(Perft { by_move, total }) => {
            by_move
                .iter()
                .try_for_each(|(text, leaves)| out.send(format_args!("{text}: {leaves}")))?;
            out.send(format_args!("\nNodes searched: {total}"))?;
        }
        None => out.note("perft was stopped")?,
    }
    Ok(waiting)
}
