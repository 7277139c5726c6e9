//! `tension prove`.

#[derive(clap::Args)]
pub struct Prove {}

impl Prove {
    pub fn run(self, _out: &mut dyn std::io::Write) -> anyhow::Result<()> {
        anyhow::bail!("this command is not built yet")
    }
}
