//! Arguments that several commands share.

use anyhow::Context;

use crate::chess::Position;

/// An optional position. Its fields may come as one argument or as several.
#[derive(clap::Args)]
pub struct FenArgument {
    /// The position [default: the start position]
    #[arg(value_name = "FEN")]
    fields: Vec<String>,
}

impl FenArgument {
    pub fn position(&self) -> anyhow::Result<Position> {
        let fen = self.fields.join(" ");
        if self.fields.is_empty() || fen == "startpos" {
            return Ok(Position::default());
        }
        fen.parse().with_context(|| format!("bad FEN {fen:?}"))
    }
}
