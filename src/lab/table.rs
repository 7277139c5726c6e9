//! Tables for people, and the way their numbers are written.

use std::fmt;

use comfy_table::{CellAlignment, presets};

/// What stands in a cell that has no value.
pub const MISSING: &str = "-";

/// It displays as aligned text, without its title and note.
#[derive(Clone, Debug, Default)]
pub struct Table {
    pub title: String,
    pub note: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// How many columns at the left hold names. The others hold numbers.
    pub labels: usize,
}

impl Table {
    pub fn new(title: impl Into<String>, labels: usize, header: &[&str]) -> Self {
        let header = header.iter().map(|&name| name.into()).collect();
        Self { title: title.into(), header, labels, ..Self::default() }
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let cells = |line: &Vec<String>| line.iter().map(|it| printable(it)).collect::<Vec<_>>();
        let mut table = comfy_table::Table::new();
        table.load_style(presets::NOTHING).set_header(cells(&self.header));
        table.add_rows(self.rows.iter().map(cells));
        for column in table.column_iter_mut() {
            column.set_padding((0, 2));
            if column.index >= self.labels {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        writeln!(f, "{}", table.trim_fmt())
    }
}

/// Users' text without the control characters that would steer a terminal.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// `1234567` as `1,234,567`.
pub fn grouped(count: u64) -> String {
    indicatif::HumanCount(count).to_string()
}

/// A round number as `10k` or `1M`, and any other in full.
pub fn compact(count: u64) -> String {
    let units = [(1_000_000_000, 'G'), (1_000_000, 'M'), (1_000, 'k')];
    let unit = units.into_iter().find(|&(size, _)| count >= size);
    unit.filter(|&(size, _)| count.is_multiple_of(size))
        .map_or_else(|| grouped(count), |(size, suffix)| format!("{}{suffix}", count / size))
}

/// Three significant figures, or the nearest whole number if that is more.
pub fn figures(value: f64) -> String {
    let decimals = if value > 0.0 { 2 - value.log10().floor() as i32 } else { 0 };
    match usize::try_from(decimals) {
        Ok(decimals @ 1..) => format!("{value:.decimals$}"),
        _ => grouped(value.round() as u64),
    }
}

/// A time in the largest unit that it fills, and the name of that unit.
pub fn in_time_unit(seconds: f64) -> (f64, &'static str) {
    let units = [(1.0, "s"), (1e3, "ms"), (1e6, "µs")];
    let mut times = units.into_iter().map(|(per_second, unit)| (seconds * per_second, unit));
    times.find(|&(time, _)| time >= 1.0 || time == 0.0).unwrap_or((seconds * 1e9, "ns"))
}

pub fn duration(seconds: f64) -> String {
    let (time, unit) = in_time_unit(seconds);
    format!("{} {unit}", figures(time))
}

pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

pub fn or_missing<T>(value: Option<T>, write: impl FnOnce(T) -> String) -> String {
    value.map_or_else(|| MISSING.into(), write)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_short() {
        assert_eq!(
            [0.0, 0.012_34, 1.0, 45.67, 1234.5].map(figures),
            ["0", "0.0123", "1.00", "45.7", "1,235"]
        );
        assert_eq!([0.0, 2.5e-5, 0.25, 90.0].map(duration), ["0 s", "25.0 µs", "250 ms", "90.0 s"]);
        assert_eq!(
            [0, 999, 10_000, 1_500, 2_000_000].map(compact),
            ["0", "999", "10k", "1,500", "2M"]
        );
    }

    #[test]
    fn names_align_left_and_numbers_right() {
        let mut table = Table::new("", 1, &["name", "n"]);
        table.rows.push(vec!["é\u{1b}".into(), "100".into()]);
        assert_eq!(table.to_string(), "name    n\né     100\n");
    }
}
