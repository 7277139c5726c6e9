//! A finished game as PGN.

use std::fmt::Write;

use jiff::Timestamp;

use super::player::Reply;
use super::referee::{Ending, Limit};
use super::{Finished, Match};
use crate::chess::{Color, color_name};
use crate::formats::pgn::{Record, Tags};

/// How the `Event` tag starts.
pub const EVENT: &str = "Match at";
/// The tags that a resumed match reads besides the usual ones.
pub const SETTINGS: &str = "MatchSettings";
pub const FORFEIT: &str = "Forfeit";
/// The comment on a move of the opening.
pub const BOOK: &str = "book";

impl Match {
    pub(super) fn transcript(&self, finished: &Finished) -> Record {
        let played = &finished.played;
        let mut comments = vec![String::new()];
        comments.resize(1 + played.opening_plies(), BOOK.into());
        comments.extend(played.replies.iter().map(remark));
        if let Some(last) = comments.last_mut() {
            let separator = if last.is_empty() { "" } else { ", " };
            *last = format!("{last}{separator}{}", played.ending);
        }
        Record { tags: self.tags(finished), game: played.game.clone(), comments }
    }

    fn tags(&self, &Finished { number, ref played }: &Finished) -> Tags {
        let mut tags = Tags::default();
        tags.push("Event", format!("{EVENT} {}", self.rules.limit));
        tags.push("Site", "?");
        tags.push("Date", Timestamp::now().strftime("%Y.%m.%d").to_string());
        tags.push("Round", format!("{}.{}", number / 2 + 1, number % 2 + 1));
        for color in Color::ALL {
            tags.push(color_name(color), self.name_of(color, number));
        }
        let result = played.ending.winner().map_or("1/2-1/2", |won| ["1-0", "0-1"][won as usize]);
        tags.push("Result", result);
        match self.rules.limit {
            Limit::Nodes { .. } => tags.push("TimeControl", "-"),
            Limit::Time { control, .. } => tags.push("TimeControl", control.to_string()),
        }
        tags.push("Termination", termination(&played.ending));
        if let Some((_, fault)) = played.ending.fault() {
            tags.push(FORFEIT, fault.kind());
        }
        tags.push(SETTINGS, self.settings());
        tags
    }
}

fn termination(ending: &Ending) -> &'static str {
    match (ending, ending.fault()) {
        (_, Some((_, fault))) => fault.termination(),
        (Ending::Board(_), _) => "normal",
        _ => "adjudication",
    }
}

/// `+0.31/9 0.012s n=10000 p=512`, which starts as other match runners' comments do.
fn remark(Reply { elapsed, info, .. }: &Reply) -> String {
    let depth = info.depth.unwrap_or(0);
    let score = info.score.map_or(String::new(), |score| format!("{score}/{depth} "));
    let mut remark = format!("{score}{:.3}s", elapsed.as_secs_f64());
    let charged = info.charged.filter(|_| info.charged != info.nodes);
    for (label, count) in [('n', info.nodes), ('p', info.probes), ('c', charged)] {
        if let Some(count) = count {
            // Writing to a string cannot fail.
            let _ = write!(remark, " {label}={count}");
        }
    }
    remark
}
