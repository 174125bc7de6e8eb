//! What a run drives: the service's own binary, or else a package's fixture.

use std::cmp::Reverse;
use std::io::BufReader;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, thread};

use adversarial_core::config::Policy;
use adversarial_core::diagnostic::Diagnostic;
use adversarial_core::operation::{Operation, Transport};
use adversarial_core::pipeline::Analysis;
use adversarial_core::workspace::{Package, TargetId};
use adversarial_plan::{FixtureProcess, Roster, Stated, Worker, reached_from};
use adversarial_run::{Binary, Supervisor, add_users_file};
use adversarial_service::{Limits, Program, binaries, starter_table};
use anyhow::{Context as _, Result, bail};
use cargo_metadata::Message;

use crate::context::Context;

/// A service that is built, and ready to be started.
pub struct Target<'a> {
    pub package: &'a Package,
    pub policy: Policy,
    pub roster: Roster,
    launch: Launch,
}

enum Launch {
    Binary(Box<Program>),
    Fixture(TargetId, PathBuf),
}

impl<'a> Target<'a> {
    pub fn build(analysis: &'a Analysis, context: &Context) -> Result<Self> {
        let Analysis {
            workspace, config, ..
        } = analysis;
        let named = match &context.packages[..] {
            [] => None,
            [only] => Some(&**only),
            _ => bail!(Diagnostic::fatal("usage", "a run is of one package")),
        };
        let (name, launch) = match &config.service {
            Some(service) => {
                let program = Program::build(workspace, service, named)?;
                (
                    program.package().to_owned(),
                    Launch::Binary(Box::new(program)),
                )
            }
            None => {
                let harness = fixture_target(analysis, context)?;
                (
                    harness.package.clone(),
                    Launch::Fixture(harness.clone(), build_harness(analysis, harness, context)?),
                )
            }
        };
        let package = workspace
            .package(&name)
            .context("the service is in no package of the workspace")?;
        let policy = adversarial_plan::policy(config, &name)?;
        let mut stated = Stated::load(&workspace.root, config, &name)?;
        if let Some(file) = config
            .plan
            .tables(&name)
            .rev()
            .find_map(|table| table.users_file.as_ref())
        {
            if matches!(launch, Launch::Fixture(..)) {
                let fault =
                    Diagnostic::fatal("config", "`users_file` has no effect without `[service]`");
                bail!(
                    fault
                        .at(config.location_of("users_file"))
                        .help("give the fixture its actors")
                );
            }
            add_users_file(&mut stated, &workspace.root, file, &policy)?;
        }
        Ok(Self {
            package,
            policy,
            roster: Roster::new(stated),
            launch,
        })
    }

    /// The harness or the binary, if cargo built it.
    pub fn id(&self) -> Option<&TargetId> {
        match &self.launch {
            Launch::Binary(program) => program.binary(),
            Launch::Fixture(harness, _) => Some(harness),
        }
    }

    /// Starts the service, and lends it to `job`. Also gives the end of its log.
    pub fn with_workers<T>(
        &self,
        analysis: &Analysis,
        supervisor: &Supervisor,
        job: impl FnOnce(&mut [Worker<'_>]) -> Result<T>,
    ) -> Result<(T, String)> {
        let program = match &self.launch {
            Launch::Binary(program) => program,
            Launch::Fixture(_, executable) => {
                let mut command = Command::new(executable);
                let folder = self.package.manifest.with_file_name("");
                command
                    .current_dir(&folder)
                    .env("CARGO_MANIFEST_DIR", &folder)
                    .env("CARGO_PKG_NAME", &self.package.name);
                let fixture = FixtureProcess::new(command, &self.policy, &analysis.workspace.root);
                return Ok((
                    job(&mut [Worker::new(supervisor.watch(fixture), &self.roster, 0)])?,
                    String::new(),
                ));
            }
        };
        let answer_time = Duration::from_secs(self.policy.max_seconds.into());
        let running = program.start(Limits {
            answer_time,
            response_bytes: self.policy.max_response_bytes as usize,
        })?;
        let variables = analysis
            .config
            .service
            .iter()
            .flat_map(|service| service.env.clone());
        let binary = Binary::new(running, self.policy.max_seconds, variables.collect());
        // A request spends part of its time waiting for a disk or a database.
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let count = Roster::MOST_WORKERS.min(2 * cores);
        let mut workers =
            Vec::from_iter((0..count).map(|number| {
                Worker::new(supervisor.watch(binary.connect()), &self.roster, number)
            }));
        let done = job(&mut workers)?;
        let log = binary.end_of_log();
        binary.stop()?;
        Ok((done, log))
    }
}

fn fixture_target<'a>(analysis: &'a Analysis, context: &Context) -> Result<&'a TargetId> {
    let harnesses = analysis
        .harnesses
        .iter()
        .filter(|harness| harness.registers_fixture && context.selects(&harness.id.package));
    match Vec::from_iter(harnesses.map(|harness| &harness.id))[..] {
        [] => {
            let message = format!(
                "there is no service to run. Put this in adversarial.toml, and fill it in:\n\n{}",
                starter_table(&analysis.workspace, &likeliest_service(analysis))
            );
            bail!(Diagnostic::fatal("run", message).help("docs/service.md says what each key does"))
        }
        [first, .., last] if first.package != last.package => {
            bail!(
                Diagnostic::fatal("usage", "several packages have a fixture")
                    .help(format!("name one, such as `-p {}`", first.package))
            )
        }
        [first, ..] => Ok(first),
    }
}

/// The package whose binary serves the most operations, and then the members that it uses.
fn likeliest_service(analysis: &Analysis) -> Vec<&Package> {
    let workspace = &analysis.workspace;
    let has_binary = |package: &&Package| binaries(package).next().is_some();
    let candidates = workspace.packages.iter().filter(has_binary);
    let best = candidates
        .map(|package| reached_from(workspace, &package.name))
        .min_by_key(|packages| {
            let is_served = |operation: &&Operation| {
                operation.transport == Transport::Http
                    && packages
                        .iter()
                        .any(|package| package.name == operation.package)
            };
            let served = analysis.assessment.operations().iter().filter(is_served);
            (Reverse(served.count()), packages.len())
        });
    best.unwrap_or_else(|| workspace.packages.iter().collect())
}

/// Builds the harness as `cargo test` would, and gives its program.
fn build_harness(analysis: &Analysis, harness: &TargetId, context: &Context) -> Result<PathBuf> {
    let tests = &analysis.config.tests;
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo
        .current_dir(&analysis.workspace.root)
        .stdout(Stdio::piped());
    cargo.args([
        "test",
        "--no-run",
        "--message-format=json-render-diagnostics",
        "--package",
        &harness.package,
        "--test",
        &harness.name,
    ]);
    cargo.args(
        tests
            .features
            .iter()
            .map(|feature| format!("--features={feature}")),
    );
    cargo
        .args(tests.all_features.then_some("--all-features"))
        .args(context.quiet.then_some("--quiet"));
    let mut child = cargo.spawn().context("cannot start cargo")?;
    let messages = Message::parse_stream(BufReader::new(
        child.stdout.take().context("cargo has no output")?,
    ));
    let built = messages.flatten().filter_map(|message| match message {
        Message::CompilerArtifact(artifact)
            if artifact.target.name == harness.name && artifact.target.is_test() =>
        {
            artifact.executable
        }
        _ => None,
    });
    match (built.last(), child.wait()?.success()) {
        (Some(executable), true) => Ok(executable.into()),
        _ => bail!(Diagnostic::fatal(
            "run",
            format!("the harness `{}` does not build", harness.name)
        )),
    }
}
