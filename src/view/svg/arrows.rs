//! Attack rays as arrows: solid when direct, dashed and labelled when through a battery.

use cozy_chess::{get_between_rays, get_bishop_rays};
use maud::{Markup, html};

use super::geometry::{Point, SQUARE};
use super::palette::{PAPER, force_ink};
use super::{Layer, Style};
use crate::chess::{BitBoard, Color, Square};
use crate::field::FieldReport;

/// How far from a square's centre an arrow starts or ends.
const GAP: f32 = 10.0;
const GAP_AT_PIECE: f32 = 22.0;
/// Any further out, a head would lie on a count.
const DIAGONAL_GAP_AT_PIECE: f32 = 15.0;
/// Arrows keep to their right, so that those along one line lie side by side.
const FIRST_LANE: f32 = 4.5;
const LANE: f32 = 9.5;
/// The length of a head grows with the width of its shaft.
const HEAD: f32 = 4.0;
const HEAD_PER_WIDTH: f32 = 2.6;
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

pub struct Arrows(Vec<Arrow>);

impl Arrows {
    /// Those that `style` asks for, if it has a layer of rays.
    pub fn new(report: &FieldReport, style: &Style) -> Option<Self> {
        let all = style.shows(Layer::Rays);
        if !all && !style.shows(Layer::SelectedRays) {
            return None;
        }
        let mut rays = all_rays(report, style.select);
        rays.retain(|ray| all || ray.selected);
        rays.sort_by_key(|ray| ray.selected);
        let longest = rays.iter().filter(|&&ray| !rays.iter().any(|other| other.covers(ray)));
        Some(Self(longest.map(|&ray| Arrow::new(ray, &rays, report, style)).collect()))
    }

    /// To go under the pieces, which a busy square would otherwise bury.
    pub fn shafts(&self) -> Markup {
        html! { g data-layer="rays" { @for arrow in &self.0 { (arrow.shaft()) } } }
    }

    /// To go on top.
    pub fn heads_and_labels(&self) -> Markup {
        let mut placed = Vec::new();
        html! {
            g data-layer="ray-heads" {
                @for arrow in &self.0 { (arrow.head()) }
                @for arrow in self.0.iter().filter(|arrow| arrow.ray.battery) {
                    (arrow.label(&mut placed))
                }
            }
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
        let is_diagonal = get_bishop_rays(ray.from).has(ray.to);
        let piece_gap = if is_diagonal { DIAGONAL_GAP_AT_PIECE } else { GAP_AT_PIECE };
        let end_gap = if occupied.has(ray.to) { piece_gap } else { GAP };
        let steps = ray.passes().len() + 1;
        let step = (centre(ray.from) - centre(ray.to)) * (steps as f32).recip();
        let (width, opacity) = match (ray.selected, style.select) {
            (true, _) => (3.0, 1.0),
            (false, None) => (2.0, 0.8),
            (false, Some(_)) => (2.0, 0.25),
        };
        let covered = rays.iter().filter(|&&other| ray.covers(other));
        Self {
            ray,
            start: on_lane(ray.from) + along * piece_gap,
            tip: on_lane(ray.to) - along * end_gap,
            stops: covered.map(|other| on_lane(other.to)).collect(),
            crossings: (0..steps).map(|i| on_lane(ray.to) + step * (i as f32 + 0.5)).collect(),
            width,
            opacity,
        }
    }

    /// Where the shaft meets the head.
    fn neck(&self) -> Point {
        self.tip - (self.tip - self.start).unit() * (HEAD + HEAD_PER_WIDTH * self.width)
    }

    fn shaft(&self) -> Markup {
        let Ray { from, to, color, battery, .. } = self.ray;
        html! {
            g data-from=(from) data-to=(to) opacity=(self.opacity) fill=(force_ink(color)) {
                path d={ "M" (self.start) "L" (self.neck()) } stroke=(force_ink(color))
                    stroke-width=(self.width) stroke-dasharray=[battery.then_some("7 5")] {}
                @for stop in &self.stops {
                    circle transform={ "translate(" (stop) ")" } r=(self.width + 1.0) {}
                }
            }
        }
    }

    /// A pale edge keeps it in sight on a black piece.
    fn head(&self) -> Markup {
        let neck = self.neck();
        let barb = (self.tip - neck).rightward() * 0.5;
        html! {
            path d={ "M" (neck + barb) "L" (self.tip) "L" (neck - barb) } opacity=(self.opacity)
                fill=(force_ink(self.ray.color)) stroke=(PAPER) stroke-width="1.6"
                stroke-linejoin="round" paint-order="stroke" {}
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
