//! `tension field`.

#[derive(clap::Args)]
pub struct Field {}

impl Field {
    pub fn run(self, _out: &mut dyn std::io::Write) -> anyhow::Result<()> {
        anyhow::bail!("this command is not built yet")
    }
}
