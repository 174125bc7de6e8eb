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
use std::sync::Mutex;

use adversarial_tests::{Project, repository};

/// A fixture that starts a binary which is built once, so that no test builds over one that runs.
fn prebuilt(name: &'static str) -> Project {
    static BUILT: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let (project, mut built) = (Project::fixture(name), BUILT.lock().unwrap());
    if built.insert(name) {
        project.cargo(&["build"]).success();
    }
    let binary = repository().join("target/e2e/debug").join(name);
    project.replace(
        "adversarial.toml",
        "[service]",
        &format!("[service]\ncommand = [{binary:?}]"),
    );
    project
}
