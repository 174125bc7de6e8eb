//! Frozen plans: making them, running them, and replaying their evidence.

mod consent;
mod evidence;
mod executor;
mod freshness;
pub mod invoicing;
mod lab;
mod oracles;
mod planning;
mod stand_in;
mod upgrade;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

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
        String::from_iter(tables.flat_map(|table| ["\n[", table])),
    );
    project
}

/// The plan in a project's file.
fn plan(project: &Project) -> Value {
    serde_json::from_str::<Value>(&project.read(PLAN)).unwrap()["plan"].take()
}

/// A copy of a project, with a harness that all its copies share.
struct Built {
    project: Project,
    binary: &'static Path,
}

impl Built {
    fn lab() -> Self {
        static BINARY: OnceLock<PathBuf> = OnceLock::new();
        Self::new(example("ownership-lab"), "lab", &BINARY)
    }

    fn invoicing() -> Self {
        static BINARY: OnceLock<PathBuf> = OnceLock::new();
        Self::new(example("invoicing"), "invoicing", &BINARY)
    }

    fn unruly() -> Self {
        static BINARY: OnceLock<PathBuf> = OnceLock::new();
        Self::new(Project::fixture("unruly"), "unruly", &BINARY)
    }

    fn new(project: Project, name: &str, binary: &'static OnceLock<PathBuf>) -> Self {
        let build = || {
            let built =
                project.cargo(&["test", "--test=plan", "--no-run", "--message-format=json"]);
            let lines = built.success().stdout.lines();
            let mut messages = lines.flat_map(serde_json::from_str::<Value>);
            let built =
                messages.find_map(|message| message["executable"].as_str().map(PathBuf::from));
            // Another copy of the project may be built over it.
            let (built, folder) = (
                built.unwrap(),
                Path::new(env!("CARGO_TARGET_TMPDIR")).join(name),
            );
            let own = folder.join(built.file_name().unwrap());
            let _ = fs::remove_dir_all(&folder);
            fs::create_dir_all(&folder).unwrap();
            fs::hard_link(&built, &own).unwrap();
            own
        };
        let binary = binary.get_or_init(build);
        Self { project, binary }
    }

    /// The harness, set to write its evidence to this file of the project.
    fn command(&self, evidence: &str) -> Command {
        let mut command = self.project.command(self.binary);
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
