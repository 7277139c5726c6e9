//! The chessmen, drawn on a grid of 100 by 100.

use maud::{Markup, html};

use crate::chess::{Color, Piece, color_name, piece_name};

/// The side of the grid.
pub const GRID: f32 = 100.0;

const OUTLINE: &str = "#16191e";
const PLINTH: &str = "M26 88h48v-4a7 7 0 0 0-7-7H33a7 7 0 0 0-7 7z";

struct Drawing {
    /// Filled and outlined shapes, from back to front.
    parts: &'static [&'static str],
    /// Lines drawn on either colour.
    details: &'static str,
    /// Where parts meet. A black piece hides its outlines, so these are drawn again in light.
    seams: &'static str,
}

const PAWN: Drawing = Drawing {
    parts: &[
        "M43.5 50c0 12-3 20-9 27h31c-6-7-9-15-9-27z",
        "M44 43.4a12 12 0 1 1 12 0z",
        "M39.5 43.5h21a3.5 3.5 0 0 1 0 7h-21a3.5 3.5 0 0 1 0-7z",
        "M29 88h42v-4a7 7 0 0 0-7-7H36a7 7 0 0 0-7 7z",
    ],
    details: "",
    seams: "M39 77h22M46 50.5h8",
};

const KNIGHT: Drawing = Drawing {
    parts: &[
        "M45 20l4.5-10.5 7 11.5z",
        "M32 77c-1-10 5-16 11-22 3-3 5-6 5.5-9.5-3 3-7 4.5-11 5-3 .5-5 3.5-7 6\
         -2 2.4-5 2.4-7 1l-4.5-3.2c-2.5-2-2.8-5-1.2-7.5 3-4.8 7-10 9.2-15.3 \
         1.8-4.5 5.5-8.5 10-10.5l.5-11 9 8.5c18 .5 30 15 29.5 34\
         -.2 9-4 16-6 24.5z",
        PLINTH,
    ],
    details: "M34.5 33.5l3-1.8M22.5 48.5l.6-.8M53 26c10.5 4 16 14 15.7 26\
              -.2 7-2.4 12-4.2 18M48.5 45.5c1.5-2 2.3-4.2 2.3-7",
    seams: "M36 77h29",
};

const BISHOP: Drawing = Drawing {
    parts: &[
        "M42.5 63c-.5 6-3.5 10-8.5 14h32c-5-4-8-8-8.5-14z",
        "M50 19c-9 7-17.5 15-17.5 25 0 6 3 10.5 7 13.5h21c4-3 7-7.5 7-13.5 \
         0-10-8.5-18-17.5-25z",
        "M50 9.5a4.8 4.8 0 1 0 .01 0z",
        "M37.5 57.5h25a3.5 3.5 0 0 1 0 7h-25a3.5 3.5 0 0 1 0-7z",
        PLINTH,
    ],
    details: "M58.5 30.5l-9 13",
    seams: "M39 77h22M42 57.5h16",
};

const ROOK: Drawing = Drawing {
    parts: &[
        "M36.5 40l-2.5 29h32l-2.5-29z",
        "M28 17h10v7.5h7V17h10v7.5h7V17h10v16l-8 7.5H36L28 33z",
        "M34 69h32l4 8H30z",
        PLINTH,
    ],
    details: "",
    seams: "M34 77h32M38 69h24M40 40.5h20",
};

const QUEEN: Drawing = Drawing {
    parts: &[
        "M31.5 68L16.5 32l17 18-1.5-28 12.5 25L50 17l5.5 30L68 22l-1.5 28 17-18-15 36z",
        "M15.5 25a4.2 4.2 0 1 0 .01 0zM31.5 14.5a4.2 4.2 0 1 0 .01 0z\
         M50 9.5a4.2 4.2 0 1 0 .01 0zM68.5 14.5a4.2 4.2 0 1 0 .01 0z\
         M84.5 25a4.2 4.2 0 1 0 .01 0z",
        "M31.5 68q18.5-6 37 0l-1.5 9H33z",
        PLINTH,
    ],
    details: "",
    seams: "M36 77h28M35.5 67q14.5-3.8 29 0",
};

const KING: Drawing = Drawing {
    parts: &[
        "M47 7h6v6h6v6h-6v11h-6V19h-6v-6h6z",
        "M50 27c-5.5 0-9 4-9 9 0 6 5 12 9 18 4-6 9-12 9-18 0-5-3.5-9-9-9z",
        "M32 68c-3-8-14-12-14-22.5 0-7 5.5-11.5 12.5-11.5 10 0 17 9 19.5 18 \
         2.5-9 9.5-18 19.5-18 7 0 12.5 4.5 12.5 11.5C82 56 71 60 68 68z",
        "M32 68q18-6 36 0l-1 9H33z",
        PLINTH,
    ],
    details: "M50 52v12.5",
    seams: "M36 77h28M35.5 67q14.5-3.8 29 0M50 52c-1.5-5.5-4.5-10.5-8.5-13.8\
            M50 52c1.5-5.5 4.5-10.5 8.5-13.8",
};

/// The id under which [`definitions`] holds a piece, such as `white-knight`.
pub fn id(piece: Piece, color: Color) -> String {
    format!("{}-{}", color_name(color).to_lowercase(), piece_name(piece))
}

/// All twelve pieces, for `<use>`.
pub fn definitions() -> Markup {
    let drawings = [PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING];
    html! {
        defs {
            @for color in Color::ALL {
                @for (piece, drawing) in Piece::ALL.into_iter().zip(&drawings) {
                    (drawing.paint(piece, color))
                }
            }
        }
    }
}

impl Drawing {
    fn paint(&self, piece: Piece, color: Color) -> Markup {
        let (fill, line, seams) = match color {
            Color::White => ("#fffefb", OUTLINE, ""),
            Color::Black => ("#2d323b", "#c9ced6", self.seams),
        };
        let lines = format!("{}{seams}", self.details);
        html! {
            g id=(id(piece, color)) fill=(fill) stroke=(OUTLINE) stroke-width="2.8"
                stroke-linejoin="round" stroke-linecap="round" {
                @for part in self.parts { path d=(part) {} }
                @if !lines.is_empty() {
                    path d=(lines) fill="none" stroke=(line) stroke-width="2.4" {}
                }
            }
        }
    }
}
