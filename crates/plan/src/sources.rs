//! Digests of the code that a run was of, so that evidence of different code is not merged.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use crate::format::{digest, sha256};
use crate::scope::Scope;
use adversarial_core::workspace::{TargetId, TargetKind, Workspace};

/// Of the Rust files in the libraries and programs that hold the scope's operations.
pub fn source_digest(workspace: &Workspace, scope: &Scope<'_>) -> String {
    let packages = BTreeSet::from_iter(scope.operations().map(|(_, it)| &*it.package));
    let is_product = |kind| matches!(kind, TargetKind::Lib | TargetKind::Bin);
    folders_of(workspace, |id| {
        packages.contains(&*id.package) && is_product(id.kind)
    })
}

/// Of the Rust files in the folder of a harness, or of a service's binary.
pub fn fixture_digest(workspace: &Workspace, harness: &TargetId) -> String {
    folders_of(workspace, |id| id == harness)
}

fn folders_of(workspace: &Workspace, selects: impl Fn(&TargetId) -> bool) -> String {
    let targets = workspace
        .packages
        .iter()
        .flat_map(|package| &package.targets);
    let folders = targets
        .filter(|target| selects(&target.id))
        .filter_map(|target| target.root.parent());
    let entries = BTreeSet::from_iter(folders)
        .into_iter()
        .flat_map(walkdir::WalkDir::new)
        .flatten();
    let files = entries.filter(|entry| {
        entry
            .path()
            .extension()
            .is_some_and(|extension| extension == "rs")
    });
    let digests = files.map(|file| (workspace.relative(file.path()), of_file(file.path())));
    digest(&BTreeMap::from_iter(digests))
}

/// The same whichever line endings git gave the file.
fn of_file(path: &Path) -> String {
    sha256(
        fs::read_to_string(path)
            .unwrap_or_default()
            .replace("\r\n", "\n")
            .as_bytes(),
    )
}
