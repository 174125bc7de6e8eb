//! A fixture of the service that `cargo adversarial run` starts, with the users that it makes.

use std::cell::RefCell;
use std::env;
use std::future::ready;
use std::path::PathBuf;
use std::process::Command;

use adversarial_core::config::PlanConfig;
use adversarial_plan::{FixtureProcess, Service};

use super::Fixture;

impl Fixture {
    /// The package's service, started as `cargo adversarial run` starts it, with its users signed
    /// in. It needs that command, and the plan that a run has left.
    ///
    /// # Panics
    ///
    /// If the service cannot be started.
    pub fn service() -> Self {
        /// It may have to be built first.
        const SECONDS: u32 = 1800;
        let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
        command.args(["adversarial", "run", "--serve"]);
        command.args(env::var("CARGO_PKG_NAME").map(|package| format!("--package={package}")));
        let policy = PlanConfig {
            max_seconds: Some(SECONDS),
            ..PlanConfig::default()
        }
        .policy("");
        let mut process = FixtureProcess::new(command, &policy, &PathBuf::new());
        let setup = process
            .reset(true)
            .unwrap_or_else(|halt| panic!("{halt}\nhelp: try `cargo adversarial run`"));
        let process = RefCell::new(process);
        let mut fixture =
            Self::at_once(move |requests, _| Box::pin(ready(process.borrow_mut().send(&requests))));
        fixture.setup = setup;
        fixture
    }
}
