//! Whether a package's committed plan is the one that its source calls for.

use adversarial_core::workspace::{Package, Workspace};
use adversarial_model::config::Config;
use adversarial_model::diagnostic::{Diagnostic, Location};

use crate::format::{Frozen, ORACLE_VERSION, Plan};
use crate::planner::{self, Steering};
use crate::scope::{Scope, path_of};

/// The package's plan, if it has one.
pub fn load(workspace: &Workspace, package: &Package) -> Result<Option<Frozen>, Diagnostic> {
    let name = workspace.relative(&path_of(package));
    Frozen::load(&path_of(package), &name).map_err(|fault| fault.at(Location::new(&*name, 1)))
}

/// The package's plan, if the planner would make the very same one now. One that an earlier
/// release made is planned again, with what steered it.
///
/// Its own digest proves little, since anyone can compute it again.
pub fn load_fresh(
    workspace: &Workspace,
    config: &Config,
    package: &Package,
    scope: &Scope<'_>,
) -> Result<Frozen, Diagnostic> {
    let help = format!(
        "run `cargo adversarial plan -p {}`, and commit the plan",
        package.name
    );
    let Some(frozen) = load(workspace, package)? else {
        let message = format!("`{}` has a fixture, but no plan", package.name);
        return Err(Diagnostic::warning("missing-plan", message).help(help));
    };
    let new = planner::make(scope, config, Steering::of(&frozen.plan))?;
    if frozen.plan.oracle_version < ORACLE_VERSION {
        return Ok(Frozen::new(new));
    }
    if new == frozen.plan {
        return Ok(frozen);
    }
    let name = workspace.relative(&path_of(package));
    let message = format!("{name} is stale: {}", difference(&frozen.plan, &new));
    Err(Diagnostic::error("stale-plan", message)
        .at(Location::new(name, 1))
        .help(help))
}

fn difference(old: &Plan, new: &Plan) -> &'static str {
    if old.oracle_version != new.oracle_version {
        "it was made for newer oracles"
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
