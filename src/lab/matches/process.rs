//! A child process that takes and gives lines, and cannot block its caller.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};

/// These two bound the memory that a babbling program can take. A longer line comes in pieces.
const MAX_LINE_BYTES: u64 = 1 << 16;
const MAX_WAITING_LINES: usize = 1024;
/// How long a program gets to exit by itself.
const GRACE: Duration = Duration::from_millis(500);
const EXIT_POLL: Duration = Duration::from_millis(2);

/// The program is killed when this is dropped, unless it exits first.
pub struct Process {
    child: Child,
    input: Sender<String>,
    output: Receiver<String>,
}

pub enum Silence {
    TimedOut,
    /// The output has ended, for this reason.
    Ended(String),
}

impl Process {
    pub fn spawn(program: &str, arguments: &[String]) -> io::Result<Self> {
        let (stdin, mut to_child) = io::pipe()?;
        let (from_child, stdout) = io::pipe()?;
        let child = Command::new(program)
            .args(arguments)
            .stdin(stdin)
            .stdout(stdout)
            .stderr(Stdio::null())
            .spawn()?;
        let (input, unsent) = crossbeam_channel::unbounded::<String>();
        let (received, output) = crossbeam_channel::bounded(MAX_WAITING_LINES);
        let process = Self { child, input, output };
        // Both threads end when their pipe or their channel closes.
        let write = move || unsent.iter().try_for_each(|line| to_child.write_all(line.as_bytes()));
        thread::Builder::new().spawn(write)?;
        thread::Builder::new().spawn(move || forward_lines(from_child, &received))?;
        Ok(process)
    }

    /// A program that has died shows as such in the next [`Self::receive`].
    pub fn send(&self, line: &str) {
        log::debug!("{} < {line}", self.child.id());
        let _ = self.input.send(format!("{line}\n"));
    }

    pub fn receive(&mut self, deadline: Instant) -> Result<String, Silence> {
        // Otherwise a program that never stops talking would never time out.
        if Instant::now() > deadline {
            return Err(Silence::TimedOut);
        }
        let line = self.output.recv_deadline(deadline).map_err(|error| match error {
            RecvTimeoutError::Timeout => Silence::TimedOut,
            RecvTimeoutError::Disconnected => {
                Silence::Ended(self.await_exit().unwrap_or_else(|| "it closed its output".into()))
            }
        })?;
        log::debug!("{} > {line}", self.child.id());
        Ok(line)
    }

    /// The exit status, if the program ends within its grace.
    fn await_exit(&mut self) -> Option<String> {
        let deadline = Instant::now() + GRACE;
        while Instant::now() < deadline {
            if let Some(status) = self.child.try_wait().ok()? {
                return Some(status.to_string());
            }
            thread::sleep(EXIT_POLL);
        }
        None
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.await_exit().is_none() && self.child.kill().is_ok() {
            let _ = self.child.wait();
        }
    }
}

fn forward_lines(source: impl Read, lines: &Sender<String>) {
    let mut source = BufReader::new(source);
    let mut bytes = Vec::new();
    while let Ok(1..) = source.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes) {
        if lines.send(String::from_utf8_lossy(&bytes).trim().into()).is_err() {
            return;
        }
        bytes.clear();
    }
}
