//! Live analysis, streamed as one line of JSON for each depth.
//!
//! There is one engine, on one thread. A search ends at its time limit, when its reader goes away,
//! or when another is asked for.

use std::convert::Infallible;
use std::io;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use axum::body::Body;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::Refusal;
use super::place::{Place, move_number};
use crate::chess::{Color, Game, Position};
use crate::search::{Engine, Limits, Line, Report, Settings, thread_pool};
use crate::work::Control;

/// The longest that one position is searched.
pub const MAX_SECONDS: u64 = 60;
const LINES: usize = 3;
const HASH_MB: usize = 64;

#[derive(Deserialize)]
pub struct Request {
    #[serde(flatten)]
    place: Place,
    seconds: Option<u64>,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
enum Ending {
    Time,
    Stopped,
    Complete,
}

pub struct Analyst {
    pool: rayon::ThreadPool,
    engine: Arc<Mutex<Engine>>,
    latest: Mutex<Control>,
}

/// The response's end of a search. The server drops it when the connection closes.
struct Subscription {
    reports: mpsc::UnboundedReceiver<String>,
    control: Control,
}

impl Drop for Subscription {
    fn drop(&mut self) {
        self.control.stop();
    }
}

impl Analyst {
    pub fn new() -> io::Result<Self> {
        let (hash_mb, multi_pv, move_overhead) = (HASH_MB, LINES, Duration::ZERO);
        let settings = Settings { hash_mb, multi_pv, move_overhead, ..Settings::default() };
        Ok(Self {
            pool: thread_pool(1).map_err(io::Error::other)?,
            engine: Arc::new(Mutex::new(Engine::new(settings).map_err(io::Error::other)?)),
            latest: Mutex::default(),
        })
    }

    pub fn start(&self, request: &Request) -> Result<Response, Refusal> {
        let seconds = request.seconds.unwrap_or(MAX_SECONDS);
        if seconds > MAX_SECONDS {
            return Err(Refusal::new(format!("the limit for analysis is {MAX_SECONDS} seconds")));
        }
        let game = request.place.game_so_far()?;
        let control = Control::default();
        let mut latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        std::mem::replace(&mut *latest, control.clone()).stop();

        let (sender, reports) = mpsc::unbounded_channel();
        let subscription = Subscription { reports, control: control.clone() };
        let engine = Arc::clone(&self.engine);
        self.pool.spawn(move || {
            let mut engine = engine.lock().unwrap_or_else(PoisonError::into_inner);
            search(&mut engine, &game, Duration::from_secs(seconds), &control, &sender);
        });
        let lines = futures_util::stream::unfold(subscription, |mut subscription| async {
            Some((Ok::<_, Infallible>(subscription.reports.recv().await?), subscription))
        });
        Ok(([(CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response())
    }
}

fn search(
    engine: &mut Engine,
    game: &Game,
    time: Duration,
    control: &Control,
    reader: &mpsc::UnboundedSender<String>,
) {
    let send = |report: &Report, ended: Option<Ending>| {
        let lines: Value = report.lines.iter().filter_map(|it| line(game.position(), it)).collect();
        let (depth, nodes) = (report.depth, report.work.nodes);
        let event = json!({ "depth": depth, "nodes": nodes, "lines": lines, "ended": ended });
        // A reader that has gone has stopped the search as well.
        let _ = reader.send(format!("{event}\n"));
    };
    let limits = Limits { move_time: Some(time), ..Limits::default() };
    let last = engine.search(game, &limits, control, &mut |report| send(report, None));
    let ending = if control.has_used(time) {
        Ending::Time
    } else if control.is_stopped() {
        Ending::Stopped
    } else {
        Ending::Complete
    };
    log::info!("analysis ended at depth {}: {ending:?}", last.depth);
    send(&last, Some(ending));
}

fn line(position: &Position, line: &Line) -> Option<Value> {
    let &first = line.moves.first()?;
    let numbered = |position: &Position, mv| match position.turn() {
        Color::White => format!("{} {}", move_number(position), position.san(mv)),
        Color::Black => position.san(mv),
    };
    let mut text = position.spell(&line.moves, numbered).join(" ");
    if position.turn() == Color::Black {
        text = format!("{} {text}", move_number(position));
    }
    let for_white = if position.turn() == Color::White { line.score } else { -line.score };
    let score = for_white.to_string().replace('-', "−");
    Some(json!({ "score": score, "uci": position.uci(first), "text": text }))
}
