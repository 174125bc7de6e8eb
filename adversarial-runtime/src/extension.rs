//! The hook through which the frozen plan adds its trials to the harness.

use std::path::Path;

use adversarial_core::assessment::Assessment;
use adversarial_core::config::Config;
use adversarial_core::workspace::{TargetId, Workspace};

use crate::executor::Executor;

/// A source of trials other than marked functions.
pub(crate) trait Extension: Send + Sync {
    /// Called before any argument is read. A child process does its work here, and exits.
    fn intercept(&self, executor: &Executor);

    /// The trials to add. Under nextest, only the process that lists calls this.
    fn list(&self, scanned: &Scanned<'_>) -> Vec<ExtraTrial>;

    /// Runs one of the listed trials, on any thread and perhaps in another process.
    fn run(&self, root: &Path, name: &str, payload: &str) -> Result<(), String>;

    /// Called once this process has run its trials. An error fails the run.
    fn finish(&self, root: &Path) -> Result<(), String>;
}

/// What the harness knows after its scan.
#[cfg_attr(
    not(feature = "plan"),
    expect(dead_code, reason = "only the plan reads it")
)]
pub(crate) struct Scanned<'a> {
    pub workspace: &'a Workspace,
    pub config: &'a Config,
    pub assessment: &'a Assessment,
    /// The harness that is running.
    pub target: &'a TargetId,
}

/// A trial that an [`Extension`] runs.
pub(crate) struct ExtraTrial {
    /// `ID::plan`, or any other name that no other trial has.
    pub name: String,
    /// Whether it runs only when forced.
    pub ignored: bool,
    /// Whatever [`Extension::run`] needs. Every trial's process reads it, so keep it short.
    pub payload: String,
}
