//! The field for the eye: a terminal board, an SVG board, and the viewer that serves it.

pub mod svg;
pub mod terminal;
