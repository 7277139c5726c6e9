//! Fuzz targets. Each reads any bytes as one of our formats, and panics if what it accepts breaks a
//! rule: it must read back the same, or satisfy code that shares nothing with the parser.

mod certificate;
mod fen;
mod net;
mod records;
mod uci;

pub type Target = fn(&[u8]);

/// By name. The seeds of each are in the folder of that name in `tests/samples/fuzz`.
pub const TARGETS: [(&str, Target); 7] = [
    ("uci", uci::conversation),
    ("fen", fen::position),
    ("epd", records::suite),
    ("csv", records::puzzles),
    ("pgn", records::games),
    ("certificate", certificate::claim),
    ("net", net::file),
];
