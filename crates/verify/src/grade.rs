//! What a claim is worth, given what its test's processes showed.

use adversarial_core::assessment::{Claim, Entry, Evidence, Status, Verdict};
use adversarial_core::diagnostic::Diagnostic;
use adversarial_core::marker::TestKind;
use adversarial_core::operation::Transport;
use adversarial_core::pipeline::Analysis;
use adversarial_core::workspace::Workspace;
use adversarial_traffic::Shown;

use crate::claims::{Observation, RunnableClaims};
use crate::probes::blind_spot;
use crate::test_run::Ending;

/// Gives each claim its verdict, and adds a diagnostic for each that is withdrawn.
pub fn grade(analysis: &mut Analysis, claims: &RunnableClaims, observations: &[Observation]) {
    let Analysis {
        workspace,
        assessment,
        ..
    } = analysis;
    let mut by_claim = vec![Vec::new(); claims.all.len()];
    for seen in observations {
        by_claim[seen.claim].push(seen);
    }
    for (&(case, place), observations) in claims.all.iter().zip(by_claim) {
        let entry = assessment.entry(case);
        let verdict = judge(workspace, entry, &entry.claims()[place], &observations);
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

fn judge(
    workspace: &Workspace,
    entry: Entry<'_>,
    claim: &Claim,
    observations: &[&Observation],
) -> Verdict {
    match passes(claim, observations) {
        Ok(passes) => level(workspace, entry, claim, &passes),
        Err(verdict) => verdict,
    }
}

/// The processes in which that very test passed, unless there is none or one failed.
fn passes<'a>(
    claim: &Claim,
    observations: &[&'a Observation],
) -> Result<Vec<&'a Observation>, Verdict> {
    let withdrawn = |reason: &str| Err(Verdict::Withdrawn(reason.into()));
    let gives_receipt = !claim.in_comment;
    let started = observations.iter().any(|seen| seen.started);
    // A marker can stand on one row of a table, and then the other rows are not its test.
    let own = observations
        .iter()
        .copied()
        .filter(|seen| seen.started || !(gives_receipt && started));
    let own: Vec<_> = own.collect();
    let has = |ending| own.iter().any(|seen| seen.ending == ending);

    if own.is_empty() {
        return withdrawn("it is not in this build");
    }
    if gives_receipt && !started && claim.test.kind == TestKind::Trial && has(Ending::Failed) {
        return withdrawn("the harness did not start it");
    }
    if let Some(failure) = own
        .iter()
        .find_map(|seen| seen.ending.failure(seen.complaint.as_deref()))
    {
        return Err(Verdict::Failed(failure));
    }
    if has(Ending::ExitedEarly) {
        return withdrawn("its process exited before the test had finished");
    }
    if !has(Ending::Passed) {
        return withdrawn(if has(Ending::Ignored) {
            "it is ignored"
        } else {
            "nextest left it out"
        });
    }
    if gives_receipt && !started {
        return withdrawn("a test of its name passed, but the marked function never started");
    }
    Ok(own
        .into_iter()
        .filter(|seen| seen.ending == Ending::Passed)
        .collect())
}

fn level(
    workspace: &Workspace,
    entry: Entry<'_>,
    claim: &Claim,
    passes: &[&Observation],
) -> Verdict {
    let holds = |evidence, reason: &str| Verdict::Holds(evidence, Some(reason.into()));
    let name = &entry.operation.name;
    let entered = passes.iter().any(|seen| seen.entered);
    match passes
        .iter()
        .map(|seen| seen.traffic)
        .max()
        .unwrap_or(Shown::Unknown)
    {
        Shown::Carried => Verdict::Holds(Evidence::Observed, None),
        Shown::Routed => holds(Evidence::Reached, "a recording cannot show this input"),
        Shown::OtherInput => holds(
            Evidence::Reached,
            "no request of the test carried this input",
        ),
        _ if entered && entry.operation.transport != Transport::Http => {
            holds(Evidence::Reached, "only HTTP requests are recorded")
        }
        _ if entered => holds(Evidence::Reached, "no request to it was recorded"),
        Shown::Elsewhere => Verdict::Withdrawn(format!(
            "it passed, but none of its requests went to `{name}`"
        )),
        Shown::Unknown => match blind_spot(workspace, entry, &claim.test) {
            Some(reason) => holds(Evidence::Passed, reason),
            None => Verdict::Withdrawn(format!("it passed without entering `{name}`")),
        },
    }
}
