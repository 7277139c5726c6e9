//! A client that holds every answer to the rules of the protocol.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError};
use sysinfo::{Pid, ProcessesToUpdate, System};
use tension::Position;

use crate::common::BINARY;

/// Only a hang takes this long. It is less than the minute that a piped search is allowed.
const PATIENCE: Duration = Duration::from_secs(40);

pub const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
pub const MIDDLEGAME: &str = "r1bq1rk1/pp2bppp/2n1pn2/2pp4/3P1B2/2PBPN2/PP1N1PPP/R2QK2R w KQ - 4 8";
pub const MATE_IN_ONE: &str = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1";
pub const MATE_IN_TWO: &str = "7k/8/5K2/8/8/8/8/R7 w - - 0 1";

pub struct Session {
    child: Child,
    stdin: Option<ChildStdin>,
    lines: Receiver<String>,
    position: Position,
}

pub fn spawn(environment: &[(&str, &str)]) -> Child {
    Command::new(BINARY)
        .envs(environment.iter().copied())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap()
}

/// Waits for a clean exit.
pub fn assert_exits(child: &mut Child) {
    let deadline = Instant::now() + PATIENCE;
    while child.try_wait().unwrap().is_none() && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(5));
    }
    child.kill().unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

/// Runs `check` on a new engine for each ordering that the engine offers.
pub fn for_each_ordering(check: impl Fn(&mut Session)) {
    let greeting = Session::new().ask("uci");
    let combo = greeting.iter().find(|line| line.starts_with("option name Ordering ")).unwrap();
    let orderings: Vec<_> = combo.split(" var ").skip(1).collect();
    assert!(orderings.len() >= 7, "{combo}");
    for ordering in orderings {
        println!("under {ordering}");
        check(Session::new().set("Ordering", ordering));
    }
}

impl Session {
    pub fn new() -> Self {
        Self::with_environment(&[])
    }

    pub fn with_environment(environment: &[(&str, &str)]) -> Self {
        let mut child = spawn(environment);
        let mut stdout = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = crossbeam_channel::unbounded();
        std::thread::spawn(move || {
            let mut line = String::new();
            while stdout.read_line(&mut line).unwrap() > 0 {
                let _ = sender.send(std::mem::take(&mut line));
            }
        });
        Self { stdin: child.stdin.take(), child, lines, position: Position::default() }
    }

    /// Sends the text and a line end in one write.
    pub fn send(&mut self, text: impl AsRef<[u8]>) -> &mut Self {
        self.stdin.as_ref().unwrap().write_all(&[text.as_ref(), b"\n"].concat()).unwrap();
        self
    }

    fn line(&self, deadline: Instant) -> Option<String> {
        let line = match self.lines.recv_deadline(deadline) {
            Err(RecvTimeoutError::Disconnected) => return None,
            line => line.expect("the engine hangs"),
        };
        assert!(Instant::now() < deadline, "the engine talks without end: {line}");
        assert!(line.ends_with('\n') && !line.contains('\r'), "{line:?}");
        Some(line.trim_end().into())
    }

    /// The lines up to and including the first that contains `text`.
    pub fn until(&mut self, text: &str) -> Vec<String> {
        let deadline = Instant::now() + PATIENCE;
        let mut lines: Vec<String> = Vec::new();
        while !lines.last().is_some_and(|line| line.contains(text)) {
            lines.push(self.line(deadline).unwrap_or_else(|| panic!("no {text:?} in {lines:?}")));
        }
        lines
    }

    /// All that the engine says to `command` before it is ready again.
    pub fn ask(&mut self, command: impl AsRef<[u8]>) -> Vec<String> {
        let mut lines = self.send(command).send("isready").until("readyok");
        assert_eq!(lines.pop().unwrap(), "readyok");
        lines
    }

    pub fn set(&mut self, name: &str, value: &str) -> &mut Self {
        assert_no_lines(&self.ask(format!("setoption name {name} value {value}")));
        self
    }

    pub fn position(&mut self, fen: &str, moves: &str) -> &mut Self {
        self.expect_position(fen, moves);
        let keyword = if moves.is_empty() { "" } else { " moves " };
        self.send(format!("position fen {fen}{keyword}{moves}"))
    }

    /// Notes the position in which later answers must be legal.
    pub fn expect_position(&mut self, fen: &str, moves: &str) -> &mut Self {
        self.position = play(&fen.parse().unwrap(), moves.split_whitespace());
        self
    }

    /// Searches, and checks that nothing follows the answer.
    pub fn go(&mut self, limits: &str) -> Answer {
        let answer = self.send(format!("go {limits}")).answer();
        assert_no_lines(&self.ask(""));
        answer
    }

    pub fn answer(&mut self) -> Answer {
        let lines = self.until("bestmove");
        self.checked(&lines)
    }

    pub fn checked(&self, lines: &[String]) -> Answer {
        Answer::checked(lines, &self.position)
    }

    pub fn resident_mebibytes(&self) -> u64 {
        let (mut system, id) = (System::new(), Pid::from_u32(self.child.id()));
        system.refresh_processes(ProcessesToUpdate::Some(&[id]), false);
        system.process(id).expect("the engine has gone").memory() >> 20
    }

    /// Closes the engine's input, and returns what it says before it exits.
    pub fn hang_up(&mut self) -> Vec<String> {
        self.stdin = None;
        self.last_words()
    }

    pub fn last_words(&mut self) -> Vec<String> {
        let deadline = Instant::now() + PATIENCE;
        let lines = std::iter::from_fn(|| self.line(deadline)).collect();
        assert_exits(&mut self.child);
        lines
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[track_caller]
pub fn assert_no_lines(lines: &[String]) {
    assert!(lines.is_empty(), "{lines:?}");
}

pub fn count_answers(lines: &[String]) -> usize {
    lines.iter().filter(|line| line.starts_with("bestmove")).count()
}

/// The position after `moves`, which must be legal and spelled as the protocol demands.
fn play<'a>(start: &Position, moves: impl Iterator<Item = &'a str>) -> Position {
    moves.fold(start.clone(), |position, text| {
        let mv = position.parse_move(text).unwrap_or_else(|error| panic!("{position}: {error}"));
        assert_eq!(position.uci(mv), text);
        position.try_after(mv).unwrap()
    })
}

/// An `info` line with a score, less its times.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Info {
    pub depth: u64,
    pub rank: u64,
    pub nodes: u64,
    /// `cp 12` or `mate -3`.
    pub score: String,
    pub pv: Vec<String>,
}

impl Info {
    fn read(line: &str) -> Option<Self> {
        let (head, pv) = line.split_once(" pv ").unwrap_or((line, ""));
        let after = |key| head.split(' ').skip_while(move |&word| word != key).skip(1);
        let number = |key| after(key).next().map(|number| number.parse().unwrap());
        (head.contains(" score ") && !line.starts_with("info string")).then(|| Self {
            depth: number("depth").unwrap_or(0),
            rank: number("multipv").unwrap_or(1),
            nodes: number("nodes").or(pv.is_empty().then_some(0)).expect("a line has no nodes"),
            score: after("score").take(2).collect::<Vec<_>>().join(" "),
            pv: pv.split_whitespace().map(String::from).collect(),
        })
    }

    fn check(&self, root: &Position) {
        let end = play(root, self.pv.iter().map(String::as_str));
        if let Some(moves) = self.score.strip_prefix("mate ") {
            let moves: i32 = moves.parse().unwrap();
            assert_eq!(self.pv.len() as i32, (2 * moves - 1).max(-2 * moves), "{self:?}");
            assert!(end.legal_moves().is_empty(), "{self:?}");
        }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Answer {
    pub best: String,
    pub ponder: Option<String>,
    /// The last line of the best move.
    pub last: Info,
    pub infos: Vec<Info>,
}

impl Answer {
    pub fn checked(lines: &[String], root: &Position) -> Self {
        assert!(lines.iter().all(|line| !line.starts_with(' ')), "{lines:?}");
        let (verdict, lines) = lines.split_last().unwrap();
        let (best, ponder) = match verdict.split(' ').collect::<Vec<_>>()[..] {
            ["bestmove", best] => (best, None),
            ["bestmove", best, "ponder", reply] => (best, Some(reply)),
            _ => panic!("{verdict:?}"),
        };
        let infos: Vec<_> = lines.iter().filter_map(|line| Info::read(line)).collect();
        for info in &infos {
            info.check(root);
        }
        assert!(infos.is_sorted_by_key(|info| info.nodes), "{lines:?}");
        let last = infos.iter().rfind(|info| info.rank == 1).expect("no score").clone();
        if root.legal_moves().is_empty() {
            assert_eq!(verdict, "bestmove 0000");
        } else {
            play(root, std::iter::once(best).chain(ponder));
            assert_eq!(last.pv[0], best, "{lines:?}");
            assert!(lines.last().unwrap().contains(" pv "), "{lines:?}");
        }
        Self { best: best.into(), ponder: ponder.map(String::from), last, infos }
    }

    /// The lines of the last report, one for each rank.
    pub fn ranking(&self) -> &[Info] {
        &self.infos[self.infos.iter().rposition(|info| info.rank == 1).unwrap()..]
    }
}
