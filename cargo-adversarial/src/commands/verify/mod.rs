//! `cargo adversarial verify`: runs the claiming tests, and grades each claim by what they did.

mod finding;
mod results;
mod sight;
pub mod suite;
mod verdict;

use std::ffi::OsString;
use std::path::PathBuf;

use adversarial_core::assessment::{Evidence, Gate, Status, Verdict};
use adversarial_core::case::Severity;
use adversarial_core::diagnostic::Diagnostic;
use adversarial_core::pipeline::Analysis;
use adversarial_core::scan::Options;
use adversarial_core::text::count;
use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use self::finding::{Claims, Finding};
use self::results::Results;
use self::suite::{Partition, Suite, SuiteArgs, TestRun};
use crate::context::{Context, Exit};
use crate::formats::Output;

/// Run the claiming tests, and see how far each claim is proved
///
/// This builds and runs your code, in a target directory of its own. A claim is `passed` if that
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
    #[arg(long, hide = true, num_args = 1.., allow_hyphen_values = true)]
    as_runner: Vec<OsString>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    suite: SuiteArgs,
}

fn evidence() -> impl TypedValueParser<Value = Evidence> {
    PossibleValuesParser::new(Evidence::ALL.map(Evidence::name)).try_map(|name| {
        Evidence::ALL
            .into_iter()
            .find(|it| it.name() == name)
            .ok_or("no such level")
    })
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    if !args.as_runner.is_empty() {
        return suite::runner::run(&args.as_runner);
    }
    let (workspace, mut config) = context.load()?;
    args.suite.configure(&mut config);
    let mut analysis = Analysis::of(workspace, config, Options::default());
    analysis
        .assessment
        .narrow(|operation| context.selects(&operation.package));
    let claims = Claims::of(&analysis);
    let digest = results::digest(&analysis, &claims);

    let findings = if args.merge.is_empty() {
        let partition = args.partition.unwrap_or(Partition::WHOLE);
        let (findings, failures) = test(&args, context, &analysis, &claims, partition)?;
        let results = Results::new(digest, partition, findings);
        args.save.iter().try_for_each(|path| results.save(path))?;
        if args.partition.is_some() {
            return Ok(context.diagnose(&failures));
        }
        results.findings
    } else {
        results::merge(&args.merge, &digest, &claims)?
    };

    grade(&mut analysis, &claims, &findings);
    let require = args.require.unwrap_or(Evidence::Claimed);
    analysis.assessment.apply(Gate {
        deny: args.deny,
        require,
    });
    args.output.emit(&analysis, context)
}

/// Runs the tests. Beside the findings comes an error for each process that failed.
fn test(
    args: &Args,
    context: &Context,
    analysis: &Analysis,
    claims: &Claims,
    partition: Partition,
) -> Result<(Vec<Finding>, Vec<Diagnostic>)> {
    let tests = Vec::from_iter(&claims.tests);
    if tests.is_empty() {
        context.status(
            "Finished",
            "no test claims a case, so there is nothing to run",
        );
        return Ok(Default::default());
    }
    let suite = Suite::build(
        context,
        &analysis.workspace,
        &analysis.config,
        &args.suite,
        &tests,
    )?;
    let runs = suite.run_part(&tests, partition)?;
    context.status("Ran", count(runs.len(), "test"));
    let failure = |run: &TestRun| {
        let how = run.outcome.failure(run.complaint.as_deref())?;
        let error = Diagnostic::error("failed-test", format!("`{}` failed: {how}", run.name));
        Some(error.at(tests[run.test].location.clone()))
    };
    Ok((
        claims.findings(analysis, &runs)?,
        runs.iter().filter_map(failure).collect(),
    ))
}

fn grade(analysis: &mut Analysis, claims: &Claims, findings: &[Finding]) {
    let Analysis {
        workspace,
        assessment,
        ..
    } = analysis;
    let mut by_claim = vec![Vec::new(); claims.all.len()];
    findings
        .iter()
        .for_each(|finding| by_claim[finding.claim].push(finding));
    for (&(case, place), findings) in claims.all.iter().zip(by_claim) {
        let entry = assessment.entry(case);
        let verdict = verdict::judge(workspace, entry, &entry.claims()[place], &findings);
        assessment.claims_mut(case)[place].verdict = verdict;
    }
    for &(case, place) in &claims.all {
        let entry = assessment.entry(case);
        let claim = &entry.claims()[place];
        let Verdict::Withdrawn(reason) = &claim.verdict else {
            continue;
        };
        let message = format!(
            "`{}` does not cover `{}`: {reason}",
            claim.test.name,
            entry.id()
        );
        // Where another test or a waiver stands in, the report of `check` was still true.
        let level = if entry.status() == Status::NotAssessed {
            Diagnostic::error
        } else {
            Diagnostic::warning
        };
        let diagnostic = level("withdrawn-claim", message).at(claim.test.location.clone());
        assessment
            .diagnostics
            .push(diagnostic.help("mend the test, or remove its marker"));
    }
}
