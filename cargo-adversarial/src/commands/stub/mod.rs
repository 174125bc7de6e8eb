//! `cargo adversarial stub`: scaffolds the missing tests.

mod draft;
mod edits;
mod executor;
mod harness;
mod into;
pub mod manifest;
mod modules;
mod origin;
mod rustfmt;
pub mod source;
mod style;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use adversarial_core::assessment::{Claim, Entry, Filter, Status, Verdict};
use adversarial_core::diagnostic::Diagnostic;
use adversarial_core::marker::{TestKind, Void};
use adversarial_core::pipeline::Analysis;
use adversarial_core::scan::Options;
use adversarial_core::text::count;
use adversarial_core::workspace::normalize;
use anyhow::Result;

use self::draft::Stub;
pub use self::edits::Edits;
use self::harness::HarnessFiles;
use self::into::TestFile;
use crate::context::{Context, Exit};
use crate::invocation;

/// Scaffold the missing tests
///
/// Each stub states its input and the expected outcome. It is ignored, and covers nothing, until
/// you replace its `todo!()`. Stubs go into the package's harness target, which is set up if there
/// is none. In a package with no library, they go beside their operations. Nothing that you wrote
/// is changed.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cargo adversarial stub                              every gap that fails `check`
  cargo adversarial stub list_contacts                every gap of one operation
  cargo adversarial stub anonymous@Session            one table-driven test for a shared gap
  cargo adversarial stub '*/-/anonymous' --dry-run    show the changes, and make none
  cargo adversarial stub over-max --into tests/api.rs as ordinary tests")]
pub struct Args {
    /// An id, an operation, a kind or a source file [default: the gaps that fail `check`]
    filter: Option<Filter>,
    /// Every case with no test, whatever its severity
    #[arg(long, conflicts_with = "filter")]
    all: bool,
    /// Append ordinary tests to this file, in the style of those it has
    #[arg(long, value_name = "FILE")]
    into: Option<PathBuf>,
    /// Print the changes as a diff, and write nothing
    #[arg(long)]
    dry_run: bool,
}

/// What is to be written.
#[derive(Default)]
struct Work {
    edits: Edits,
    stubs: usize,
    /// What runs the new stubs.
    commands: BTreeSet<String>,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let _lock = (!args.dry_run).then(|| context.lock()).transpose()?;
    let analysis = context.analyze(Options::default())?;
    // A file that could not be read may hold the very tests that seem to be missing.
    if !analysis.assessment.is_complete() {
        context.diagnose_fatal(&analysis);
        return Ok(Exit::Incomplete);
    }
    if analysis.assessment.selected().next().is_none() {
        let nothing =
            Diagnostic::error("no-operations", "there is no operation to write tests for")
                .help("mark a function with `#[adversarial_operation]`");
        return Ok(context.diagnose(&[nothing]));
    }

    let drafts = Stub::of(args.choose(&analysis)?);
    let work = source::with_deep_stack(|| match &args.into {
        _ if drafts.is_empty() => Ok(Work::default()),
        Some(file) => into_file(&analysis, &drafts, file, Work::default()),
        None => into_harnesses(&analysis, &drafts, Edits::default()),
    })?;
    let stubs = count(work.stubs, "stub");
    if args.dry_run {
        work.edits.print(&analysis.workspace)?;
        context.status(
            "Finished",
            format_args!("dry run of {stubs}: nothing was written"),
        );
    } else {
        work.edits.write(&analysis.workspace, context)?;
        match work.stubs {
            0 => context.status("Finished", "no stub is missing"),
            _ => context.status("Added", stubs),
        }
        if let Some(first) = work.commands.first() {
            let command = if work.commands.len() == 1 {
                first
            } else {
                &invocation::cargo("test", ["--workspace"])
            };
            context.status(
                "Next",
                format_args!("replace each `todo!()`, and run `{command}`"),
            );
        }
    }
    Ok(Exit::Done)
}

/// Adds stubs for those of these cases that lack one to the edits, and writes nothing.
pub fn add<'a>(
    analysis: &'a Analysis,
    cases: impl Iterator<Item = Entry<'a>>,
    edits: Edits,
) -> Result<Edits> {
    let drafts = Stub::of(cases.filter(|&entry| lacks_stub(entry, analysis)).collect());
    source::with_deep_stack(|| Ok(into_harnesses(analysis, &drafts, edits)?.edits))
}

impl Args {
    fn choose<'a>(&self, analysis: &'a Analysis) -> Result<Vec<Entry<'a>>> {
        let wanted = |entry: &Entry<'_>| match &self.filter {
            Some(filter) => filter.matches(*entry),
            None => self.all || entry.is_open(analysis.config.gate.deny),
        };
        self.filter
            .iter()
            .try_for_each(|filter| filter.check(&analysis.assessment))?;
        let missing = analysis
            .assessment
            .entries()
            .filter(wanted)
            .filter(|&entry| lacks_stub(entry, analysis));
        Ok(missing.collect())
    }
}

fn lacks_stub(entry: Entry, analysis: &Analysis) -> bool {
    entry.status() == Status::NotAssessed
        && entry.case.can_be_claimed()
        && !entry.claims().iter().any(|claim| is_begun(claim, analysis))
}

/// Whether a test is there to be finished or turned on. A stub that nothing would run is not: an
/// interrupted run may have left it, and this one is to complete the set-up.
fn is_begun(claim: &Claim, analysis: &Analysis) -> bool {
    let Some(target) = &claim.test.target else {
        return false;
    };
    match &claim.verdict {
        Verdict::Void(Void::CfgOff(_) | Void::TargetOff(_)) => true,
        Verdict::Void(
            Void::Stub | Void::EmptyBody | Void::ChecksNothing | Void::AlwaysPanics | Void::Ignored,
        ) => {
            claim.test.kind != TestKind::Trial
                || analysis
                    .harnesses
                    .iter()
                    .any(|harness| harness.id == *target)
        }
        _ => false,
    }
}

fn into_file(
    analysis: &Analysis,
    drafts: &[Stub<'_>],
    file: &Path,
    mut work: Work,
) -> Result<Work> {
    let Analysis {
        workspace,
        harnesses,
        config,
        ..
    } = analysis;
    let path = normalize(&std::path::absolute(file)?);
    let file = TestFile::new(workspace, harnesses, &path)?;
    let added = file.add(drafts, config, &mut work.edits)?;
    work.stubs += added;
    work.commands.extend((added > 0).then(|| file.command()));
    Ok(work)
}

fn into_harnesses(analysis: &Analysis, drafts: &[Stub<'_>], edits: Edits) -> Result<Work> {
    let Analysis {
        workspace,
        harnesses,
        ..
    } = analysis;
    let mut by_package = BTreeMap::<_, Vec<_>>::new();
    for draft in drafts {
        by_package
            .entry(draft.package())
            .or_default()
            .push(draft.clone());
    }
    let mut work = Work {
        edits,
        ..Work::default()
    };
    for package in &workspace.packages {
        let Some(drafts) = by_package.get(package.name.as_str()) else {
            continue;
        };
        if let Some(harness) = HarnessFiles::of(workspace, harnesses, package) {
            let added = harness.add(drafts, &analysis.features, &mut work.edits)?;
            work.stubs += added;
            work.commands.extend((added > 0).then(|| harness.command()));
            continue;
        }
        // Only its own modules can see into a program.
        let mut by_file = BTreeMap::<_, Vec<_>>::new();
        for draft in drafts {
            let file = workspace.root.join(draft.file());
            by_file.entry(file).or_default().push(draft.clone());
        }
        for (file, drafts) in by_file {
            work = into_file(analysis, &drafts, &file, work)?;
        }
    }
    Ok(work)
}
