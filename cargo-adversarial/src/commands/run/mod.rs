//! `cargo adversarial run`.

mod selection;
mod serve;
mod session;
mod target;
mod text;
mod verdicts;

use std::path::PathBuf;

use adversarial_core::assessment::Filter;
use adversarial_core::case::Severity;
use adversarial_core::diagnostic::{Diagnostic, Level};
use adversarial_core::pipeline::Analysis;
use adversarial_core::scan::Options;
use adversarial_plan::unused_settings;
use adversarial_verify::Partition;
use anyhow::{Result, bail};

use self::selection::Selection;
use self::target::Target;
use crate::context::{Context, Exit};
use crate::formats::Output;

/// Start the service, and try its cases on it
///
/// It builds and starts the binary that `[service]` in adversarial.toml describes, or else the
/// package's fixture. It learns how to sign up and make objects, runs every case that it can, and
/// writes the plan and the record, which are for you to commit.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cargo adversarial run                        Everything that can be run
  cargo adversarial run delete_note            One operation, kind, id or file
  cargo adversarial run --since origin/main    The operations that this branch changed
  cargo adversarial run --check                For CI: write nothing, and hold the record to it

Exit codes: 0 nothing new was found, 1 something was, 2 the run could not be completed.")]
pub struct Args {
    /// An operation, a kind, an id, a shared `Type::field` or a file
    filter: Option<Filter>,
    /// Only cases of this severity or above
    #[arg(long, value_name = "SEVERITY", value_parser = super::severity())]
    severity: Option<Severity>,
    /// Only the operations whose interface or file has changed since this branch left REV
    #[arg(long, value_name = "REV")]
    since: Option<String>,
    /// Only share N of M of the operations
    #[arg(long, value_name = "N/M")]
    partition: Option<Partition>,
    /// Run nothing, and take the evidence of partitions for one run
    #[arg(long, value_name = "EVIDENCE", num_args = 1.., conflicts_with_all = ["partition", "relearn"])]
    merge: Vec<PathBuf>,
    /// Write nothing, and fail if the record claims more than the run shows
    #[arg(long)]
    check: bool,
    /// Forget what earlier runs have learned
    #[arg(long)]
    relearn: bool,
    /// Hold the service for a test that `replay --test` printed
    #[arg(long, hide = true)]
    serve: bool,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let (workspace, config) = context.load()?;
    // Not narrowed: a package's plan also covers the members that it depends on.
    let mut analysis = Analysis::of(
        workspace,
        config,
        Options {
            list_literals: true,
            ..Options::default()
        },
    );
    let Analysis {
        workspace,
        config,
        assessment,
        ..
    } = &analysis;
    let mut faults = unused_settings(
        workspace,
        config,
        assessment.operations(),
        assessment.cases(),
    );
    faults.extend(
        assessment
            .diagnostics
            .iter()
            .filter(|fault| fault.level == Level::Fatal)
            .cloned(),
    );
    if context.diagnose(&faults) == Exit::Incomplete {
        bail!(
            Diagnostic::fatal("run", "nothing was run")
                .help("fix the errors above, and run this again")
        );
    }
    let selection = Selection::new(&args, &analysis)?;
    let run = match args.merge.is_empty() {
        true => {
            let target = Target::build(&analysis, context)?;
            if args.serve {
                return serve::serve(&target, &analysis);
            }
            session::run(&target, &analysis, &selection, args.relearn, context)?
        }
        false => session::merge(&args.merge, &analysis)?,
    };
    let exit = verdicts::conclude(&run, &selection, &mut analysis, args.check, context)?;
    text::emit(&args.output, &analysis, &run, context)?;
    Ok(exit)
}
