//! The commands, and the arguments that choose one.

mod adopt;
mod generators;
mod plan;
mod replay;
mod stub;
mod verify;

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::context::{Context, Exit};

/// Finds the edge, misuse and abuse cases of a Rust service that no test covers
#[derive(Parser)]
#[command(name = "cargo-adversarial", bin_name = "cargo adversarial", version)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    context: Context,
}

#[derive(Subcommand)]
enum Command {
    Stub(stub::Args),
    Verify(verify::Args),
    Adopt(adopt::Args),
    Plan(plan::Args),
    Replay(replay::Args),
    Generators(generators::Args),
}

impl Cli {
    /// Runs the chosen command.
    pub fn run(self) -> Result<Exit> {
        let context = &self.context;
        context.choose_color();
        match self.command {
            Command::Stub(args) => stub::run(args, context),
            Command::Verify(args) => verify::run(args, context),
            Command::Adopt(args) => adopt::run(args, context),
            Command::Plan(args) => plan::run(args, context),
            Command::Replay(args) => replay::run(args, context),
            Command::Generators(args) => generators::run(args, context),
        }
    }
}
