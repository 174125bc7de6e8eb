//! The commands, and the arguments that choose one.

mod adopt;
mod baseline;
mod check;
mod completions;
mod explain;
mod generators;
mod init;
mod lsp;
mod openapi;
mod plan;
mod replay;
mod report;
mod run;
mod schema;
mod stub;
mod verify;

use adversarial_core::case::Severity;
use anyhow::{Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Parser, Subcommand};

pub use self::verify::suite::runner;
use crate::context::{Context, Exit};
use crate::formats::Output;

/// Finds the edge, misuse and abuse cases of a Rust service that no test covers
#[derive(Parser)]
#[command(name = "cargo-adversarial", bin_name = "cargo adversarial", version)]
#[command(after_help = "\
Examples:
  cargo adversarial                            The worst gaps, with no set-up
  cargo adversarial run                        Start the service, and find its faults
  cargo adversarial explain list_contacts      What is known about an operation, and its cases
  cargo adversarial stub list_contacts         Scaffold its missing tests
  cargo adversarial init                       Accept today's gaps, and gate new ones
  cargo adversarial check                      The gate, for CI

Exit codes: 0 done, and any gate holds; 1 the gate does not hold; 2 the job could not be completed.")]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    context: Context,
}

#[derive(Subcommand)]
enum Command {
    Report(report::Args),
    Run(run::Args),
    Check(check::Args),
    Explain(explain::Args),
    Stub(stub::Args),
    Init(init::Args),
    Baseline(baseline::Args),
    Verify(verify::Args),
    Adopt(adopt::Args),
    Plan(plan::Args),
    Replay(replay::Args),
    Openapi(openapi::Args),
    Generators(generators::Args),
    Lsp(lsp::Args),
    Schema(schema::Args),
    Completions(completions::Args),
}

impl Cli {
    /// Runs the chosen command.
    pub fn run(self) -> Result<Exit> {
        let Self {
            command,
            output,
            context,
        } = self;
        let context = &context;
        context.configure_output();
        let Some(command) = command else {
            return report::run(
                report::Args {
                    filter: None,
                    output,
                },
                context,
            );
        };
        if output != Output::default() {
            bail!("`--all`, `--format` and `--output` go after the command's name");
        }
        match command {
            Command::Report(args) => report::run(args, context),
            Command::Run(args) => run::run(args, context),
            Command::Check(args) => check::run(args, context),
            Command::Explain(args) => explain::run(args, context),
            Command::Stub(args) => stub::run(args, context),
            Command::Init(args) => init::run(args, context),
            Command::Baseline(args) => baseline::run(args, context),
            Command::Verify(args) => verify::run(args, context),
            Command::Adopt(args) => adopt::run(args, context),
            Command::Plan(args) => plan::run(args, context),
            Command::Replay(args) => replay::run(args, context),
            Command::Openapi(args) => openapi::run(args, context),
            Command::Generators(args) => generators::run(args, context),
            Command::Lsp(args) => lsp::run(args, context),
            Command::Schema(args) => schema::run(args),
            Command::Completions(args) => completions::run(args),
        }
    }
}

/// Reads a severity, and lists them in the help.
fn severity() -> impl TypedValueParser<Value = Severity> {
    PossibleValuesParser::new(Severity::ALL.iter().rev().map(|it| it.name()))
        .try_map(|it| it.parse::<Severity>())
}
