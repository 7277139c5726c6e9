//! `tension serve`.

#[derive(clap::Args)]
pub struct Serve {}

impl Serve {
    pub fn run(self, _out: &mut dyn std::io::Write) -> anyhow::Result<()> {
        anyhow::bail!("this command is not built yet")
    }
}
