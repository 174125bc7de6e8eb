//! Which cases the workspace's plans claim.

use super::planner::{self, Steering, names};
use super::{Frozen, Plan, Scope, path_of};
use crate::case::Case;
use crate::config::Config;
use crate::diagnostic::{Diagnostic, Location};
use crate::marker::{Test, TestKind};
use crate::operation::Operation;
use crate::scan::HarnessTarget;
use crate::text;
use crate::workspace::{Package, Workspace};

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
    workspace: &Workspace,
    config: &Config,
    harnesses: &[HarnessTarget],
    operations: &[Operation],
    cases: &[Case],
) -> Claims {
    let mut claims = Claims::default();
    claims.diagnostics.extend(unused_settings(workspace, config, operations, cases));
    for package in &workspace.packages {
        let runs_it = |it: &&HarnessTarget| it.registers_fixture && it.id.package == package.name;
        let harness = harnesses.iter().find(runs_it);
        if harness.is_none() && !path_of(package).exists() {
            continue;
        }
        let scope = Scope::new(workspace, &package.name, operations, cases);
        let location = Location::new(workspace.relative(&path_of(package)), 1);
        match (load_fresh(workspace, config, package, &scope), harness) {
            (Err(fault), _) => claims.diagnostics.push(fault),
            (Ok(Frozen { plan, .. }), Some(harness)) => {
                let indices = scope.case_indices();
                let decided = plan.trials.iter().filter(|trial| trial.decides);
                let test = Test {
                    name: "plan".into(),
                    location: Location::new(workspace.relative(&harness.root), 1),
                    first_line: 1,
                    kind: TestKind::Trial,
                    target: Some(harness.id.clone()),
                    should_panic: false,
                };
                claims.claimed.push((decided.map(|trial| indices[&trial.case]).collect(), test));
            }
            (Ok(_), None) => claims.diagnostics.push(
                Diagnostic::warning(
                    "unused-plan",
                    "no harness runs this plan, so it claims nothing",
                )
                .at(location)
                .help("call `.fixture(..)` on the `Harness` of a test target in its package"),
            ),
        }
    }
    claims
}

/// The package's plan, if the planner would make the very same one now.
///
/// Its own digest proves little, since anyone can compute it again.
pub fn load_fresh(
    workspace: &Workspace,
    config: &Config,
    package: &Package,
    scope: &Scope<'_>,
) -> Result<Frozen, Diagnostic> {
    let name = workspace.relative(&path_of(package));
    let location = Location::new(&*name, 1);
    let help = format!("run `cargo adversarial plan -p {}`, and commit the plan", package.name);
    let frozen = Frozen::load(&path_of(package), &name).map_err(|it| it.at(location.clone()))?;
    let Some(frozen) = frozen else {
        let message = format!("`{}` has a fixture, but no plan", package.name);
        return Err(Diagnostic::warning("missing-plan", message).help(help));
    };
    let old = &frozen.plan;
    let (history, proposal) = (old.history.clone(), old.proposal.clone());
    let new =
        planner::make(scope, config, Steering { budget: Some(old.budget), history, proposal })?;
    if new == *old {
        return Ok(frozen);
    }
    let message = format!("{name} is stale, and claims nothing: {}", difference(old, &new));
    Err(Diagnostic::error("stale-plan", message).at(location).help(help))
}

fn difference(old: &Plan, new: &Plan) -> &'static str {
    if old.oracle_version != new.oracle_version {
        "it was made for other oracles"
    } else if old.provenance.interface_sha256 != new.provenance.interface_sha256 {
        "its operations have changed"
    } else if old.provenance.generators_sha256 != new.provenance.generators_sha256 {
        "the generators now give other cases"
    } else if old.policy != new.policy {
        "the policy has changed"
    } else {
        "the planner now makes another of these cases and declared outcomes"
    }
}

/// A setting that names nothing is a slip, and leaves cases undecided without a word.
fn unused_settings(
    workspace: &Workspace,
    config: &Config,
    operations: &[Operation],
    cases: &[Case],
) -> Vec<Diagnostic> {
    let mut unused = Vec::new();
    for (name, own) in &config.plan.package {
        let warn =
            |message| Diagnostic::warning("plan-setting", message).at(config.location_of(name));
        if workspace.package(name).is_none() {
            let nearest = text::nearest(name, workspace.packages.iter().map(|it| &it.name));
            let help = nearest.map(|nearest| format!("did you mean `{nearest}`?"));
            unused.push(Diagnostic { help, ..warn(format!("no package is named `{name}`")) });
        } else if !own.package.is_empty() {
            unused.push(warn(format!("`package` within the plan of `{name}` has no effect")));
        }
    }
    let tables = config.plan.package.values().chain([&config.plan]);
    for id in tables.flat_map(|table| table.outcomes.keys()) {
        let named = |pattern| cases.iter().any(|it| names(&pattern, &operations[it.operation], it));
        if !id.parse().is_ok_and(named) {
            let message = format!("the outcome of `{id}` is declared, but there is no such case");
            unused.push(Diagnostic::warning("plan-setting", message).at(config.location_of(id)));
        }
    }
    unused
}
