//! Runs the suite, and turns what its tests sent into markers.

use std::collections::{BTreeMap, BTreeSet};

use adversarial_core::assessment::{Assessment, Entry, Status};
use adversarial_core::diagnostic::Diagnostic;
use adversarial_core::marker::{Test, TestKind};
use adversarial_core::pipeline::Analysis;
use adversarial_core::text::count;
use adversarial_traffic::Matcher;
use adversarial_traffic::adoption::{self, Passed};
use adversarial_verify::{Ending, Partition};
use anyhow::{Result, ensure};

use super::row::Row;
use super::{Args, Format, listing, markers};
use crate::commands::stub::source::with_deep_stack;
use crate::commands::verify::suite::Suite;
use crate::context::{Context, Exit};
use crate::terminal;

const RECORDER: &str = "adversarial-record";

const SET_UP: &str = "add `.layer(adversarial_record::Record)` to your router, or \
                      `.wrap(adversarial_record::Record)` to your actix-web app,\n\
                      outside its other middleware";

/// What came of running the suite.
#[derive(Default)]
struct SuiteResults<'a> {
    tests: Vec<&'a Test>,
    /// For each of those tests.
    passed: Vec<Passed<'a>>,
    /// The tests that did not pass, each with what it said.
    failed: Vec<(&'a Test, String)>,
}

pub fn run(args: &Args, analysis: &Analysis, context: &Context) -> Result<Exit> {
    let Analysis {
        workspace,
        assessment,
        ..
    } = analysis;
    let mut dependencies = workspace
        .packages
        .iter()
        .flat_map(|package| &package.dependencies);
    ensure!(
        dependencies.any(|used| used.package == RECORDER),
        Diagnostic::fatal("no-recorder", format!("no package depends on `{RECORDER}`")).help(
            format!("depend on it with the feature `tower` or `actix-web`, and\n{SET_UP}")
        )
    );
    let results = SuiteResults::of(args, analysis, context)?;
    context.diagnose(&Vec::from_iter(results.warning()));
    results.require_traffic()?;

    let rows = results.rows(assessment);
    let proposed = Vec::from_iter(rows.iter().filter(|row| row.is_proposed()));
    let (edits, refusals) = with_deep_stack(|| markers::add(workspace, &proposed))?;
    match args.format {
        Format::Json => super::print_json(&listing::json(&rows))?,
        Format::Text => terminal::print(listing::Text {
            rows: &rows,
            all: args.all,
        })?,
    }
    if args.write {
        edits.write(workspace, context)?;
    } else if args.format == Format::Text {
        edits.print(workspace)?;
    }

    let cases = count(
        BTreeSet::from_iter(proposed.iter().map(|row| row.entry.index)).len(),
        "case",
    );
    let tests = count(
        BTreeSet::from_iter(proposed.iter().map(|row| &row.test.location)).len(),
        "test",
    );
    let passing = count(results.tests.len(), "passing test");
    context.status(
        "Proposed",
        format_args!("{cases} for {tests}, from the requests of {passing}"),
    );
    if !args.all && rows.len() > proposed.len() {
        let inputs = count(rows.len() - proposed.len(), "input");
        context.status(
            "Skipped",
            format_args!("{inputs} that may be incidental: see `--all`"),
        );
    }
    if !proposed.is_empty() {
        let then = if args.write {
            ""
        } else {
            ", and add the markers with `--write`"
        };
        context.status(
            "Next",
            format_args!("check that each test asserts the outcome{then}"),
        );
    }
    Ok(context.diagnose(&refusals))
}

impl<'a> SuiteResults<'a> {
    fn of(args: &Args, analysis: &'a Analysis, context: &Context) -> Result<Self> {
        // A test that passes by panicking may have panicked at the answer.
        let is_plain = |test: &&Test| test.kind == TestKind::Ordinary && !test.should_panic;
        let tests = Vec::from_iter(analysis.tests.iter().filter(is_plain));
        ensure!(
            !tests.is_empty(),
            Diagnostic::fatal("no-tests", "there is no test to run")
                .help("`cargo adversarial stub` scaffolds some")
        );
        let tests = args.choice.narrow(tests, context)?;
        let suite = Suite::build(context, analysis, &args.suite, &tests)?;
        let mut by_test = BTreeMap::<_, Vec<_>>::new();
        for run in suite.run(&tests, Partition::WHOLE, |_, _| true)? {
            by_test.entry(run.test).or_default().push(run);
        }
        let (matcher, mut results) = (Matcher::new(&analysis.assessment), Self::default());
        for (index, runs) in by_test {
            let test = tests[index];
            if let Some(failure) = runs
                .iter()
                .find_map(|run| run.ending.failure(run.complaint.as_deref()))
            {
                results.failed.push((test, failure));
                continue;
            }
            let passed = runs.iter().filter(|run| run.ending == Ending::Passed);
            let sessions: Vec<_> = passed
                .map(|run| matcher.read(&run.recording))
                .collect::<Result<_, _>>()?;
            if !sessions.is_empty() {
                results.tests.push(test);
                results.passed.push(Passed {
                    name: &test.name,
                    sessions,
                });
            }
        }
        Ok(results)
    }

    fn warning(&self) -> Option<Diagnostic> {
        let (first, failure) = self.failed.first()?;
        let tests = count(self.failed.len(), "failing test");
        let message = format!(
            "nothing is proposed for {tests}\n`{}`: {failure}",
            first.name
        );
        Some(Diagnostic::warning("test-failed", message).at(first.location.clone()))
    }

    /// With no traffic, to propose nothing would look like a verdict on the tests.
    fn require_traffic(&self) -> Result<(), Diagnostic> {
        let sessions = self.passed.iter().flat_map(|test| &test.sessions);
        let mut visits = sessions.flat_map(|session| &session.visits);
        if visits.clone().any(|visit| visit.served.is_some()) {
            return Ok(());
        }
        let (message, help) = if visits.next().is_some() {
            let help = "put the recorder on the outermost router, where it sees whole paths";
            ("no recorded request matches a route", help)
        } else if self.failed.is_empty() {
            ("the recorder saw no request", SET_UP)
        } else {
            (
                "no passing test made a request",
                "fix the tests until `cargo test` passes",
            )
        };
        Err(Diagnostic::fatal("no-traffic", message).help(help))
    }

    /// In the order of the source.
    fn rows(&'a self, assessment: &'a Assessment) -> Vec<Row<'a>> {
        let entries = (0..assessment.cases().len()).map(|index| assessment.entry(index));
        let claims = entries.flat_map(Entry::claims);
        let marked = BTreeSet::from_iter(claims.map(|claim| &claim.test.location));
        let open = assessment
            .entries()
            .filter(|entry| entry.status() == Status::NotAssessed);
        let open = BTreeSet::from_iter(open.map(|entry| entry.index));
        let rows = adoption::sightings(assessment, &self.passed)
            .into_iter()
            .map(|sighting| Row {
                test: self.tests[sighting.test],
                entry: assessment.entry(sighting.case),
                sighting,
            });
        let is_new =
            |row: &Row<'_>| open.contains(&row.entry.index) && !marked.contains(&row.test.location);
        let mut rows = Vec::from_iter(rows.filter(is_new));
        // A file that two targets share has each of its tests twice.
        rows.sort_by_key(|row| (&row.test.location, row.entry.index, row.sighting.doubt));
        rows.dedup_by_key(|row| (&row.test.location, row.entry.index));
        rows
    }
}
