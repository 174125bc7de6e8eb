//! What a claim is worth, given what its test's processes showed.

use adversarial_core::assessment::{Claim, Entry, Evidence, Verdict};
use adversarial_core::marker::TestKind;
use adversarial_core::operation::Transport;
use adversarial_core::workspace::Workspace;
use adversarial_traffic::Shown;

use super::finding::Finding;
use super::sight::blind_spot;
use super::suite::Outcome;

pub fn judge(
    workspace: &Workspace,
    entry: Entry<'_>,
    claim: &Claim,
    findings: &[&Finding],
) -> Verdict {
    match passes(claim, findings) {
        Ok(passes) => level(workspace, entry, claim, &passes),
        Err(verdict) => verdict,
    }
}

/// The processes in which that very test passed, unless there is none or one failed.
fn passes<'a>(claim: &Claim, findings: &[&'a Finding]) -> Result<Vec<&'a Finding>, Verdict> {
    let withdrawn = |reason: &str| Err(Verdict::Withdrawn(reason.into()));
    let gives_receipt = !claim.in_comment && !claim.planned;
    let started = findings.iter().any(|finding| finding.started);
    // A marker can stand on one row of a table, and then the other rows are not its test.
    let own = findings
        .iter()
        .copied()
        .filter(|it| it.started || !(gives_receipt && started));
    let own: Vec<_> = own.collect();
    let has = |outcome| own.iter().any(|finding| finding.outcome == outcome);

    if own.is_empty() {
        return withdrawn("it is not in this build");
    }
    if gives_receipt && !started && claim.test.kind == TestKind::Trial && has(Outcome::Failed) {
        return withdrawn("the harness did not start it");
    }
    if let Some(failure) = own
        .iter()
        .find_map(|it| it.outcome.failure(it.complaint.as_deref()))
    {
        return Err(Verdict::Failed(failure));
    }
    if has(Outcome::ExitedEarly) {
        return withdrawn("its process exited before the test had finished");
    }
    if !has(Outcome::Passed) {
        return withdrawn(if has(Outcome::Ignored) {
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
        .filter(|finding| finding.outcome == Outcome::Passed)
        .collect())
}

fn level(workspace: &Workspace, entry: Entry<'_>, claim: &Claim, passes: &[&Finding]) -> Verdict {
    let holds = |evidence, reason: &str| Verdict::Holds(evidence, Some(reason.into()));
    let name = &entry.operation.name;
    let entered = passes.iter().any(|finding| finding.entered);
    match passes
        .iter()
        .map(|finding| finding.traffic)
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
        _ if claim.planned => holds(
            Evidence::Passed,
            "no probe or recorder saw the plan's requests",
        ),
        Shown::Elsewhere => Verdict::Withdrawn(format!(
            "it passed, but none of its requests went to `{name}`"
        )),
        Shown::Unknown => match blind_spot(workspace, entry, &claim.test) {
            Some(reason) => holds(Evidence::Passed, reason),
            None => Verdict::Withdrawn(format!("it passed without entering `{name}`")),
        },
    }
}
