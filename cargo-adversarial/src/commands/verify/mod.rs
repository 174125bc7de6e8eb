//! `cargo adversarial verify`: runs the claiming tests, and grades each claim by what they did.

pub mod suite;

use std::path::PathBuf;

use adversarial_core::assessment::{Evidence, Gate};
use adversarial_core::case::Severity;
use adversarial_core::diagnostic::Diagnostic;
use adversarial_core::pipeline::Analysis;
use adversarial_core::scan::Options;
use adversarial_core::text::count;
use adversarial_verify::{Partition, RunnableClaims, SavedResults, TestRun, grade};
use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use self::suite::{Suite, SuiteArgs};
use crate::context::{Context, Exit};
use crate::files;
use crate::formats::Output;

/// Run the claiming tests, and see how far each claim is proved
///
/// This builds and runs your code. A claim is `passed` if that
/// very test passed, `reached` if it also entered the operation, and `observed` if a recorded
/// request also carried the input. It exits with 1 if a test fails, or if a case loses its cover.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cargo adversarial verify
  cargo adversarial verify --require reached --deny high
  cargo adversarial verify --nextest --partition 1/2 --save 1.json
  cargo adversarial verify --merge 1.json 2.json")]
pub struct Args {
    /// Also fail if a case that is met has less evidence than this
    #[arg(long, value_name = "LEVEL", value_parser = evidence())]
    require: Option<Evidence>,
    /// Also fail, as `check` does, if a case of this severity has no test
    #[arg(long, value_name = "SEVERITY")]
    deny: Option<Severity>,
    /// Run only share M of N, and leave the report to `--merge`
    #[arg(long, value_name = "M/N", requires = "save", conflicts_with_all = ["require", "deny"])]
    partition: Option<Partition>,
    /// Write the results to this file
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Report on the saved results of every partition, and run nothing
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["partition", "save"])]
    merge: Vec<PathBuf>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    suite: SuiteArgs,
}

fn evidence() -> impl TypedValueParser<Value = Evidence> {
    PossibleValuesParser::new(Evidence::ALL.map(Evidence::name)).try_map(|name| {
        Evidence::ALL
            .into_iter()
            .find(|level| level.name() == name)
            .ok_or("no such level")
    })
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let (workspace, mut config) = context.load()?;
    args.suite.configure(&mut config);
    let mut analysis = Analysis::of(workspace, config, Options::default());
    analysis
        .assessment
        .narrow(|operation| context.selects(&operation.package));
    let claims = RunnableClaims::of(&analysis.assessment);

    let observations = if args.merge.is_empty() {
        let partition = args.partition.unwrap_or(Partition::WHOLE);
        let mut results = SavedResults::new(&analysis, &claims, partition);
        let failures = test(&args, context, &analysis, &claims, &mut results)?;
        if let Some(path) = &args.save {
            files::write_output(path, (serde_json::to_string(&results)? + "\n").as_bytes())?;
        }
        if args.partition.is_some() {
            return Ok(context.diagnose(&failures));
        }
        results.observations
    } else {
        SavedResults::merge(&args.merge, &analysis, &claims)?
    };

    grade(&mut analysis, &claims, &observations);
    let require = args.require.unwrap_or(Evidence::Claimed);
    analysis.assessment.apply(Gate {
        deny: args.deny,
        require,
    });
    args.output.emit(&analysis, context)
}

/// Runs the tests, and gives an error for each process that failed.
fn test(
    args: &Args,
    context: &Context,
    analysis: &Analysis,
    claims: &RunnableClaims,
    results: &mut SavedResults,
) -> Result<Vec<Diagnostic>> {
    let tests = Vec::from_iter(claims.tests());
    if tests.is_empty() {
        context.status(
            "Finished",
            "no test claims a case, so there is nothing to run",
        );
        return Ok(Vec::new());
    }
    let suite = Suite::build(context, analysis, &args.suite, &tests)?;
    let partition = args.partition.unwrap_or(Partition::WHOLE);
    let runs = suite.run(&tests, partition, |test, process| {
        claims.need(test, process)
    })?;
    context.status("Ran", count(runs.len(), "test"));
    results.observations = claims.observe(analysis, &runs)?;
    let failure = |run: &TestRun| {
        let how = run.ending.failure(run.complaint.as_deref())?;
        let error = Diagnostic::error("failed-test", format!("`{}` failed: {how}", run.name));
        Some(error.at(tests[run.test].location.clone()))
    };
    Ok(runs.iter().filter_map(failure).collect())
}
