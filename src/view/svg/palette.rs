//! The board's colours. Blue against red stays apart under the common kinds of colour blindness,
//! and the squares are grey so that a tint means only control.

use crate::chess::Color;

/// A fill for light squares and one for dark squares. Every light one is lighter than every dark
/// one, so the chequers show under any layer.
pub type Shades = [&'static str; 2];

pub const PLAIN: Shades = ["#f4f3f0", "#c4c4c1"];
pub const CONTESTED: Shades = ["#fdedc9", "#d8bd89"];
/// By colour, for a net control of 1, 2, 3, and 4 or more.
pub const TINTS: [[Shades; 4]; Color::NUM] = [
    [
        ["#ddebfb", "#aec0d4"],
        ["#d0e5fd", "#a0bad7"],
        ["#c3dfff", "#91b3da"],
        ["#b5d9ff", "#82addd"],
    ],
    [
        ["#fae4dc", "#d2b7ad"],
        ["#fbdbce", "#d4ad9e"],
        ["#fcd1c0", "#d6a28e"],
        ["#fdc7b2", "#d7977f"],
    ],
];
pub const AMBER: &str = "#d98a00";
pub const LOST: &str = "#3a2a12";
pub const SAFE: &str = "#0b7d6b";
pub const PIN: &str = "#6b3fa0";
pub const INK: &str = "#16191e";
pub const PAPER: &str = "#ffffff";
/// Reads on both a white and a black page.
pub const COORDINATE: &str = "#767e89";

/// For bars.
pub const fn force(color: Color) -> &'static str {
    ["#1f6fd0", "#d0433a"][color as usize]
}

/// For text and arrows, which must read on top of a tint.
pub const fn force_ink(color: Color) -> &'static str {
    ["#0f4c9c", "#9c221d"][color as usize]
}
