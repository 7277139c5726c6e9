//! What each layer draws on one square, with the square's top left corner as the origin.

use maud::{Markup, html};

use super::geometry::{SQUARE, rounded};
use super::palette::{AMBER, CONTESTED, INK, PAPER, PLAIN, TINTS, force, force_ink};
use super::{Layer, Style};
use crate::chess::{BitBoard, Color, Square};
use crate::field::SquareReport;

const BAR_INSET: f32 = 6.0;
const BAR_WIDTH: f32 = SQUARE - 2.0 * BAR_INSET;
const BAR_BOTTOM: f32 = SQUARE - 4.0;
const THIN_BAR: f32 = 2.0;
const THICK_BAR: f32 = 4.5;
const COUNT_BASELINE: f32 = SQUARE - 12.0;

/// The colour of a square under the layers of `style`.
pub fn shade(at: Square, square: &SquareReport, style: &Style) -> &'static str {
    let lead = square.net().unsigned_abs() as usize;
    let shades = if style.shows(Layer::Control) {
        let tints = TINTS[if square.net() > 0 { Color::White } else { Color::Black } as usize];
        lead.min(tints.len()).checked_sub(1).map_or(PLAIN, |step| tints[step])
    } else if style.marks_contested(square) {
        CONTESTED
    } else {
        PLAIN
    };
    shades[BitBoard::DARK_SQUARES.has(at) as usize]
}

pub fn fill(shade: &str) -> Markup {
    html! { rect width=(SQUARE) height=(SQUARE) fill=(shade) shape-rendering="crispEdges" {} }
}

/// A thin bar, split in proportion to the two forces.
pub fn control(square: &SquareReport) -> Markup {
    html! { g opacity="0.45" { (bar(square, THIN_BAR)) } }
}

/// An amber border and the tug of war.
pub fn contested(square: &SquareReport) -> Markup {
    const INSET: f32 = 1.75;
    let side = SQUARE - 2.0 * INSET;
    let knot = BAR_INSET + white_share(square);
    html! {
        // A pale line under the amber one sets it off from a dark square.
        @for (ink, width, opacity) in [(PAPER, 3.5, 0.6), (AMBER, 1.5, 1.0)] {
            rect x=(INSET) y=(INSET) width=(side) height=(side) fill="none" stroke=(ink)
                stroke-width=(width) opacity=(opacity) vector-effect="non-scaling-stroke" {}
        }
        (bar(square, THICK_BAR))
        path d={ "M" (knot) " " (BAR_BOTTOM) "v" (-THICK_BAR) } stroke=(PAPER) stroke-width="2" {}
    }
}

/// A "!" in the top right corner.
pub fn hanging() -> Markup {
    const FROM_EDGE: f32 = 13.5;
    html! {
        g transform={ "translate(" (SQUARE - FROM_EDGE) " " (FROM_EDGE) ")" } {
            circle r="9.5" fill="#ffd23e" stroke=(INK) stroke-width="1.5" {}
            text y="5.4" font-size="15" font-weight="700" text-anchor="middle" fill=(INK) { "!" }
        }
    }
}

pub fn selection() -> Markup {
    const STROKE: f32 = 3.0;
    html! {
        rect x=(STROKE / 2.0) y=(STROKE / 2.0) width=(SQUARE - STROKE) height=(SQUARE - STROKE)
            fill="none" stroke=(INK) stroke-width=(STROKE) {}
    }
}

/// A ring behind a king in check, in the colour of the side that gives it.
pub fn check(by: Color) -> Markup {
    let middle = SQUARE / 2.0;
    html! {
        circle cx=(middle) cy=(middle) r=(middle - BAR_INSET) fill=(force(by)) fill-opacity="0.4"
            stroke=(force_ink(by)) stroke-width="1.5" {}
    }
}

/// White's count on the left and Black's on the right, so that place tells them apart too. An edge
/// in the square's own `shade` shows only where an arrow passes underneath.
pub fn counts(square: &SquareReport, shade: &str) -> Markup {
    let corners = [(Color::White, BAR_INSET, "start"), (Color::Black, SQUARE - BAR_INSET, "end")];
    html! {
        @for (color, x, anchor) in corners {
            @if square.count(color) > 0 {
                text x=(x) y=(COUNT_BASELINE) text-anchor=(anchor) fill=(force_ink(color))
                    stroke=(shade) stroke-width="5" stroke-linejoin="round" paint-order="stroke" {
                    (square.count(color))
                }
            }
        }
    }
}

fn white_share(square: &SquareReport) -> f32 {
    rounded(BAR_WIDTH * square.count(Color::White) as f32 / square.load() as f32)
}

fn bar(square: &SquareReport, height: f32) -> Markup {
    let white = white_share(square);
    let parts = [(Color::White, 0.0, white), (Color::Black, white, rounded(BAR_WIDTH - white))];
    html! {
        @for (color, start, width) in parts {
            @if width > 0.0 {
                rect x=(BAR_INSET + start) y=(BAR_BOTTOM - height) width=(width) height=(height)
                    fill=(force(color)) {}
            }
        }
    }
}
