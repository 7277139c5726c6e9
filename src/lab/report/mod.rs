//! What every report is made of: its files, an HTML page, SVG charts and CSV.

pub mod chart;
pub mod csv;
mod files;
pub mod page;

pub use files::{ReportFile, ReportFiles, WriteError, write_json};
