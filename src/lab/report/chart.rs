//! The frame of an SVG chart: scales, grid lines and labels.

use maud::{Markup, PreEscaped, html};

use crate::lab::table::{compact, in_time_unit, printable};

pub(super) const STYLE: &str = include_str!("chart.css");
/// How many colours the style sheet has.
const COLOURS: usize = 8;
const KEY_LINE: f64 = 17.0;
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

    /// A linear axis between round numbers that enclose `values` and zero.
    pub fn signed(title: &str, values: impl Iterator<Item = f64> + Clone) -> Self {
        let (low, high) = (values.clone().fold(0.0, f64::min), values.fold(1.0, f64::max));
        let least_step = ((high - low) / MAX_TICKS as f64).max(1.0);
        let power = 10_f64.powf(least_step.log10().floor());
        let step = [1.0, 2.0, 5.0].into_iter().find(|it| it * power >= least_step);
        let step = (step.unwrap_or(10.0) * power) as i64;
        let [low, high] = [(low / step as f64).floor(), (high / step as f64).ceil()];
        let label = |value: i64| if value == 0 { "0".into() } else { format!("{value:+}") };
        let ticks = (low as i64..=high as i64).map(|it| ((it * step) as f64, label(it * step)));
        let range = [low, high].map(|it| it * step as f64);
        Self { title: title.into(), logarithmic: false, range, ticks: ticks.collect() }
    }

    /// A logarithmic axis with a tick at each of `counts`, of which there are several.
    pub fn counts(title: &str, counts: &[u64]) -> Self {
        let ticks: Vec<_> = counts.iter().map(|&count| (count as f64, compact(count))).collect();
        let values = || ticks.iter().map(|&(value, _)| value);
        let (low, high) = (values().fold(f64::MAX, f64::min), values().fold(1.0, f64::max));
        let margin = (high / low).powf(0.05);
        Self { title: title.into(), logarithmic: true, range: [low / margin, high * margin], ticks }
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
    pub width: f64,
    pub height: f64,
}

/// The class that gives a mark the colour of series `index`.
pub fn colour(index: usize) -> String {
    format!("colour{}", index % COLOURS)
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
        rounded(self.left() + self.x.fraction(value) * (self.width - RIGHT - self.left()))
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
        html! {
            figure {
                figcaption { (caption) }
                svg viewBox={ "0 0 " (self.width) " " (self.height) } role="img" aria-label=(caption) {
                    (self.grid()) (marks)
                }
            }
        }
    }

    /// The chart as an image that can stand in a file of its own. `key` has the class and the name of
    /// each series.
    pub fn image(&self, caption: &str, key: &[(String, &str)], marks: &Markup) -> Markup {
        let height = self.height + KEY_LINE * (key.len() as f64 + 0.5);
        html! {
            svg xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (self.width) " " (height) }
                role="img" font-family="system-ui, sans-serif" {
                title { (caption) }
                style { (PreEscaped(STYLE)) }
                rect.paper width="100%" height="100%" {}
                (self.grid()) (marks)
                @for (line, (class, name)) in key.iter().enumerate() {
                    @let y = self.height + KEY_LINE * (line as f64 + 0.5);
                    circle class=(class) cx=(self.left() + 4.0) cy=(y) r="4" {}
                    text.key x=(self.left() + 14.0) y=(y) { (printable(name)) }
                }
            }
        }
    }

    fn grid(&self) -> Markup {
        let ([left, right], [bottom, top]) = (self.x.range, self.y.range);
        let middle_x = f64::midpoint(self.left(), self.width - RIGHT);
        let middle_y = f64::midpoint(TOP, self.height - BOTTOM);
        html! {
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
            text transform={ "translate(10 " (middle_y) ") rotate(-90)" } { (printable(&self.y.title)) }
        }
    }
}
