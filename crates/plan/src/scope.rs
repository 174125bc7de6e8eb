//! The operations and cases that one package's plan is about.

use std::collections::BTreeSet;
use std::path::PathBuf;

use rustc_hash::FxHashMap;
use serde_json::json;

use crate::format::{FILE, Provenance, sha256};
use adversarial_core::assessment::interface_digest;
use adversarial_core::case::Case;
use adversarial_core::workspace::{Package, Workspace};
use adversarial_model::operation::{Operation, Transport, shorten_names};

/// The HTTP operations of a package, and of the workspace's members that it depends on.
///
/// Nothing outside it can change the plan, not even by making a name ambiguous.
pub struct Scope<'a> {
    /// The package whose harness runs the plan.
    pub package: &'a str,
    pub(crate) members: Vec<Member<'a>>,
}

/// An operation within a scope.
pub(crate) struct Member<'a> {
    /// Its shortest name among the members.
    pub name: String,
    pub operation: &'a Operation,
    /// Its cases, each with its index among all.
    pub cases: Vec<(usize, &'a Case)>,
}

impl Member<'_> {
    pub fn id(&self, case: &Case) -> String {
        [&self.name, case.param_name(self.operation), &case.kind.name].join("/")
    }
}

impl<'a> Scope<'a> {
    /// The scope of `package`, given all the workspace's operations and cases.
    pub fn new(
        workspace: &Workspace,
        package: &'a str,
        operations: &'a [Operation],
        cases: &'a [Case],
    ) -> Self {
        let packages = reached_from(workspace, package);
        let is_reached = |name: &str| packages.iter().any(|package| package.name == name);
        Self::select(package, operations, cases, |operation| {
            is_reached(&operation.package)
        })
    }

    /// The scope of these operations, whatever their package.
    pub fn of(package: &'a str, operations: &'a [Operation], cases: &'a [Case]) -> Self {
        Self::select(package, operations, cases, |_| true)
    }

    fn select(
        package: &'a str,
        operations: &'a [Operation],
        cases: &'a [Case],
        selects: impl Fn(&Operation) -> bool,
    ) -> Self {
        let is_member = |&(_, operation): &(_, &Operation)| {
            operation.transport == Transport::Http && selects(operation)
        };
        let selected = Vec::from_iter(operations.iter().enumerate().filter(is_member));
        let mut named = Vec::from_iter(
            selected
                .iter()
                .map(|(_, operation)| Operation::new(&*operation.path)),
        );
        shorten_names(&mut named);
        let mut by_operation = FxHashMap::<_, Vec<_>>::default();
        for (index, case) in cases.iter().enumerate() {
            by_operation
                .entry(case.operation)
                .or_default()
                .push((index, case));
        }
        let members = selected
            .into_iter()
            .zip(named)
            .map(|((index, operation), named)| Member {
                name: named.name,
                operation,
                cases: by_operation.remove(&index).unwrap_or_default(),
            });
        Self {
            package,
            members: members.collect(),
        }
    }

    /// Each operation, with the plan's name for it.
    pub fn operations(&self) -> impl Iterator<Item = (&str, &Operation)> {
        self.members
            .iter()
            .map(|member| (&*member.name, member.operation))
    }

    /// The index of each case among all, by its id in the plan.
    pub fn case_indices(&self) -> FxHashMap<String, usize> {
        let cases = self.members.iter().flat_map(|member| {
            member
                .cases
                .iter()
                .map(move |&(index, case)| (member.id(case), index))
        });
        cases.collect()
    }

    pub(crate) fn provenance(&self) -> Provenance {
        let (mut interface, mut derived) = (String::new(), String::new());
        for member @ Member {
            operation, cases, ..
        } in &self.members
        {
            interface += &interface_digest(operation);
            for (_, case) in cases {
                let case = (member.id(case), case.input(), case.oracle());
                derived += &json!(case).to_string();
            }
        }
        Provenance {
            interface_sha256: sha256(interface.as_bytes()),
            generators_sha256: sha256(derived.as_bytes()),
        }
    }
}

/// The package, and the members that its tests are built with.
pub fn reached_from<'w>(workspace: &'w Workspace, package: &str) -> Vec<&'w Package> {
    let mut reached = Vec::from_iter(workspace.package(package));
    let (mut seen, mut next) = (BTreeSet::from([package]), 0);
    while let Some(&from) = reached.get(next) {
        let built = from.dependencies.iter().filter(|dependency| {
            dependency.path.is_some() && (next == 0 || !dependency.development)
        });
        let new = built.filter(|dependency| seen.insert(&dependency.package));
        reached.extend(new.filter_map(|dependency| workspace.package(&dependency.package)));
        next += 1;
    }
    reached
}

/// Where a package's plan is, or would be.
pub fn path_of(package: &Package) -> PathBuf {
    package.manifest.with_file_name(FILE)
}
