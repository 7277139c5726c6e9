//! The frame of an SVG chart: scales, grid lines and labels.

use maud::{Markup, html};

use crate::lab::table::{compact, in_time_unit};

const WIDTH: f64 = 360.0;
const TOP: f64 = 8.0;
const RIGHT: f64 = 22.0;
const BOTTOM: f64 = 42.0;
/// Room at the left for an axis title and numbers.
const NUMBER_MARGIN: f64 = 62.0;
const NAME_MARGIN: f64 = 96.0;
const MAX_TICKS: usize = 6;
const MAX_NAME_LENGTH: usize = 14;

#[derive(Clone, Copy)]
pub enum Unit {
    Count,
    Seconds,
}

impl Unit {
    fn label(self, value: f64) -> String {
        match self {
            Self::Count if value >= 1.0 => compact(value.round() as u64),
            Self::Count => format!("1/{}", compact(value.recip().round() as u64)),
            Self::Seconds => {
                // A power of ten may fall a hair short of its unit.
                let (time, unit) = in_time_unit(value * (1.0 + 1e-9));
                format!("{time:.0} {unit}")
            }
        }
    }
}

#[derive(Clone)]
pub struct Axis {
    title: String,
    logarithmic: bool,
    range: [f64; 2],
    ticks: Vec<(f64, String)>,
}

impl Axis {
    /// A logarithmic axis over the whole powers of ten that enclose `values`.
    pub fn logarithmic(title: &str, unit: Unit, values: impl Iterator<Item = f64> + Clone) -> Self {
        let low = values.clone().reduce(f64::min).unwrap_or(1.0).log10().floor() as i32;
        let high = (values.reduce(f64::max).unwrap_or(1.0).log10().ceil() as i32).max(low + 1);
        let step = ((high - low + 1) as usize).div_ceil(MAX_TICKS) as i32;
        let powers = (low..=high).filter(|power| power % step == 0).map(|it| 10_f64.powi(it));
        let ticks = powers.map(|value| (value, unit.label(value))).collect();
        Self {
            title: title.into(),
            logarithmic: true,
            range: [low, high].map(|it| 10_f64.powi(it)),
            ticks,
        }
    }

    pub fn shares(title: &str) -> Self {
        let ticks = [0, 25, 50, 75, 100].map(|it| (f64::from(it) / 100.0, format!("{it}%"))).into();
        Self { title: title.into(), logarithmic: false, range: [-0.02, 1.02], ticks }
    }

    /// Evenly spaced names, the first at 0.
    pub fn names(title: &str, names: impl Iterator<Item = String>) -> Self {
        let shorten = |name: String| match name.char_indices().nth(MAX_NAME_LENGTH) {
            Some((end, _)) => format!("{}…", &name[..end]),
            None => name,
        };
        let ticks: Vec<_> = (0..).map(f64::from).zip(names.map(shorten)).collect();
        Self {
            title: title.into(),
            logarithmic: false,
            range: [-0.5, ticks.len() as f64 - 0.5],
            ticks,
        }
    }

    pub fn reversed(self) -> Self {
        Self { range: [self.range[1], self.range[0]], ..self }
    }

    pub fn range(&self) -> [f64; 2] {
        self.range
    }

    fn fraction(&self, value: f64) -> f64 {
        let [start, end, value] = [self.range[0], self.range[1], value]
            .map(|it| if self.logarithmic { it.ln() } else { it });
        (value - start) / (end - start)
    }
}

pub struct Chart {
    pub x: Axis,
    pub y: Axis,
    pub height: f64,
}

/// Tenths of a pixel are enough, and keep the file small.
fn rounded(pixels: f64) -> f64 {
    (pixels * 10.0).round() / 10.0
}

impl Chart {
    /// A vertical axis without a title has names, and its grid lines run between them.
    fn left(&self) -> f64 {
        if self.y.title.is_empty() { NAME_MARGIN } else { NUMBER_MARGIN }
    }

    fn pixel_x(&self, value: f64) -> f64 {
        rounded(self.left() + self.x.fraction(value) * (WIDTH - RIGHT - self.left()))
    }

    fn pixel_y(&self, value: f64) -> f64 {
        rounded(TOP + (1.0 - self.y.fraction(value)) * (self.height - TOP - BOTTOM))
    }

    pub fn dot(&self, [x, y]: [f64; 2], radius: f64, class: &str, tip: &str) -> Markup {
        html! { circle class=(class) cx=(self.pixel_x(x)) cy=(self.pixel_y(y)) r=(radius) { title { (tip) } } }
    }

    pub fn line(&self, [from, to]: [[f64; 2]; 2], class: &str) -> Markup {
        html! {
            line class=(class) x1=(self.pixel_x(from[0])) y1=(self.pixel_y(from[1]))
                x2=(self.pixel_x(to[0])) y2=(self.pixel_y(to[1])) {}
        }
    }

    /// The chart as a figure, with `marks` drawn over its grid.
    pub fn figure(&self, caption: &str, marks: &Markup) -> Markup {
        let ([left, right], [bottom, top]) = (self.x.range, self.y.range);
        let (middle_x, middle_y) =
            (f64::midpoint(self.left(), WIDTH - RIGHT), f64::midpoint(TOP, self.height - BOTTOM));
        html! {
            figure {
                figcaption { (caption) }
                svg viewBox={ "0 0 " (WIDTH) " " (self.height) } role="img" aria-label=(caption) {
                    @for &(x, ref label) in &self.x.ticks {
                        (self.line([[x, bottom], [x, top]], "grid"))
                        text x=(self.pixel_x(x)) y=(self.height - BOTTOM + 15.0) { (label) }
                    }
                    @for &(y, ref label) in &self.y.ticks {
                        @let rule = if self.y.title.is_empty() { y + 0.5 } else { y };
                        (self.line([[left, rule], [right, rule]], "grid"))
                        text.side x=(self.left() - 6.0) y=(self.pixel_y(y)) { (label) }
                    }
                    text x=(middle_x) y=(self.height - 8.0) { (self.x.title) }
                    text transform={ "translate(10 " (middle_y) ") rotate(-90)" } { (self.y.title) }
                    (marks)
                }
            }
        }
    }
}
