//! Whether a probe would surely have seen an honest test. Only then does silence count against one.

use std::collections::BTreeSet;

use adversarial_core::assessment::Entry;
use adversarial_core::marker::Test;
use adversarial_core::operation::{Operation, Param, Probe, Transport};
use adversarial_core::oracle::Oracle;
use adversarial_core::workspace::{TargetId, TargetKind, Workspace};

/// How this test could be honest, and yet pass no probe.
pub fn blind_spot(workspace: &Workspace, entry: Entry<'_>, test: &Test) -> Option<&'static str> {
    let (operation, target) = (entry.operation, test.target.as_ref());
    match operation.probe {
        Probe::None if !operation.annotated => {
            Some("the operation has no probe: add `#[adversarial_operation]`, or record requests")
        }
        Probe::None => Some("the operation's function cannot hold a probe"),
        Probe::UnitTests
            if !target.is_some_and(|target| is_own_crate(workspace, target, operation)) =>
        {
            Some("within `cfg_attr(test, ..)`, a probe is only in its own crate's unit tests")
        }
        _ if !target
            .is_some_and(|target| depends_on(workspace, &target.package, &operation.package)) =>
        {
            Some("the test can only meet the operation in another program")
        }
        _ if may_be_refused_on_the_way(entry) => {
            Some("the input may have been refused before the operation was entered")
        }
        _ => None,
    }
}

fn may_be_refused_on_the_way(entry: Entry<'_>) -> bool {
    match (entry.case.oracle(), entry.operation.transport) {
        (Oracle::Accept | Oracle::Clamp | Oracle::Once | Oracle::SameAnswer, _) => false,
        // By middleware, or by an extractor.
        (_, Transport::Http | Transport::Grpc | Transport::Graphql | Transport::Rpc)
        | (Oracle::Deny, _) => true,
        // By the constructor of the argument's type.
        (Oracle::Reject | Oracle::Survive | Oracle::Manual, _) => {
            entry.param().is_some_and(|param| !holds_anything(param))
        }
        _ => false,
    }
}

/// Whether it is an argument of a standard type, which checks nothing.
fn holds_anything(param: &Param) -> bool {
    let name = &*param.type_name;
    let is_standard = !name.starts_with(char::is_uppercase)
        || [
            "String", "Vec", "VecDeque", "HashSet", "BTreeSet", "HashMap", "BTreeMap",
        ]
        .contains(&name);
    is_standard && param.declared_as.is_none()
}

/// A program that shares its name with the library links an ordinary build of that library.
fn is_own_crate(workspace: &Workspace, target: &TargetId, operation: &Operation) -> bool {
    let names_it =
        |id: &TargetId| operation.path.split("::").next() == Some(&id.name.replace('-', "_"));
    let targets = workspace
        .package(&operation.package)
        .into_iter()
        .flat_map(|package| &package.targets);
    let mut crates = targets.filter(|other| {
        matches!(other.id.kind, TargetKind::Lib | TargetKind::Bin) && names_it(&other.id)
    });
    crates.next().is_some_and(|only| only.id == *target) && crates.next().is_none()
}

fn depends_on(workspace: &Workspace, tester: &str, package: &str) -> bool {
    let (mut pending, mut seen) = (vec![tester], BTreeSet::from([tester]));
    while let Some(name) = pending.pop() {
        let dependencies = workspace
            .package(name)
            .into_iter()
            .flat_map(|package| &package.dependencies);
        let linked = dependencies
            .filter(|used| used.path.is_some() && (name == tester || !used.development));
        pending.extend(
            linked
                .map(|used| used.package.as_str())
                .filter(|name| seen.insert(name)),
        );
    }
    seen.contains(package)
}
