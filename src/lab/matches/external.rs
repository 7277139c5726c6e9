//! Playing through UCI with an engine in another process.

use std::time::{Duration, Instant};

use super::options::{Declaration, Setting};
use super::player::{Allowance, Evaluation, Fault, Player, Reply, Thought};
use super::process::{Process, Silence};
use crate::chess::{Color, Game, Position, Variant};

pub const CHESS960: &str = "UCI_Chess960";

/// Unless told otherwise, a program has this long to answer,
const BASE_PATIENCE: Duration = Duration::from_secs(30);
/// and time enough for its node budget at this speed.
const SLOWEST_NODES_PER_SECOND: u64 = 20_000;

pub fn patience_for(nodes: u64) -> Duration {
    BASE_PATIENCE + Duration::from_secs(nodes / SLOWEST_NODES_PER_SECOND)
}

pub struct External {
    process: Process,
    /// How long any answer may take, other than a move on the clock.
    patience: Duration,
    variant: Variant,
    pub name: Option<String>,
    pub declared: Vec<Declaration>,
}

impl External {
    /// Greets an engine that has just been started.
    pub fn new(process: Process, patience: Duration) -> Result<Self, Fault> {
        let mut engine =
            Self { process, patience, variant: Variant::Standard, name: None, declared: vec![] };
        let (mut name, mut declared) = (None, Vec::new());
        engine.ask("uci", "uciok", patience, |line| {
            name = line.strip_prefix("id name ").map(|name| name.trim().into()).or(name.take());
            declared.extend(Declaration::read(line));
        })?;
        (engine.name, engine.declared) = (name, declared);
        Ok(engine)
    }

    pub fn configure(&mut self, settings: &[Setting]) -> Result<(), Fault> {
        for setting in settings {
            self.process.send(&setting.command());
        }
        self.synchronise()
    }

    fn synchronise(&mut self) -> Result<(), Fault> {
        self.ask("isready", "readyok", self.patience, |_| {}).map(drop)
    }

    /// Sends `command` and returns the word after `awaited`. Lines before that go to `overhear`.
    fn ask(
        &mut self,
        command: &str,
        awaited: &'static str,
        patience: Duration,
        mut overhear: impl FnMut(&str),
    ) -> Result<String, Fault> {
        let deadline = Instant::now() + patience;
        self.process.send(command);
        loop {
            let line = self.process.receive(deadline).map_err(|silence| match silence {
                Silence::TimedOut => Fault::Hang { awaited, patience },
                Silence::Ended(cause) => Fault::Crash(cause),
            })?;
            let mut words = line.split_whitespace();
            if words.next() == Some(awaited) {
                return Ok(words.next().unwrap_or_default().into());
            }
            overhear(&line);
        }
    }
}

impl Player for External {
    fn new_game(&mut self, variant: Variant) -> Result<(), Fault> {
        if std::mem::replace(&mut self.variant, variant) != variant {
            let is_on = variant == Variant::Chess960;
            self.process.send(&Setting::new(CHESS960, &is_on.to_string()).command());
        }
        self.process.send("ucinewgame");
        self.synchronise()
    }

    fn think(&mut self, game: &Game, allowance: &Allowance) -> Result<Reply, Fault> {
        let turn = game.position().turn();
        self.process.send(&position_command(game));
        // This keeps reading the position off the clock, and clears any stray `bestmove`.
        self.synchronise()?;
        let flag_fall = match allowance {
            Allowance::Nodes(_) => None,
            Allowance::Time { clocks, margin } => Some(clocks.remaining(turn) + *margin),
        };
        let (go, patience) = (go_command(allowance, turn), flag_fall.unwrap_or(self.patience));
        let mut thought = Thought::default();
        let start = Instant::now();
        let text = match self.ask(&go, "bestmove", patience, |line| read_info(line, &mut thought)) {
            Err(Fault::Hang { .. }) if flag_fall.is_some() => return Err(Fault::Time),
            answer => answer?,
        };
        let elapsed = start.elapsed();
        let mv = game.position().parse_uci(&text).map_err(Fault::IllegalMove)?;
        Ok(Reply { mv, elapsed, thought })
    }
}

impl Drop for External {
    fn drop(&mut self) {
        self.process.send("stop");
        self.process.send("quit");
    }
}

fn position_command(game: &Game) -> String {
    let start = game.start();
    let mut command = if *start == Position::default() {
        "position startpos".into()
    } else {
        format!("position fen {start}")
    };
    if !game.moves().is_empty() {
        command += " moves ";
        command += &start.spell(game.moves(), Position::uci).join(" ");
    }
    command
}

fn go_command(allowance: &Allowance, turn: Color) -> String {
    let clocks = match allowance {
        Allowance::Nodes(nodes) => return format!("go nodes {nodes}"),
        Allowance::Time { clocks, .. } => clocks,
    };
    // Some engines take a time of zero for no limit.
    let [white, black] = Color::ALL.map(|color| clocks.remaining(color).as_millis().max(1));
    let increment = clocks.increment().as_millis();
    let period = clocks.moves_to_go(turn).map_or(String::new(), |n| format!(" movestogo {n}"));
    format!("go wtime {white} btime {black} winc {increment} binc {increment}{period}")
}

fn read_info(line: &str, thought: &mut Thought) {
    let words: Vec<&str> = line.split_whitespace().take_while(|&word| word != "string").collect();
    if words.first() != Some(&"info") {
        return;
    }
    let after = |key| words.iter().skip_while(|&&word| word != key).nth(1);
    let number = |key| after(key)?.parse::<i32>().ok();
    thought.nodes = thought.nodes.max(after("nodes").and_then(|nodes| nodes.parse().ok()));
    thought.charged = thought.nodes;
    let score = number("cp").map(Evaluation::Centipawns).or(number("mate").map(Evaluation::Mate));
    if score.is_some() && number("multipv").is_none_or(|rank| rank <= 1) {
        thought.score = score;
        thought.depth = after("depth").and_then(|depth| depth.parse().ok()).or(thought.depth);
    }
}

#[cfg(test)]
mod tests {
    use super::super::clock::Clocks;
    use super::*;

    #[test]
    fn the_last_best_line_gives_the_score_and_any_line_the_nodes() {
        let mut thought = Thought::default();
        for line in [
            "info depth 3 score cp 20 nodes 100 pv e2e4",
            "info depth 4 multipv 1 score mate -2 nodes 200",
            "info depth 4 multipv 2 score cp -900 nodes 300",
            "info depth 5 currmove e2e4 nodes many",
            "info string nodes 999 score cp 1",
            "debug: nodes 999",
        ] {
            read_info(line, &mut thought);
        }
        let expected = (Some(Evaluation::Mate(-2)), Some(4), Some(300));
        assert_eq!((thought.score, thought.depth, thought.charged), expected);
    }

    #[test]
    fn go_gives_both_clocks_and_never_a_zero() {
        let mut clocks = Clocks::new("40/2".parse().unwrap());
        clocks.press(Color::White, Duration::from_secs(2));
        let go = go_command(&Allowance::Time { clocks, margin: Duration::ZERO }, Color::White);
        assert_eq!(go, "go wtime 1 btime 2000 winc 0 binc 0 movestogo 39");
    }
}
