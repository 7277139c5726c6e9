//! `tension verify`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Context;
use serde_json::json;

use crate::files::open_or_stdin;
use crate::verify::{Proved, Refusal, Verified, verify};

/// Check a certificate or a field report, with code that shares nothing with the engine
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tension prove startpos --depth 4 --certificate start.proof
  tension verify start.proof
  tension field --json | tension verify -")]
pub struct Verify {
    /// A file from `prove --certificate`, `mate --certificate` or `field --json`; `-` is stdin
    file: PathBuf,
    /// Print what was verified as JSON
    #[arg(long)]
    json: bool,
}

impl Verify {
    pub fn run(self, out: &mut dyn Write) -> anyhow::Result<()> {
        let (name, contents) = open_or_stdin(&self.file);
        match contents.map_err(Refusal::from).and_then(verify).context(name)? {
            Verified::Certificate(proved) if self.json => writeln!(out, "{}", json!(proved))?,
            Verified::Certificate(proved) => print_certificate(&proved, out)?,
            Verified::FieldReports(reports) => {
                for report in reports {
                    if self.json {
                        writeln!(out, "{}", json!(report))?;
                    } else {
                        writeln!(out, "verified: the {} field of {}", report.rays, report.fen)?;
                    }
                }
            }
        }
        Ok(())
    }
}

fn print_certificate(proved: &Proved, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "verified: the certificate proves its claim")?;
    writeln!(out, "position  {}", proved.fen)?;
    writeln!(out, "goal      {}", proved.goal)?;
    writeln!(out, "claim     {}", proved.claim)?;
    writeln!(out, "move      {}", proved.best.as_deref().unwrap_or("none"))?;
    writeln!(out, "nodes     {}", proved.nodes)?;
    writeln!(out, "cutoffs   {}", proved.cutoffs)
}
