//! Commands in random order and at random moments, all to one engine.

use std::time::Duration;

use fastrand::Rng;

use crate::session::{Answer, MATE_IN_ONE, MATE_IN_TWO, MIDDLEGAME, START, Session, count_answers};

const ROUNDS: usize = 400;
/// With `TENSION_THOROUGH`.
const THOROUGH_ROUNDS: usize = 10_000;
/// What the allocator may keep from larger tables and more threads, beyond what it had early on.
const MEMORY_SLACK_MIB: u64 = 24;

const POSITIONS: [&str; 6] = [
    START,
    MIDDLEGAME,
    MATE_IN_ONE,
    MATE_IN_TWO,
    "R5k1/5ppp/8/8/8/8/8/4K3 b - - 1 1",
    "7k/8/8/8/8/8/6q1/7K w - - 0 1",
];

/// Each with what must come before its answer may.
const SEARCHES: [(&str, Hold); 9] = [
    ("go depth 5", Hold::Nothing),
    ("go nodes 3000", Hold::Nothing),
    ("go movetime 4", Hold::Nothing),
    ("go wtime 150 btime 0 winc 10", Hold::Nothing),
    ("go mate 2", Hold::Nothing),
    ("go ponder wtime 150 btime 150", Hold::PonderHit),
    ("go ponder depth 3", Hold::PonderHit),
    ("go infinite", Hold::Stop),
    ("go ponder infinite", Hold::Stop),
];

const OPTIONS: [(&str, &[&str]); 9] = [
    ("Threads", &["1", "2", "3", "0"]),
    ("Hash", &["1", "2", "8", "none"]),
    ("Parallel", &["root", "shared"]),
    ("Ordering", &["tension", "standard", "c5-hash", "exchange", "forcing"]),
    ("MultiPV", &["1", "1", "3"]),
    ("Ponder", &["true", "false"]),
    ("Count Probes", &["true", "false"]),
    ("UCI_ShowWDL", &["true", "false"]),
    ("Clear Hash", &[""]),
];

#[derive(Clone, Copy, PartialEq)]
enum Hold {
    Nothing,
    PonderHit,
    Stop,
}

/// The commands of one round, and what the protocol then owes.
struct Script {
    commands: Vec<String>,
    hold: Hold,
}

impl Script {
    fn random(random: &mut Rng) -> Self {
        let mut script = Self { commands: Vec::new(), hold: Hold::Nothing };
        for _ in 0..random.usize(2..=12) {
            let (command, hold) = match random.u8(..8) {
                0..=2 => random.choice(SEARCHES).map(|(go, hold)| (go.into(), hold)).unwrap(),
                3 => ("stop".into(), Hold::Nothing),
                4 if script.hold == Hold::Stop => ("ponderhit".into(), Hold::Stop),
                4 => ("ponderhit".into(), Hold::Nothing),
                5 => ("isready".into(), script.hold),
                _ => {
                    let (name, values) = random.choice(OPTIONS).unwrap();
                    let value = random.choice(values).unwrap();
                    (format!("setoption name {name} value {value}"), script.hold)
                }
            };
            script.commands.push(command);
            script.hold = hold;
        }
        script
    }

    fn count(&self, start: &str) -> usize {
        self.commands.iter().filter(|command| command.starts_with(start)).count()
    }
}

fn play_round(engine: &mut Session, random: &mut Rng) {
    let (fen, script) = (random.choice(POSITIONS).unwrap(), Script::random(random));
    let story = format!("{fen}: {:?}", script.commands);
    engine.position(fen, "");
    for command in &script.commands {
        engine.send(command);
        std::thread::sleep(Duration::from_micros(random.choice([0, 0, 50, 500, 3000]).unwrap()));
    }
    engine.send("isready");
    let mut lines: Vec<_> =
        (0..=script.count("isready")).flat_map(|_| engine.until("readyok")).collect();
    let owed = script.count("go");
    if script.hold != Hold::Nothing {
        assert_eq!(count_answers(&lines), owed - 1, "{story}");
        engine.send(if script.hold == Hold::Stop { "stop" } else { "ponderhit" });
    }
    if count_answers(&lines) < owed {
        lines.extend(engine.until("bestmove"));
    }
    lines.extend(engine.ask(""));
    assert_eq!(count_answers(&lines), owed, "{story}");
    lines.retain(|line| line != "readyok" && !line.starts_with("info string"));
    for search in lines.split_inclusive(|line| line.starts_with("bestmove")) {
        Answer::checked(search, &fen.parse().unwrap());
    }
}

#[test]
fn every_search_is_answered_once_when_it_is_due_and_memory_does_not_grow() {
    let is_thorough = std::env::var_os("TENSION_THOROUGH").is_some();
    let rounds = if is_thorough { THOROUGH_ROUNDS } else { ROUNDS };
    // By default glibc keeps freed tables in an arena for each thread, which looks like a leak.
    let allocator = [("MALLOC_ARENA_MAX", "1"), ("MALLOC_MMAP_THRESHOLD_", "131072")];
    let (mut engine, mut random) = (Session::with_environment(&allocator), Rng::with_seed(1));
    let after_each_tenth = |_| {
        (0..rounds / 10).for_each(|_| play_round(&mut engine, &mut random));
        engine.set("Threads", "1").set("Hash", "1").resident_mebibytes()
    };
    let sizes: Vec<u64> = (0..10).map(after_each_tenth).collect();
    println!("resident MiB after each tenth of {rounds} rounds: {sizes:?}");
    assert!(sizes[9] <= sizes[..3].iter().max().unwrap() + MEMORY_SLACK_MIB, "{sizes:?}");
}
