//! `tension experiment`.

#[derive(clap::Args)]
pub struct Experiment {}

impl Experiment {
    pub fn run(self, _out: &mut dyn std::io::Write) -> anyhow::Result<()> {
        anyhow::bail!("this command is not built yet")
    }
}
