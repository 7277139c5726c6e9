//! `tension field`.

use std::io::Write;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::arguments::FenArgument;
use crate::field::{FieldReport, Rays};
use crate::view::terminal;

/// Show how many pieces of each colour bear on each square
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tension field --rays battery")]
pub struct Field {
    #[command(flatten)]
    fen: FenArgument,
    /// Whether a ray ends at the first piece, or runs on through a friendly battery
    #[arg(long, default_value_t, value_parser = ray_rule())]
    rays: Rays,
    /// Print JSON with the pieces that bear on every square
    #[arg(long)]
    json: bool,
}

fn ray_rule() -> impl TypedValueParser<Value = Rays> {
    PossibleValuesParser::new(["geometric", "battery"])
        .map(|name| if name == "battery" { Rays::Battery } else { Rays::Geometric })
}

impl Field {
    pub fn run(self, out: &mut dyn Write) -> anyhow::Result<()> {
        let report = FieldReport::new(&self.fen.position()?, self.rays);
        if self.json {
            writeln!(out, "{}", serde_json::to_string(&report)?)?;
        } else {
            write!(out, "{}", terminal::board(&report))?;
        }
        Ok(())
    }
}
