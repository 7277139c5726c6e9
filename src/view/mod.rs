//! The field for the eye: a terminal board, an SVG board, and the viewer that serves it.
//!
//! The viewer's page is in `page/`. It holds no chess logic: it draws what [`server`] tells it.

pub mod order_table;
#[cfg(feature = "viewer")]
pub mod server;
pub mod svg;
pub mod terminal;
