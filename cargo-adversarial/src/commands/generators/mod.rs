//! `cargo adversarial generators`: a project's own testing knowledge, as files.

mod check;
mod list;
mod new;
mod render;
mod suggest;

use anyhow::Result;

use crate::context::{Context, Exit};

/// List, write, check and try the generators that cases come from
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cargo adversarial generators new currency-mismatch    Write a draft in adversarial/generators
  cargo adversarial generators check                    Validate each, and try its examples
  cargo adversarial generators suggest refund           Which generators fit this operation
  cargo adversarial generators render GEN-IDOR-001 --set concept=Order --set action=DELETE")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    List(list::Args),
    New(new::Args),
    Check(check::Args),
    Suggest(suggest::Args),
    Render(render::Args),
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    match args.command {
        Command::List(args) => list::run(args, context),
        Command::New(args) => new::run(args, context),
        Command::Check(args) => check::run(args, context),
        Command::Suggest(args) => suggest::run(args, context),
        Command::Render(args) => render::run(args, context),
    }
}
