//! Where things go on the picture.

use std::fmt;
use std::ops::{Add, Mul, Sub};

use crate::chess::Square;

/// The side of a square.
pub const SQUARE: f32 = 80.0;
/// The side of the board, whose top left corner is the origin.
pub const BOARD: f32 = 8.0 * SQUARE;

/// A place or a displacement. It displays as `x y`, as paths and transforms take it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

impl Point {
    /// The top left corner of `square`.
    pub fn corner(square: Square, flip: bool) -> Self {
        let seen = if flip { square.flip_file() } else { square.flip_rank() };
        Self { x: seen.file() as u8 as f32, y: seen.rank() as u8 as f32 } * SQUARE
    }

    pub fn centre(square: Square, flip: bool) -> Self {
        Self::corner(square, flip) + Self { x: SQUARE, y: SQUARE } * 0.5
    }

    pub fn length(self) -> f32 {
        self.x.hypot(self.y)
    }

    pub fn unit(self) -> Self {
        self * self.length().recip()
    }

    /// A quarter turn clockwise on the screen.
    pub fn rightward(self) -> Self {
        Self { x: -self.y, y: self.x }
    }

    /// The angle in degrees at which text runs along this direction without being upside down.
    pub fn text_angle(self) -> f32 {
        (self.y / self.x).atan().to_degrees().round()
    }
}

/// Tenths are finer than a screen shows, and keep the file short.
pub fn rounded(length: f32) -> f32 {
    (length * 10.0).round() / 10.0
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", rounded(self.x), rounded(self.y))
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl Mul<f32> for Point {
    type Output = Self;
    fn mul(self, factor: f32) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }
}
