//! Frozen plans: making them, running them, and replaying their evidence.

mod evidence;
mod invoicing;
mod lab;
mod oracles;
mod planning;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use adversarial_tests::{Project, Run, repository};
use serde_json::Value;

const PLAN: &str = "adversarial.plan.json";

/// A copy of an example, with its committed plan and the policy that this repository gives it.
fn example(name: &str) -> Project {
    let config = fs::read_to_string(repository().join("adversarial.toml")).unwrap();
    let own = format!("plan.package.{name}");
    let tables = config.split("\n[").filter(|table| table.starts_with(&own));
    let project = Project::example(name);
    project.write(
        "adversarial.toml",
        String::from_iter(tables.flat_map(|it| ["\n[", it])),
    );
    project
}

/// A project's harness, built once to be run many times.
struct Built {
    project: Project,
    binary: PathBuf,
}

impl Built {
    fn new(project: Project) -> Self {
        let built = project.cargo(&["test", "--test=plan", "--no-run", "--message-format=json"]);
        let messages = built
            .success()
            .stdout
            .lines()
            .map(serde_json::from_str::<Value>);
        let binary = messages
            .flatten()
            .find_map(|it| Some(it["executable"].as_str()?.to_owned()));
        // Another copy of the project may be built over it.
        let binary = PathBuf::from(binary.unwrap());
        let own = project.root().join(binary.file_name().unwrap());
        fs::hard_link(&binary, &own)
            .or_else(|_| fs::copy(&binary, &own).map(drop))
            .unwrap();
        Self {
            project,
            binary: own,
        }
    }

    /// The harness, set to write its evidence to this file of the project.
    fn command(&self, evidence: &str) -> Command {
        let mut command = self.project.command(&self.binary);
        for inherited in ["CARGO_PKG_NAME", "NEXTEST_RUN_ID"] {
            command.env_remove(inherited);
        }
        command.env("CARGO_MANIFEST_DIR", self.project.root());
        command.env("ADVERSARIAL_EVIDENCE", evidence);
        command
    }

    fn run(&self, evidence: &str, arguments: &[&str]) -> Run {
        Run::of(self.command(evidence).args(arguments))
    }

    /// What `replay` says of one run.
    fn replayed(&self, evidence: &str) -> Value {
        self.project
            .run(&["replay", evidence, "--format=json"])
            .json()["runs"][0]
            .take()
    }

    /// Writes the trials of these cases as ordinary tests, beside the harness's own fixture.
    fn write_regressions(&self, trials: &[(String, String)]) {
        let harness = self.project.read("tests/plan.rs");
        let (fixture, _main) = harness.split_once("fn main").unwrap();
        let mut source = fixture.replace("use adversarial_runtime::Harness;", "#[deny(warnings)]");
        for (evidence, case) in trials {
            source += &self
                .project
                .run(&["replay", evidence, "--test", case])
                .success()
                .stdout;
        }
        self.project.write("tests/regressions.rs", source);
    }
}
