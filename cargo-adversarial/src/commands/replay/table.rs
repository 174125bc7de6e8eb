//! What every format shows: each step's outcome in each run, and each run's totals.

use std::collections::BTreeSet;

use adversarial_core::text::count;
use adversarial_plan::{Outcome, Step, TrialRecord};
use serde::Serialize;

use super::Replayed;

/// A step of the plan.
pub struct Row<'a> {
    pub step: &'a Step,
    /// One for each run. It has none in a run that left out its trials.
    pub outcomes: Vec<Option<Outcome>>,
}

impl Row<'_> {
    /// Whether it went wrong in any run.
    pub fn is_notable(&self) -> bool {
        self.outcomes
            .iter()
            .flatten()
            .any(|outcome| !outcome.is_ok())
    }
}

pub fn rows(runs: &[Replayed]) -> Vec<Row<'_>> {
    let outcomes = Vec::from_iter(runs.iter().map(|run| run.evidence.step_outcomes()));
    let in_each = |step: &Step| {
        outcomes
            .iter()
            .map(|run| run.get(&*step.id).copied())
            .collect()
    };
    runs[0]
        .evidence
        .plan()
        .steps
        .iter()
        .map(|step| Row {
            step,
            outcomes: in_each(step),
        })
        .collect()
}

/// The word for an outcome in a table.
pub fn word(outcome: Option<Outcome>) -> String {
    outcome.map_or("not run".into(), |outcome| outcome.to_string())
}

/// What each run is called: its fixture's mode, where that tells them apart.
pub fn titles(runs: &[Replayed]) -> Vec<&str> {
    match Vec::from_iter(runs.iter().map(|run| run.evidence.mode()))[..] {
        [mode] => vec![mode.unwrap_or("outcome")],
        [Some(before), Some(after)] if before != after => vec![before, after],
        _ => vec!["before", "after"],
    }
}

/// The counts of one run.
#[derive(Serialize)]
pub struct Totals {
    pub findings: usize,
    /// The distinct steps that were sent.
    pub steps: usize,
    /// Every request, with those that trials repeat and those that bind values.
    pub requests: usize,
    pub passed: usize,
    pub survived: usize,
    pub failed: usize,
    pub questioned: usize,
    pub inconclusive: usize,
    pub not_run: usize,
}

impl Totals {
    pub fn of(Replayed { evidence, .. }: &Replayed) -> Self {
        let cases = evidence.case_outcomes();
        let with = |outcome| cases.values().filter(|&&it| it == outcome).count();
        let sent = evidence.trials.iter().flat_map(TrialRecord::exchanges);
        let steps = BTreeSet::from_iter(sent.clone().map(|(step, _)| step));
        Self {
            findings: evidence.findings().len(),
            steps: evidence
                .plan()
                .steps
                .iter()
                .filter(|step| steps.contains(&*step.id))
                .count(),
            requests: sent.count(),
            passed: with(Outcome::Pass),
            survived: with(Outcome::Survived),
            failed: with(Outcome::Fail),
            questioned: with(Outcome::Question),
            inconclusive: with(Outcome::Inconclusive),
            not_run: evidence.plan().trials.len() - cases.len(),
        }
    }

    /// Such as `2 findings in 14 distinct steps`.
    pub fn headline(&self) -> String {
        format!(
            "{} in {}",
            count(self.findings, "finding"),
            count(self.steps, "distinct step")
        )
    }

    /// Such as `7 passed, 1 failed; 31 requests`.
    pub fn details(&self) -> String {
        let counts = [
            (self.passed, "passed"),
            (self.survived, "only survived"),
            (self.failed, "failed"),
            (self.questioned, "in question"),
            (self.inconclusive, "inconclusive"),
            (self.not_run, "not run"),
        ];
        let cases = counts
            .iter()
            .filter(|(number, _)| *number > 0)
            .map(|(number, how)| format!("{number} {how}"));
        format!(
            "cases: {}; {}",
            Vec::from_iter(cases).join(", "),
            count(self.requests, "request")
        )
    }
}
