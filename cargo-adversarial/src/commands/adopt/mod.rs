//! `cargo adversarial adopt`.

use crate::context::{Context, Exit};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args, _context: &Context) -> anyhow::Result<Exit> {
    anyhow::bail!("not built yet")
}
