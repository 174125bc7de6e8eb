//! What one run of a service found, grouped for a report.

use serde::Serialize;

use crate::case::Severity;
use crate::diagnostic::Location;

/// The results of a run. All text in it is redacted, and each list has the worst first.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct RunResults {
    /// The totals.
    #[serde(rename = "run")]
    pub totals: RunTotals,
    /// The faults, grouped by cause.
    pub findings: Vec<Finding>,
    /// What only the service's owner can say, grouped by rule.
    pub questions: Vec<Question>,
    /// The operations for which no valid request was found.
    pub unreached: Vec<Unreached>,
    /// The cases that had failed and no longer do.
    pub fixed: Vec<String>,
}

/// The counts of a run.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct RunTotals {
    /// The operations that the policy lets it send.
    pub operations: usize,
    /// Those of them that a valid request got through.
    pub reached: usize,
    /// Cases in which the service did what is right.
    pub passed: usize,
    /// Cases in which it did what is wrong.
    pub failed: usize,
    /// Cases that wait for an answer.
    pub questioned: usize,
    /// Cases in which nothing crashed, and nothing more is known.
    pub survived: usize,
    /// Cases whose trial could not tell.
    pub inconclusive: usize,
    /// Every request, with those that it took to learn.
    pub requests: usize,
    /// Why the run ended before all its trials had run.
    pub stopped: Option<String>,
}

/// Failed cases with one cause.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Finding {
    /// What is wrong, in one line.
    pub title: String,
    /// The worst of its cases, and at least high for a crash.
    pub severity: Severity,
    /// The ids of its cases. The first is the one that is shown.
    pub cases: Vec<String>,
    /// The fewest requests that show it.
    pub requests: Vec<Shown>,
    /// What was wrong with the last answer.
    pub reason: String,
    /// What the service logged meanwhile.
    pub log: Vec<String>,
    /// Where the service panicked.
    pub panic: Option<Location>,
    /// Whether the baseline has all its cases.
    pub known: bool,
}

/// A request and its answer.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Shown {
    /// Who sent it.
    pub actor: String,
    /// The request as a shell command. `$URL` is the service, and `$ALICE` alice's credential.
    pub curl: String,
    /// The status and the start of the body.
    pub answer: String,
}

/// Cases that one answer settles.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Question {
    /// What the service does, as a question.
    pub title: String,
    /// The worst of its cases.
    pub severity: Severity,
    /// The ids of its cases.
    pub cases: Vec<String>,
    /// The table of adversarial.toml in which the answer goes.
    pub table: String,
    /// The line that says that the service is right.
    pub yes: String,
    /// The line that says that it is wrong, which turns the cases into a finding.
    pub no: String,
}

/// An operation for which no valid request was found.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Unreached {
    /// Its name.
    pub operation: String,
    /// Its method and path.
    pub route: String,
    /// How many cases a valid request would open.
    pub cases: usize,
    /// The last answer, or what was lacking.
    pub answer: String,
    /// The line of adversarial.toml that would help.
    pub help: String,
}
