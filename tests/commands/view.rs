//! `tension field` and `tension serve`, run as a user runs them.

use std::io::{BufRead, BufReader, Lines, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStderr, Command, Stdio};
use std::time::Duration;

use crate::common::FIXTURE;
use serde_json::{Value, json};

const UPLOAD_LIMIT: usize = 64 << 20;

#[test]
#[ignore = "needs TENSION_REFERENCE"]
fn every_reference_field_matches() {
    let vectors = std::fs::read_to_string(crate::common::reference("vectors/field.jsonl")).unwrap();
    assert!(!vectors.is_empty());
    for line in vectors.lines() {
        let expected: Value = serde_json::from_str(line).unwrap();
        let [fen, rays] = ["fen", "rays"].map(|name| expected[name].as_str().unwrap());
        let actual = crate::common::json(&["field", fen, "--rays", rays, "--json"]);
        for (name, value) in expected.as_object().unwrap() {
            assert_eq!(&actual[name], value, "{name} of {fen} under {rays} rays");
        }
    }
}

#[test]
fn the_terminal_board_reads_without_colour() {
    let board = crate::common::stdout(&["field", FIXTURE]);
    assert!(!board.contains('\x1b'));
    let seventh = board.lines().find(|line| line.starts_with('7')).unwrap();
    assert_eq!(seventh.split('|').nth(6), Some(" p![2:1]"));
    assert!(board.contains("10 contested"), "{board}");
    assert!(board.contains("Total tension  16"), "{board}");
    assert!(board.contains("Black pawn f7"), "{board}");
}

#[test]
fn the_terminal_board_is_coloured_unless_no_color_is_set() {
    for (no_color, coloured) in [("", true), ("1", false)] {
        let mut command = Command::new(crate::common::BINARY);
        command.arg("field").env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color);
        assert_eq!(command.output().unwrap().stdout.contains(&b'\x1b'), coloured);
    }
}

#[test]
fn the_picture_has_the_layers_asked_for_and_no_others() {
    let layers = ["control", "contested", "rays", "hanging", "exchange"];
    for asked in layers {
        let svg = crate::common::stdout(&["field", FIXTURE, "--svg", "-", "--layers", asked]);
        for layer in layers {
            assert_eq!(svg.contains(&format!("data-layer=\"{layer}\"")), layer == asked);
        }
    }
    let bare = crate::common::stdout(&["field", FIXTURE, "--svg", "-", "--layers"]);
    assert!(layers.iter().all(|layer| !bare.contains(&format!("data-layer=\"{layer}\""))));
    assert_eq!(crate::common::run(&["field", "--flip"]).status, 2);
    assert_eq!(crate::common::run(&["field", "--svg", "-", "--json"]).status, 2);
}

#[test]
fn a_bad_fen_leaves_the_saved_picture_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("board.svg");
    let save = |fen| crate::common::run(&["field", fen, "--svg", path.to_str().unwrap()]).status;
    assert_eq!((save(FIXTURE), save("8/8 w - -")), (0, 1));
    assert!(std::fs::read_to_string(&path).unwrap().contains(FIXTURE));
}

/// A server of the test's own, on a free port.
struct Server {
    process: Child,
    address: String,
    log: Lines<BufReader<ChildStderr>>,
}

impl Server {
    fn start() -> Self {
        let mut process = Command::new(crate::common::BINARY)
            .args(["serve", "--port", "0"])
            .env("RUST_LOG", "tension=info")
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let url = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let port = url.strip_prefix("http://127.0.0.1:").unwrap().trim_end_matches('/');
        let log = BufReader::new(process.stderr.take().unwrap()).lines();
        Self { process, address: format!("127.0.0.1:{port}"), log }
    }

    /// HTTP/1.0 gets an answer that is not cut into chunks.
    fn send(&self, request: &str, headers: &str, body: &[u8]) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
        let length = body.len();
        write!(stream, "{request} HTTP/1.0\r\n{headers}Content-Length: {length}\r\n\r\n").unwrap();
        stream.write_all(body).unwrap();
        stream
    }

    fn post(&self, route: &str, body: impl AsRef<[u8]>) -> TcpStream {
        let host = format!("Host: {}\r\n", self.address);
        self.send(&format!("POST /api/{route}"), &host, body.as_ref())
    }

    /// The last line of the answer.
    fn ask(&self, route: &str, body: impl AsRef<[u8]>) -> Value {
        last_line(self.post(route, body))
    }

    /// An analysis of the start position that has begun to report.
    fn running_analysis(&self) -> TcpStream {
        let stream = self.post("analysis", "{}");
        stream.peek(&mut [0]).unwrap();
        stream
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// The status and the body.
fn answer(mut stream: TcpStream) -> (u16, String) {
    let mut text = String::new();
    stream.read_to_string(&mut text).unwrap();
    let (head, body) = text.split_once("\r\n\r\n").unwrap();
    (head.split(' ').nth(1).unwrap().parse().unwrap(), body.into())
}

fn last_line(stream: TcpStream) -> Value {
    serde_json::from_str(answer(stream).1.lines().last().unwrap()).unwrap()
}

#[test]
fn foreign_hosts_and_origins_are_refused() {
    let server = Server::start();
    let own = &server.address;
    let named = own.replace("127.0.0.1", "localhost");
    for (headers, status) in [
        (format!("Host: {own}\r\n"), 200),
        (format!("Host: {named}\r\nOrigin: http://{named}\r\n"), 200),
        (String::new(), 403),
        ("Host: chess.example\r\n".into(), 403),
        ("Host: localhost.chess.example\r\n".into(), 403),
        ("Host: chess.example\r\nOrigin: http://chess.example\r\n".into(), 403),
        (format!("Host: {own}\r\nOrigin: http://chess.example\r\n"), 403),
        (format!("Host: {own}\r\nOrigin: http://127.0.0.1:1\r\n"), 403),
        (format!("Host: {own}\r\nOrigin: null\r\n"), 403),
    ] {
        for request in ["GET /", "GET /api/setup", "POST /api/open"] {
            assert_eq!(answer(server.send(request, &headers, b"")).0, status, "{headers}");
        }
    }
}

#[test]
fn an_upload_over_the_stated_limit_is_refused() {
    let server = Server::start();
    let mut upload = b"1. e4 * 1. d4 *".to_vec();
    upload.resize(UPLOAD_LIMIT, b'\n');
    assert_eq!(server.ask("open?game=0", &upload)["game"]["moves"], json!(["e2e4"]));
    upload.push(b'\n');
    let refused = answer(server.post("open?game=0", &upload));
    assert_eq!(refused, (413, "the limit for a file is 64 MiB".into()));
    let endless = server.ask("open", "e4 *\n".repeat(200_001));
    assert_eq!(endless["refusal"], "the limit for a file is 200000 games");
}

#[test]
fn opening_tells_fens_from_games() {
    let server = Server::start();
    let game = |text: &str| server.ask("open", text)["game"].clone();
    assert_eq!(game(&format!("\u{feff}\r\n \"{FIXTURE}\"\r\n"))["fen"], FIXTURE);
    assert_eq!(game("4k3/8/8/8/8/8/8/4K3 w K -")["notes"].as_array().unwrap().len(), 1);
    assert_eq!(game("{ w/o tags [%clk 0:01:00] } e4 1/2-1/2")["comments"][0], "w/o tags");
    let two = format!("{FIXTURE}\n8/8 w - -");
    assert_eq!(server.ask("open", &two)["games"].as_array().unwrap().len(), 2);
    for (route, text, cause) in [
        ("open", " \n", "no FEN or PGN"),
        ("open", "A list: * eggs * milk", "bad PGN at line 1"),
        ("open?game=1", &two, "line 2: bad FEN"),
        ("open?game=2", &two, "no such game"),
    ] {
        let refusal = server.ask(route, text)["refusal"].to_string();
        assert!(refusal.contains(cause), "{text}: {refusal}");
    }
}

#[test]
fn analysis_ends_at_its_time_limit() {
    let server = Server::start();
    let last = server.ask("analysis", r#"{"seconds":1}"#);
    assert_eq!(last["ended"], "time");
    assert_eq!(last["lines"].as_array().unwrap().len(), 3);
    let refused = server.ask("analysis", r#"{"seconds":61}"#);
    assert_eq!(refused["refusal"], "the limit for analysis is 60 seconds");
}

#[test]
fn analysis_ends_when_another_starts_or_its_reader_leaves() {
    let mut server = Server::start();
    let first = server.running_analysis();
    let second = server.running_analysis();
    assert_eq!(last_line(first)["ended"], "stopped");
    drop(second);
    let mut endings = server.log.by_ref().map(Result::unwrap).filter(|it| it.contains("ended"));
    assert!(endings.nth(1).unwrap().ends_with("Stopped"));
}

#[test]
fn scores_are_from_whites_side() {
    let request = json!({ "moves": ["f2f3", "e7e5", "g2g4"], "ply": 3, "seconds": 1 });
    let last = Server::start().ask("analysis", request.to_string());
    assert_eq!(last["lines"][0], json!({ "score": "#−1", "uci": "d8h4", "text": "2… Qh4#" }));
}

#[test]
fn a_busy_port_or_a_bad_file_is_named() {
    let server = Server::start();
    let port = server.address.rsplit(':').next().unwrap();
    let busy = crate::common::run(&["serve", "--port", port]);
    assert_eq!(busy.status, 1);
    assert!(busy.stderr.contains(&format!("port {port} is already in use")), "{}", busy.stderr);
    let bad = crate::common::run(&["serve", "--port", port, "LICENSE"]);
    assert!(bad.stderr.contains("cannot open LICENSE: bad PGN at line 1"), "{}", bad.stderr);
}
