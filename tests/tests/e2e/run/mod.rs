//! `run`, on services that are started as they ship.

#[cfg(unix)]
mod bad_services;
mod bulletin;
mod invoicing;
mod lockers;
#[cfg(unix)]
mod misbehaving;
mod notes;
mod pastes;
mod record;
#[cfg(unix)]
mod safety;
mod shortener;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Mutex;

use adversarial_tests::{Project, repository};

/// A fixture's binary. It is built once, so that no test builds over one that runs.
fn binary_of(name: &'static str) -> PathBuf {
    static BUILT: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut built = BUILT.lock().unwrap();
    if built.insert(name) {
        Project::fixture(name).cargo(&["build"]).success();
    }
    repository().join("target/e2e/debug").join(name)
}

/// A fixture that starts that binary.
fn prebuilt(name: &'static str) -> Project {
    let (project, binary) = (Project::fixture(name), binary_of(name));
    project.replace(
        "adversarial.toml",
        "[service]",
        &format!("[service]\ncommand = [{binary:?}]"),
    );
    project
}
