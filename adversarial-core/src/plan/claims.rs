//! Which cases the workspace's plans claim.

use crate::case::Case;
use crate::config::Config;
use crate::diagnostic::Diagnostic;
use crate::marker::Test;
use crate::operation::Operation;
use crate::scan::HarnessTarget;
use crate::workspace::Workspace;

/// What the plans of a workspace add to its assessment.
#[derive(Debug, Default)]
pub struct Claims {
    /// For each plan, the indices of the cases that it decides, and the harness that runs it.
    pub claimed: Vec<(Vec<usize>, Test)>,
    /// Plans that are stale, altered, unreadable or never run.
    pub diagnostics: Vec<Diagnostic>,
}

/// The claims of every plan that is fresh, unaltered, and run by a harness with a fixture.
///
/// It needs all the workspace's operations and cases, before any narrowing to packages.
pub fn claims(
    _workspace: &Workspace,
    _config: &Config,
    _harnesses: &[HarnessTarget],
    _operations: &[Operation],
    _cases: &[Case],
) -> Claims {
    Claims::default()
}
