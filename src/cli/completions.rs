//! `tension completions`.

use std::io::Write;

use clap_complete::Shell;

/// Print a script that completes these commands in a shell
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  tension completions fish > ~/.config/fish/completions/tension.fish"
)]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn run(self, mut program: clap::Command, out: &mut dyn Write) -> anyhow::Result<()> {
        // The generator would panic at a closed pipe.
        let mut script = Vec::new();
        let name = program.get_name().to_owned();
        clap_complete::generate(self.shell, &mut program, name, &mut script);
        Ok(out.write_all(&script)?)
    }
}
