//! The exchange graph: a verdict on each piece in danger, and the selected square's dependencies.

use maud::{Markup, html};

use super::geometry::{BOARD, Point, SQUARE};
use super::palette::{INK, LOST, PAPER, PIN, SAFE, force_ink};
use crate::chess::{Position, Square};
use crate::field::exchange::{Capture, Edge, Link, Safety};

const BADGE_RADIUS: f32 = 9.5;
const BADGE_INSET: f32 = 13.5;
/// How far from a square's centre an edge starts and ends.
const GAP: f32 = 20.0;
/// Edges bow to their left by this much, clear of the attack rays on their right.
const BOW: f32 = 30.0;
const LABEL_HEIGHT: f32 = 14.0;
const LETTER_WIDTH: f32 = 6.0;

/// Under the place of the "!": the pawns that a piece stands to lose, or a tick if it is safe.
pub fn verdict(safety: Safety) -> Markup {
    let place = Point { x: SQUARE - BADGE_INSET, y: BADGE_INSET + 2.0 * BADGE_RADIUS + 2.0 };
    html! {
        g transform={ "translate(" (place) ")" } {
            @match safety {
                Safety::Lost(pawns) => {
                    rect x="-12" y="-8.5" width="24" height="17" rx="4" fill=(LOST) stroke=(PAPER) {}
                    text y="4" font-size="11" text-anchor="middle" fill=(PAPER) { "−" (pawns) }
                }
                Safety::LooksHanging => {
                    circle r=(BADGE_RADIUS) fill=(SAFE) stroke=(PAPER) {}
                    path d="M-4.5 0l3.2 3.4 5.8-6.6" fill="none" stroke=(PAPER) stroke-width="2" {}
                }
            }
        }
    }
}

/// The number of the capture that the piece on `at` makes. It is hollow once a side would have stopped.
pub fn turn(captures: &[Capture], at: Square) -> Option<Markup> {
    let index = captures.iter().position(|capture| capture.mv.from == at)?;
    let ink = force_ink(captures[index].color);
    let is_played = index < Capture::played(captures).len();
    let (fill, figure) = if is_played { (ink, PAPER) } else { (PAPER, ink) };
    Some(html! {
        g transform={ "translate(" (BADGE_INSET) " " (BADGE_INSET) ")" } {
            circle r=(BADGE_RADIUS) fill=(fill) stroke=(figure) stroke-width="1.5" {}
            text y="4.4" font-size="12" text-anchor="middle" fill=(figure) { (index + 1) }
        }
    })
}

/// A curve that ends in a dot, labelled unless it is a plain attack or defence.
pub fn edge(Edge { from, link, to }: Edge, position: &Position, flip: bool) -> Markup {
    let side = position.color_on(from).map_or(INK, force_ink);
    let (ink, dashes, label) = match link {
        Link::Attacks | Link::Defends => (side, None, None),
        Link::StandsBehind => (side, Some("7 5"), Some("Behind")),
        Link::PinnedTo => (PIN, None, Some("Pinned")),
        Link::AlsoNeededOn => (INK, Some("1 5"), Some("Needed")),
    };
    let [origin, target] = [from, to].map(|square| Point::centre(square, flip));
    let left = (origin - target).unit().rightward();
    let bend = (origin + target) * 0.5 + left * BOW;
    let [start, end] = [origin, target].map(|centre| centre + (bend - centre).unit() * GAP);
    // Beside an upright edge, a label leaves room for that of the edge that comes back.
    let place = (start + end) * 0.25 + bend * 0.5 + Point { x: left.x * BOW / 2.0, y: 0.0 };
    let curve = format!("M{start}Q{bend} {end}");
    html! {
        g data-from=(from) data-to=(to) stroke-linecap="round" {
            path d=(curve) fill="none" stroke=(PAPER) stroke-width="4.5" opacity="0.7" {}
            path d=(curve) fill="none" stroke=(ink) stroke-width="2.5" stroke-dasharray=[dashes] {}
            circle transform={ "translate(" (end) ")" } r="4" fill=(ink) stroke=(PAPER) {}
            @if let Some(label) = label {
                @let width = LETTER_WIDTH * label.len() as f32 + LABEL_HEIGHT / 2.0;
                @let place = Point { x: place.x.clamp(width / 2.0, BOARD - width / 2.0), ..place };
                g transform={ "translate(" (place) ")" } {
                    rect x=(-width / 2.0) y=(-LABEL_HEIGHT / 2.0) width=(width)
                        height=(LABEL_HEIGHT) rx="3" fill=(ink) stroke=(PAPER) {}
                    text y="3.3" font-size="9.5" text-anchor="middle" fill=(PAPER) { (label) }
                }
            }
        }
    }
}
