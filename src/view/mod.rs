//! The field for the eye: a terminal board, an SVG board, and the viewer that serves it.
//!
//! The viewer's page is in `page/`. It holds no chess logic: it draws what [`server`] tells it.
//! It is plain JavaScript modules with no build step, and `store.js` owns its state. A new file needs
//! a line in `server/assets.rs`.

pub mod order_table;
#[cfg(feature = "viewer")]
pub mod server;
pub mod svg;
pub mod terminal;
