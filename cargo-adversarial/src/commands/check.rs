//! `cargo adversarial check`.

use adversarial_core::assessment::{Change, Gate};
use adversarial_core::case::Severity;
use anyhow::Result;

use crate::context::{Context, Exit};
use crate::formats::Output;
use crate::history::Past;

/// Fail if a case that matters has no test
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cargo adversarial check                        Gate on all that the baseline does not accept
  cargo adversarial check --since origin/main    Gate on what this branch did
  cargo adversarial check --format github        Annotate a pull request

Exit codes: 0 the gate holds, 1 it does not, 2 the check could not be completed.")]
pub struct Args {
    /// The least severity that needs a test [default: `gate.deny`, or high]
    #[arg(long, value_name = "SEVERITY", value_parser = super::severity())]
    deny: Option<Severity>,
    /// Gate only on what changed since this branch left REV
    #[arg(long, value_name = "REV")]
    since: Option<String>,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let analysis = &mut *context.analyze_once()?;
    let deny = args.deny.unwrap_or(analysis.config.gate.deny);
    match &args.since {
        None => analysis.assessment.apply(Gate::denying(deny)),
        Some(revision) => {
            let past = Past::at(revision, analysis)?;
            let (mut before, warnings) = past.assess()?;
            context.narrow(&mut before);
            let function_remains = &|operation: &_| past.function_remains(operation);
            let (config, today) = (&analysis.config, analysis.today);
            analysis.assessment.apply_since(
                deny,
                Change {
                    before,
                    config,
                    today,
                    function_remains,
                },
            );
            analysis.assessment.diagnostics.extend(warnings);
        }
    }
    args.output.emit(analysis, context)
}
