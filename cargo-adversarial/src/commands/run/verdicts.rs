//! What a run leaves behind: its evidence, its plan, the record, and the exit code.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{BufRead, BufReader};

use adversarial_core::assessment::{Evidence as Proof, Gate, Record, RunResults, RunVerdict};
use adversarial_core::diagnostic::{Diagnostic, Location};
use adversarial_core::pipeline::Analysis;
use adversarial_core::text::count;
use adversarial_plan::{self as plan, Evidence};
use adversarial_run::Results;
use anyhow::{Result, bail};

use super::selection::Selection;
use super::session::{Run, scope};
use crate::context::{Context, Exit};
use crate::files;

/// Writes what the run has shown, unless it is only to `check`, and puts it in the assessment.
pub fn conclude(
    run: &Run,
    selection: &Selection,
    analysis: &mut Analysis,
    check: bool,
    context: &Context,
) -> Result<Exit> {
    let _lock = (!check).then(|| context.lock()).transpose()?;
    let (workspace, plan) = (&analysis.workspace, run.evidence.plan());
    let results = Results::new(
        plan,
        &run.evidence.trials,
        &scope(analysis, &plan.package),
        &analysis.assessment,
    );
    let is_known = |index| analysis.assessment.entry(index).is_in_baseline();
    let mut summary = results.summary(&run.advice, &analysis.config.plan, &is_known);
    let is_learned = plan
        .operations
        .values()
        .all(|recipe| recipe.behaviour.is_some());
    summary.totals.reached = plan
        .operations
        .values()
        .filter(|recipe| recipe.behaviour.is_some() && recipe.is_usable())
        .count();
    (summary.totals.requests, summary.totals.stopped) =
        (run.requests, run.stopped.clone().map(|(reason, _)| reason));
    let mut diagnostics = Vec::from_iter(incompleteness(run, &summary));

    // What a run has not got to, it knows nothing about.
    let covers = |index| diagnostics.is_empty() && selection.has(index);
    let (old, grounds) = (
        Record::load(workspace)?,
        results.grounds(&analysis.config.plan),
    );
    let record = results.record(&old, &grounds, &covers);
    write_evidence(&run.evidence, analysis)?;
    if check {
        diagnostics.extend(overclaims(analysis, &old, &record));
    } else if summary.totals.reached > 0
        && is_learned
        && (run.stopped.is_none() || !run.evidence.trials.is_empty())
    {
        let package = workspace
            .package(&plan.package)
            .map(plan::path_of)
            .unwrap_or_default();
        for (path, text) in [
            (package, run.evidence.frozen.to_text()),
            (workspace.root.join(Record::FILE), record.to_string()),
        ] {
            if files::write(&path, &text)? {
                context.status("Wrote", workspace.relative(&path));
            }
        }
    }

    let has_findings = summary.findings.iter().any(|finding| !finding.known);
    let assessment = &mut analysis.assessment;
    assessment.recall_anew(&record, grounds);
    assessment.apply(Gate {
        deny: None,
        require: Proof::Claimed,
    });
    // Markers and the baseline are for `check` to mind.
    assessment.diagnostics = diagnostics;
    assessment.run = Some(summary);
    Ok(Exit::after(&assessment.diagnostics).max(if has_findings {
        Exit::GateFailed
    } else {
        Exit::Done
    }))
}

/// Why the run cannot be taken for a clean one, whatever it found.
fn incompleteness(run: &Run, summary: &RunResults) -> Option<Diagnostic> {
    let with_log = |message: String, log: &str| match log {
        "" => message,
        log => format!("{message}\nthe end of the service's log:\n{log}"),
    };
    let totals = &summary.totals;
    let decided = totals.passed + totals.failed + totals.questioned + totals.survived;
    let (message, help) = match &run.stopped {
        Some((reason, log)) => (
            with_log(format!("the run stopped early: {reason}"), log),
            "the cases that it did not get to stand as they did",
        ),
        None if totals.operations == 0 => (
            "no operation may be sent".into(),
            "name the methods to send under `[plan]`: `cargo adversarial plan --dry-run` says what is left out",
        ),
        None if totals.reached == 0 => (
            "no operation was reached".into(),
            "each is listed with its last answer",
        ),
        None if decided == 0 && totals.inconclusive > 0 => (
            "every trial was inconclusive".into(),
            "`cargo adversarial replay` on the evidence shows why",
        ),
        None => return None,
    };
    Some(Diagnostic::fatal("run", message).help(help))
}

/// An error for the cases that the record has as passed, and that did not pass now.
fn overclaims(analysis: &Analysis, old: &Record, new: &Record) -> Option<Diagnostic> {
    let passes = |record: &Record| {
        BTreeSet::from_iter(
            record
                .0
                .iter()
                .filter(|line| line.verdict == RunVerdict::Passed)
                .map(|line| line.id.clone()),
        )
    };
    let (old, new) = (passes(old), passes(new));
    let claimed = analysis
        .assessment
        .entries()
        .filter(|entry| entry.recorded() == Some(RunVerdict::Passed));
    let lost = Vec::from_iter(
        claimed.filter(|entry| old.contains(&entry.full_id()) && !new.contains(&entry.full_id())),
    );
    let message = format!(
        "the record claims {} that this run did not pass, such as `{}`",
        count(lost.len(), "case"),
        lost.first()?.id()
    );
    let fault = Diagnostic::error("record", message);
    Some(
        fault
            .at(Location::new(Record::FILE, 1))
            .help("run `cargo adversarial run`, and commit the record"),
    )
}

fn write_evidence(evidence: &Evidence, analysis: &Analysis) -> Result<()> {
    let path = Evidence::path(&analysis.workspace, &evidence.plan().package);
    let first_line = File::open(&path)
        .ok()
        .and_then(|file| BufReader::new(file).lines().next());
    if !first_line.is_none_or(|line| line.is_ok_and(|line| Evidence::may_replace(&line))) {
        bail!(
            "`{}` holds something else than evidence, and is not overwritten",
            path.display()
        );
    }
    files::write_bytes(&path, &evidence.to_bytes()?)
}
