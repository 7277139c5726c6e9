//! `tension verify`.

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Context;
use serde_json::json;

use crate::verify::{Proved, Refusal, Verified, verify};

/// Check a certificate or a field report, with code that shares nothing with the engine
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tension prove startpos --depth 4 --certificate start.proof
  tension verify start.proof
  tension field --json | tension verify -")]
pub struct Verify {
    /// A file from `prove --certificate` or `field --json`; `-` is stdin
    file: PathBuf,
    /// Print what was verified as JSON
    #[arg(long)]
    json: bool,
}

impl Verify {
    pub fn run(self, out: &mut dyn Write) -> anyhow::Result<()> {
        let verified = if self.file.as_os_str() == "-" {
            verify(io::stdin().lock()).context("stdin")
        } else {
            let file = File::open(&self.file).map_err(Refusal::from);
            file.and_then(verify).with_context(|| self.file.display().to_string())
        };
        match verified? {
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
