//! `tension order`.

use std::io::Write;

use serde_json::json;

use super::arguments::FenArgument;
use crate::ordering::{Ordering, RankedMove, explain};
use crate::view::order_table::OrderTable;

/// Rank the legal moves, and show why each stands where it does
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    tension order \"r1bqkb1r/pppp1ppp/2n2n2/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR w KQkq - 4 4\"")]
pub struct Order {
    #[command(flatten)]
    fen: FenArgument,
    /// The move ordering
    #[arg(long, value_name = "NAME", default_value_t = Ordering::C5)]
    ordering: Ordering,
    /// Print JSON, with each move's C5 key
    #[arg(long)]
    json: bool,
}

impl Order {
    pub fn run(self, out: &mut dyn Write) -> anyhow::Result<()> {
        let (position, ordering) = (&self.fen.position()?, self.ordering);
        if !self.json {
            return Ok(write!(out, "{}", OrderTable { position, ordering })?);
        }
        let entry = |RankedMove { mv, key, reason, probability }| {
            let mut entry = json!({ "move": position.uci(mv), "key": key.coordinates() });
            if ordering != Ordering::C5 {
                entry["reason"] = reason.into();
            }
            if let Some(probability) = probability {
                entry["probability"] = probability.into();
            }
            entry
        };
        let moves: Vec<_> = explain(position, ordering).into_iter().map(entry).collect();
        let report = json!({ "fen": position.to_string(), "ordering": ordering, "moves": moves });
        Ok(writeln!(out, "{report}")?)
    }
}
