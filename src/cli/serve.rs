//! `tension serve`.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};

use crate::view::server::{MAX_ANALYSIS_SECONDS, MAX_UPLOAD_MIB, ServedFile, Server};

/// Open the board viewer, for a browser on this computer
#[derive(clap::Args)]
#[command(after_help = format!(
    "Files may be up to {MAX_UPLOAD_MIB} MiB, and the engine analyses a position for up to \
     {MAX_ANALYSIS_SECONDS} seconds.\n\nExample:\n  tension serve --port 8080 games.pgn"
))]
pub struct Serve {
    /// A file to open: PGN, FENs, EPD or Lichess puzzle CSV
    file: Option<PathBuf>,
    /// The port on 127.0.0.1; 0 takes any free one. Bookmarks include it
    #[arg(long, value_name = "P", default_value_t = 8064)]
    port: u16,
}

impl Serve {
    pub fn run(self, out: &mut dyn Write) -> anyhow::Result<()> {
        let read = |path: &Path| {
            ServedFile::read(path).with_context(|| format!("cannot open {}", path.display()))
        };
        let file = self.file.as_deref().map(read).transpose()?;
        let port = self.port;
        let server = Server::bind(port).map_err(|cause| match cause.kind() {
            ErrorKind::AddrInUse => anyhow!(
                "port {port} is already in use; choose another with --port, or any with --port 0"
            ),
            _ => anyhow!("cannot listen on port {port}: {cause}"),
        })?;
        writeln!(out, "{}", server.url())?;
        out.flush()?;
        // The hint is only a courtesy, so a closed stderr is no failure.
        let _ = writeln!(std::io::stderr(), "Open this address in a browser. Ctrl+C stops it.");
        server.run(file).context("the viewer has stopped")
    }
}
