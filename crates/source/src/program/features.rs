//! The features that each package has under `cargo test --workspace`.

use std::collections::BTreeSet;

use crate::workspace::{Dependency, Workspace};
use adversarial_model::config::TestBuild;

/// One set for each package, in the order of [`Workspace::readable`].
pub fn resolve(workspace: &Workspace, build: &TestBuild) -> Vec<BTreeSet<String>> {
    // Each entry is as in a `[features]` table: `name`, `dep:name` or `name/feature`.
    let mut pending = Vec::new();
    for (index, package) in workspace.readable().enumerate() {
        let asked = |name: &&String| {
            let qualified = format!("{}/{name}", package.name);
            build.all_features
                || *name == "default"
                || build
                    .features
                    .iter()
                    .any(|asked| asked == *name || *asked == qualified)
        };
        pending.extend(
            package
                .features
                .keys()
                .filter(asked)
                .map(|name| (index, name.clone())),
        );
        for dependency in package.dependencies.iter().filter(|it| !it.conditional) {
            // Only a feature can ask whether a dependency is on.
            if !package.features.is_empty() {
                pending.push((index, format!("dep:{}", key(dependency))));
            }
            pending.extend(asked_of(workspace, dependency, &dependency.features));
        }
    }
    let mut enabled = vec![BTreeSet::new(); workspace.readable().count()];
    while let Some((index, entry)) = pending.pop() {
        if !enabled[index].insert(entry.clone()) {
            continue;
        }
        let package = workspace.readable_at(index);
        let named = |name| {
            package
                .dependencies
                .iter()
                .filter(move |it| key(it) == name)
        };
        let own = |entry: &str| (index, entry.to_owned());
        if let Some(name) = entry.strip_prefix("dep:") {
            for dependency in named(name).filter(|it| it.optional) {
                pending.extend(asked_of(workspace, dependency, &dependency.features));
            }
            let weak = format!("{name}?/");
            let waiting = enabled[index]
                .iter()
                .filter(|entry| entry.starts_with(&weak));
            pending.extend(waiting.map(|entry| own(&entry.replace('?', ""))));
        } else if let Some((name, _)) = entry.split_once("?/") {
            if enabled[index].contains(&format!("dep:{name}")) {
                pending.push(own(&entry.replace('?', "")));
            }
        } else if let Some((name, feature)) = entry.split_once('/') {
            for dependency in named(name) {
                pending.extend(asked_of(workspace, dependency, &[feature.to_owned()]));
                if dependency.optional {
                    pending.push(own(&format!("dep:{name}")));
                    pending.extend(package.features.contains_key(name).then(|| own(name)));
                }
            }
        } else {
            pending.extend(
                package
                    .features
                    .get(&entry)
                    .into_iter()
                    .flatten()
                    .map(|it| own(it)),
            );
        }
    }
    enabled
}

fn key(dependency: &Dependency) -> &str {
    dependency.rename.as_ref().unwrap_or(&dependency.package)
}

fn asked_of(workspace: &Workspace, of: &Dependency, features: &[String]) -> Vec<(usize, String)> {
    let Some(member) = workspace.index_of(of) else {
        return Vec::new();
    };
    features
        .iter()
        .map(|feature| (member, feature.clone()))
        .collect()
}
