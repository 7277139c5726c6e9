//! `tension match`.

#[derive(clap::Args)]
pub struct Match {}

impl Match {
    pub fn run(self, _out: &mut dyn std::io::Write) -> anyhow::Result<()> {
        anyhow::bail!("this command is not built yet")
    }
}
