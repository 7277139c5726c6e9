//! The exchange on the selected square, put into words.

use serde_json::{Value, json};

use crate::chess::{Position, Square, color_name, piece_name};
use crate::field::exchange::{Capture, Edge, Exchange, ExchangeGraph, Link, Safety};

pub fn describe(position: &Position, square: Square) -> Value {
    let graph = ExchangeGraph::of(position);
    let captures = Exchange::on(position, square).map(Exchange::captures).unwrap_or_default();
    let played = Capture::played(&captures).len();
    let step = |(index, capture): (usize, &Capture)| {
        json!({
            "text": capture.to_string(),
            "side": color_name(capture.color).to_lowercase(),
            "played": index < played,
        })
    };
    let edges = graph.edges(square).into_iter();
    json!({
        "verdict": check_verdict(position, &graph, square)
            .or_else(|| verdict(position, graph.safety(square), captures.first())),
        "captures": captures.iter().enumerate().map(step).collect::<Value>(),
        "links": edges.filter_map(|edge| link(position, &graph, edge)).collect::<Value>(),
    })
}

/// For a piece that would be lost, but that its taker's side is in check.
fn check_verdict(position: &Position, graph: &ExchangeGraph, square: Square) -> Option<String> {
    let (turn, checkers) = (position.turn(), position.checkers());
    let is_spared = position.in_check() && (position.side(!turn) - checkers).has(square);
    let but_for_check = Exchange::on(position, square)?.without(checkers).outcome();
    (is_spared && graph.loss(square) == 0 && but_for_check > 0).then(|| {
        format!("Safe only for now: {} is in check, and must answer that first.", color_name(turn))
    })
}

fn verdict(position: &Position, safety: Option<Safety>, first: Option<&Capture>) -> Option<String> {
    let finding = match first {
        None => "no capture is legal".into(),
        Some(&Capture { color, worth, .. }) => {
            let given = if color == position.turn() { "" } else { ", given the move," };
            let result = match worth {
                0 => "breaks even".into(),
                1.. => format!("wins {worth}"),
                _ => format!("loses {}", -worth),
            };
            format!("{}{given} {result} by taking", color_name(color))
        }
    };
    let heading = match safety {
        Some(Safety::Lost(_)) => "Really lost",
        Some(Safety::LooksHanging) => "Only looks hanging",
        None => first.and(Some("Held"))?,
    };
    Some(format!("{heading}: {finding}."))
}

/// Plain attacks and defences are listed with the square's counts.
fn link(position: &Position, graph: &ExchangeGraph, edge: Edge) -> Option<String> {
    let name = |at| Some(format!("{} {at}", piece_name(position.piece_on(at)?)));
    let (piece, other) = (name(edge.from)?, name(edge.to)?);
    Some(match edge.link {
        Link::Attacks | Link::Defends => return None,
        Link::StandsBehind => format!("{piece} stands behind {other}"),
        Link::PinnedTo => format!("{piece} is pinned to {other}"),
        Link::AlsoNeededOn if graph.is_overloaded(edge.from) => {
            format!("{piece} is overloaded: also needed on {}", edge.to)
        }
        Link::AlsoNeededOn => format!("{piece} is also needed on {}", edge.to),
    })
}
