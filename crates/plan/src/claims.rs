//! Which cases the workspace's plans claim.

use super::planner::{self, Steering, names};
use super::{Frozen, Plan, Scope, path_of};
use adversarial_core::case::Case;
use adversarial_core::workspace::{Package, Workspace};
use adversarial_model::config::Config;
use adversarial_model::diagnostic::{Diagnostic, Location};
use adversarial_model::operation::Operation;
use adversarial_model::text;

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
    let help = format!(
        "run `cargo adversarial plan -p {}`, and commit the plan",
        package.name
    );
    let frozen = Frozen::load(&path_of(package), &name).map_err(|it| it.at(location.clone()))?;
    let Some(frozen) = frozen else {
        let message = format!("`{}` has a fixture, but no plan", package.name);
        return Err(Diagnostic::warning("missing-plan", message).help(help));
    };
    let old = &frozen.plan;
    let (history, proposal) = (old.history.clone(), old.proposal.clone());
    let new = planner::make(
        scope,
        config,
        Steering {
            budget: Some(old.budget),
            history,
            proposal,
        },
    )?;
    if new == *old {
        return Ok(frozen);
    }
    let message = format!(
        "{name} is stale, and claims nothing: {}",
        difference(old, &new)
    );
    Err(Diagnostic::error("stale-plan", message)
        .at(location)
        .help(help))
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
pub fn unused_settings(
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
            unused.push(Diagnostic {
                help,
                ..warn(format!("no package is named `{name}`"))
            });
        } else if !own.package.is_empty() {
            unused.push(warn(format!(
                "`package` within the plan of `{name}` has no effect"
            )));
        }
    }
    let tables = config.plan.package.values().chain([&config.plan]);
    for id in tables.flat_map(|table| table.outcomes.keys()) {
        let named = |pattern| {
            cases
                .iter()
                .any(|it| names(&pattern, &operations[it.operation], it))
        };
        if !id.parse().is_ok_and(named) {
            let message = format!("the outcome of `{id}` is declared, but there is no such case");
            unused.push(Diagnostic::warning("plan-setting", message).at(config.location_of(id)));
        }
    }
    unused
}
