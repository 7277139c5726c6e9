//! `tension solve`.

#[derive(clap::Args)]
pub struct Solve {}

impl Solve {
    pub fn run(self, _out: &mut dyn std::io::Write) -> anyhow::Result<()> {
        anyhow::bail!("this command is not built yet")
    }
}
