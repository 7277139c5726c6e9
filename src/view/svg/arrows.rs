//! Attack rays as arrows: solid when direct, dashed and labelled when through a battery.

use cozy_chess::get_between_rays;
use maud::{Markup, html};

use super::geometry::{Point, SQUARE};
use super::palette::{PAPER, force_ink};
use super::{Layer, Style};
use crate::chess::{BitBoard, Color, Square};
use crate::field::FieldReport;

/// How far from the centres of its squares an arrow starts and ends.
const START_GAP: f32 = 22.0;
const END_GAP: f32 = 10.0;
const END_GAP_AT_PIECE: f32 = 22.0;
/// Arrows keep to their right, so that those along one line lie side by side.
const FIRST_LANE: f32 = 3.5;
const LANE: f32 = 10.0;
const LABEL_WIDTH: f32 = 50.0;
const LABEL_HEIGHT: f32 = 14.0;

#[derive(Clone, Copy)]
struct Ray {
    from: Square,
    to: Square,
    color: Color,
    battery: bool,
    /// Whether it starts or ends on the selected square.
    selected: bool,
}

impl Ray {
    fn passes(self) -> BitBoard {
        get_between_rays(self.from, self.to)
    }

    /// Whether `other` is the start of this ray, and would be drawn the same way.
    fn covers(self, other: Self) -> bool {
        (self.from, self.battery, self.selected) == (other.from, other.battery, other.selected)
            && self.passes().has(other.to)
    }
}

/// The arrows that `style` asks for.
pub fn draw(report: &FieldReport, style: &Style) -> Markup {
    let mut rays = all_rays(report, style.select);
    rays.retain(|ray| style.shows(Layer::Rays) || ray.selected);
    rays.sort_by_key(|ray| ray.selected);
    let longest = rays.iter().filter(|&&ray| !rays.iter().any(|other| other.covers(ray)));
    let arrows: Vec<_> = longest.map(|&ray| Arrow::new(ray, &rays, report, style)).collect();
    let mut labels = Vec::new();
    html! {
        @for arrow in &arrows { (arrow.draw()) }
        @for arrow in arrows.iter().filter(|arrow| arrow.ray.battery) {
            (arrow.label(&mut labels))
        }
    }
}

fn all_rays(report: &FieldReport, select: Option<Square>) -> Vec<Ray> {
    let mut rays = Vec::new();
    for (to, square) in report.squares() {
        for color in Color::ALL {
            rays.extend(square.origins(color).iter().map(|origin| {
                let selected = select == Some(to) || select == Some(origin.from);
                Ray { from: origin.from, to, color, battery: origin.battery, selected }
            }));
        }
    }
    rays
}

struct Arrow {
    ray: Ray,
    start: Point,
    tip: Point,
    /// The squares that it also bears on along the way.
    stops: Vec<Point>,
    /// Where it crosses from one square to the next, the last first.
    crossings: Vec<Point>,
    width: f32,
    opacity: f32,
}

impl Arrow {
    fn new(ray: Ray, rays: &[Ray], report: &FieldReport, style: &Style) -> Self {
        let centre = |square| Point::centre(square, style.flip);
        let along = (centre(ray.to) - centre(ray.from)).unit();
        let occupied = report.position.occupied();
        let lane = FIRST_LANE + LANE * (ray.passes() & occupied).len() as f32;
        let on_lane = |square| centre(square) + along.rightward() * lane;
        let end_gap = if occupied.has(ray.to) { END_GAP_AT_PIECE } else { END_GAP };
        let steps = ray.passes().len() + 1;
        let step = (centre(ray.from) - centre(ray.to)) * (steps as f32).recip();
        let (width, opacity) = match (ray.selected, style.select) {
            (true, _) => (3.6, 0.95),
            (false, None) => (2.0, 0.8),
            (false, Some(_)) => (2.0, 0.25),
        };
        let covered = rays.iter().filter(|&&other| ray.covers(other));
        Self {
            ray,
            start: on_lane(ray.from) + along * START_GAP,
            tip: on_lane(ray.to) - along * end_gap,
            stops: covered.map(|other| on_lane(other.to)).collect(),
            crossings: (0..steps).map(|i| on_lane(ray.to) + step * (i as f32 + 0.5)).collect(),
            width,
            opacity,
        }
    }

    fn draw(&self) -> Markup {
        let Ray { from, to, color, battery, selected } = self.ray;
        let along = (self.tip - self.start).unit();
        let head = 4.0 + 2.6 * self.width;
        let neck = self.tip - along * head;
        let barb = along.rightward() * (head * 0.48);
        let shaft = format!("M{}L{neck}", self.start);
        let point = format!("M{}L{}L{}z", self.tip, neck + barb, neck - barb);
        let dashes = battery.then_some("7 5");
        html! {
            g data-from=(from) data-to=(to) opacity=(self.opacity) fill=(force_ink(color)) {
                // A pale edge keeps the arrow in sight where it crosses a black piece.
                @if selected {
                    g stroke=(PAPER) stroke-opacity="0.7" stroke-linejoin="round" {
                        path d=(shaft) stroke-width=(self.width + 2.0) stroke-dasharray=[dashes] {}
                        path d=(point) stroke-width="2" {}
                    }
                }
                path d=(shaft) stroke=(force_ink(color)) stroke-width=(self.width)
                    stroke-dasharray=[dashes] {}
                path d=(point) {}
                @for stop in &self.stops {
                    circle transform={ "translate(" (stop) ")" } r=(self.width + 1.0) {}
                }
            }
        }
    }

    /// Puts the label between two squares, clear of those in `placed` if it can be.
    fn label(&self, placed: &mut Vec<Point>) -> Markup {
        let is_clear = |&place: &Point| placed.iter().all(|&p| (p - place).length() > SQUARE / 2.0);
        let place = self.crossings.iter().copied().find(is_clear).unwrap_or(self.crossings[0]);
        placed.push(place);
        let angle = (self.tip - self.start).text_angle();
        let ink = force_ink(self.ray.color);
        html! {
            g transform={ "translate(" (place) ") rotate(" (angle) ")" } opacity=(self.opacity) {
                rect x=(-LABEL_WIDTH / 2.0) y=(-LABEL_HEIGHT / 2.0) width=(LABEL_WIDTH)
                    height=(LABEL_HEIGHT) rx=(LABEL_HEIGHT / 2.0) fill=(PAPER) stroke=(ink) {}
                text y="3.3" font-size="10" text-anchor="middle" fill=(ink) { "Battery" }
            }
        }
    }
}
