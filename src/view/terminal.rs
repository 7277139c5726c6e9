//! The field as a board for the terminal. Colour only repeats what the text says.

use anstyle::{Ansi256Color, Style};

use crate::chess::{Color, File, Piece, Rank, Square, color_name, piece_name};
use crate::field::{FieldReport, SquareReport, State};

const CELL_WIDTH: usize = 8;
/// A piece's letter, its "!", and the margin before them.
const PIECE_WIDTH: usize = 3;

// Backgrounds from the 256-colour cube, which no terminal theme redefines. They are all pale, so
// that one dark ink reads on every one.
const WHITE_TINTS: [u8; 3] = [153, 117, 75];
const BLACK_TINTS: [u8; 3] = [224, 217, 210];
const CONTESTED: u8 = 221;
const NEUTRAL: u8 = 254;
const INK: u8 = 16;
const ALARM: u8 = 124;

/// The board from White's side, then a legend and the totals. Every line ends in a newline.
pub fn board(report: &FieldReport) -> String {
    let rule = format!("  {}+", format!("+{}", "-".repeat(CELL_WIDTH)).repeat(File::NUM));
    let mut lines = vec![rule.clone()];
    for rank in Rank::ALL.into_iter().rev() {
        let cells = File::ALL.map(|file| cell(report.square(Square::new(file, rank))));
        lines.extend([format!("{rank} |{}|", cells.join("|")), rule.clone()]);
    }
    let files = File::ALL.map(|file| format!("{:^CELL_WIDTH$}", char::from(file)));
    lines.push(format!("   {}", files.join(" ").trim_end()));
    lines.extend([String::new(), legend(), String::new()]);
    lines.extend(totals(report));
    lines.join("\n") + "\n"
}

fn on(background: u8) -> Style {
    Ansi256Color(INK).on(Ansi256Color(background))
}

fn alarm() -> Style {
    Ansi256Color(NEUTRAL).on(Ansi256Color(ALARM)).bold()
}

fn cell(square: &SquareReport) -> String {
    let counts = format!("{}:{}", square.count(Color::White), square.count(Color::Black));
    let tint = |tints: [u8; 3]| tints[(square.load() as usize).min(tints.len()) - 1];
    let (counts, plain) = match square.state() {
        State::Neutral => (String::new(), on(NEUTRAL)),
        State::White => (counts, on(tint(WHITE_TINTS))),
        State::Black => (counts, on(tint(BLACK_TINTS))),
        State::Contested => (format!("[{counts}]"), on(CONTESTED)),
    };
    let letter = square.occupant.map_or(' ', |(piece, color)| letter(piece, color));
    let (mark, bold) = if square.is_hanging() { ('!', alarm()) } else { (' ', plain.bold()) };
    // A count of ten or more takes the margin's place.
    let room = CELL_WIDTH - PIECE_WIDTH;
    let margin = if counts.len() > room { "" } else { " " };
    format!("{bold}{margin}{letter}{mark}{bold:#}{plain}{counts:^room$}{plain:#}")
}

fn letter(piece: Piece, color: Color) -> char {
    match color {
        Color::White => char::from(piece).to_ascii_uppercase(),
        Color::Black => char::from(piece),
    }
}

fn legend() -> String {
    let entries = [
        (on(WHITE_TINTS[0]), " 2:0 ", "White's"),
        (on(BLACK_TINTS[0]), " 0:2 ", "Black's"),
        (on(CONTESTED), "[2:1]", "contested, White:Black"),
        (alarm(), " p!", "hanging"),
    ];
    let entries = entries.map(|(style, sample, name)| format!("{style}{sample}{style:#} {name}"));
    format!("  {}", entries.join("   "))
}

fn totals(report: &FieldReport) -> [String; 7] {
    let position = &report.position;
    let [white, black, contested, neutral] =
        [State::White, State::Black, State::Contested, State::Neutral].map(|s| report.count(s));
    let [white_moves, black_moves] = Color::ALL.map(|color| report.mobility(color));
    let turn = color_name(position.turn());
    [
        format!("Position       {position}"),
        format!("Rays           {}", report.rays),
        format!(
            "Squares        {white} White's, {black} Black's, {contested} contested, \
             {neutral} neutral"
        ),
        format!("Total tension  {}", report.total_tension()),
        format!("Hanging        {}", hanging(report)),
        format!("Mobility       White {white_moves}, Black {black_moves}"),
        format!("Legal moves    {} for {turn}", position.count_moves()),
    ]
}

fn hanging(report: &FieldReport) -> String {
    let name = |(square, report): (Square, &SquareReport)| {
        let (piece, color) = report.occupant.filter(|_| report.is_hanging())?;
        Some(format!("{} {} {square}", color_name(color), piece_name(piece)))
    };
    let names: Vec<_> = report.squares().filter_map(name).collect();
    if names.is_empty() { "none".into() } else { names.join(", ") }
}
