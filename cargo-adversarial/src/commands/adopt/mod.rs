//! `cargo adversarial adopt`: credits the tests that a project already has.

mod choice;
mod har;
mod listing;
mod markers;
mod proposals;
mod row;

use std::path::PathBuf;

use adversarial_core::diagnostic::{Diagnostic, Level};
use adversarial_core::pipeline::Analysis;
use adversarial_core::scan::Options;
use adversarial_traffic::survey::Base;
use anyhow::Result;

use self::choice::TestChoice;
use super::verify::suite::SuiteArgs;
use crate::context::{Context, Exit};
use crate::terminal;

/// Find the cases that unmarked tests already exercise
///
/// Builds and runs your tests, reads the requests that `adversarial_record::Record` saw, and
/// prints a diff that marks each test with the cases that it sets out to test. Traffic does not
/// show what a test asserts, so read each marker before you keep it.
///
/// With `--har` it builds nothing. It shows which cases another tool's traffic exercised, and
/// exits with 1 if any request got a server error.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cargo adversarial adopt                       show the markers, and change nothing
  cargo adversarial adopt --write               add them
  cargo adversarial adopt --test api --skip s3  run only some of the tests
  cargo adversarial adopt --all                 also what was sent but not proposed, and why
  cargo adversarial adopt --har traffic.har     what Schemathesis, ZAP or Playwright exercised")]
pub struct Args {
    /// Add the markers, and the dependency that they need
    #[arg(long)]
    write: bool,
    /// Also list what is not proposed, or with --har every case
    #[arg(long)]
    all: bool,
    /// Read this HAR file, and run no tests
    #[arg(long, value_name = "FILE", conflicts_with_all = ["write", "SuiteArgs", "TestChoice"])]
    har: Option<PathBuf>,
    /// What stands before the service's paths in the HAR file [default: what fits most routes]
    #[arg(long, value_name = "URL", requires = "har")]
    base: Vec<Base>,
    /// The form of the output
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    choice: TestChoice,
    #[command(flatten)]
    suite: SuiteArgs,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    /// For people
    #[default]
    Text,
    /// For programs, with all that `--all` shows
    Json,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let _lock = args.write.then(|| context.lock()).transpose()?;
    let (workspace, mut config) = context.load()?;
    args.suite.configure(&mut config);
    let mut analysis = Analysis::of(
        workspace,
        config,
        Options {
            list_tests: args.har.is_none(),
            ..Options::default()
        },
    );
    let assessment = &mut analysis.assessment;
    assessment.narrow(|operation| context.selects(&operation.package));
    // A file that could not be read may hold the route that a request really went to.
    let faults = assessment
        .diagnostics
        .iter()
        .filter(|fault| fault.level == Level::Fatal);
    let mut faults = Vec::from_iter(faults.cloned());
    if faults.is_empty()
        && assessment
            .selected()
            .all(|(_, operation)| operation.routes.is_empty())
    {
        let help = "give each its route, as in `#[adversarial_operation(route = \"GET /x\")]`";
        let message = "no operation has a known route to match requests to";
        faults.push(Diagnostic::error("no-operations", message).help(help));
    }
    match &args.har {
        _ if !faults.is_empty() => Ok(context.diagnose(&faults)),
        Some(file) => har::run(file, &args, &analysis, context),
        None => proposals::run(&args, &analysis, context),
    }
}

fn print_json(json: &serde_json::Value) -> Result<()> {
    terminal::print_bytes(format!("{json:#}\n").as_bytes())
}
