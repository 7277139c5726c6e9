//! Numeric annotation glyphs (NAGs), and the signs that people write for them.

/// The first sign of each number is the one to show.
#[rustfmt::skip]
const SIGNS: [(u8, &str); 40] = [
    (1, "!"), (2, "?"), (3, "!!"), (3, "‼"), (4, "??"), (4, "⁇"), (5, "!?"), (5, "⁉"), (6, "?!"),
    (6, "⁈"), (7, "□"), (10, "="), (13, "∞"), (13, "~"), (14, "⩲"), (14, "+="), (14, "+/="),
    (15, "⩱"), (15, "=+"), (15, "=/+"), (16, "±"), (16, "+/-"), (17, "∓"), (17, "-/+"), (18, "+-"),
    (19, "-+"), (22, "⨀"), (22, "⊙"), (26, "○"), (32, "⟳"), (36, "↑"), (40, "→"), (44, "=/∞"),
    (44, "⯹"), (132, "⇆"), (132, "⇄"), (138, "⊕"), (140, "∆"), (142, "⌓"),
    (146, "N"),
];

pub fn sign(glyph: u8) -> Option<&'static str> {
    SIGNS.iter().find(|&&(known, _)| known == glyph).map(|&(_, sign)| sign)
}

/// Whether a glyph judges the move, as `!` and `?` do, and not the position.
pub fn judges_move(glyph: u8) -> bool {
    (1..=6).contains(&glyph)
}

/// The glyphs in `$14`, `N`, or a run of signs such as `!?±`.
pub fn read(word: &str) -> Vec<u8> {
    if let Some(number) = word.strip_prefix('$') {
        return number.parse::<u8>().into_iter().collect();
    }
    let signs = word.replace(['–', '−'], "-");
    let (mut rest, mut glyphs) = (signs.as_str(), Vec::new());
    while let Some(first) = rest.chars().next() {
        let fits = SIGNS.iter().filter(|(_, sign)| rest.starts_with(sign));
        let longest = fits.max_by_key(|(_, sign)| sign.len());
        glyphs.extend(longest.map(|&(glyph, _)| glyph));
        rest = &rest[longest.map_or(first.len_utf8(), |(_, sign)| sign.len())..];
    }
    glyphs
}
