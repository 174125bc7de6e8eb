//! The scan: from a workspace's source to its operations and markers. It compiles nothing.

use std::path::PathBuf;

use crate::config::Config;
use crate::diagnostic::Diagnostic;
use crate::marker::{Marker, Test};
use crate::operation::Operation;
use crate::workspace::{TargetId, Workspace};

/// What the scan found, in an order that does not depend on timing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scan {
    /// By path, with their names already shortened.
    pub operations: Vec<Operation>,
    /// Every marker, also those that claim nothing.
    pub markers: Vec<Marker>,
    /// The targets that run our harness under `cargo test --workspace`.
    pub harnesses: Vec<HarnessTarget>,
    /// Every test that will run, marked or not. Filled only with [`Options::list_tests`].
    pub tests: Vec<Test>,
    /// Folders outside `[claims] paths` that hold tests in other languages.
    pub foreign_test_folders: Vec<String>,
    /// What could not be read, and facts that name nothing.
    pub diagnostics: Vec<Diagnostic>,
}

/// A `harness = false` target whose `main` calls `.run()` on `adversarial_runtime::Harness`.
#[derive(Clone, Debug, PartialEq)]
pub struct HarnessTarget {
    /// What selects it.
    pub id: TargetId,
    /// The file that holds its `main`.
    pub root: PathBuf,
    /// Whether `main` also calls `.fixture(..)` on it, so that the plan's trials run.
    pub registers_fixture: bool,
}

/// What to find beyond operations and markers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Fill [`Scan::tests`].
    pub list_tests: bool,
}

/// Scans the workspace.
pub fn scan(_workspace: &Workspace, _config: &Config, _options: Options) -> Scan {
    Scan::default()
}
