//! `tension verify`.

#[derive(clap::Args)]
pub struct Verify {}

impl Verify {
    pub fn run(self, _out: &mut dyn std::io::Write) -> anyhow::Result<()> {
        anyhow::bail!("this command is not built yet")
    }
}
