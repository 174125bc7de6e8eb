//! The build with probes, and the test binaries that come of it.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::env;
use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::SystemTime;

use adversarial_core::config::Config;
use adversarial_core::diagnostic::Diagnostic;
use adversarial_core::marker::{Test, TestKind};
use adversarial_core::workspace::{TargetId, Workspace};
use adversarial_exchange::Redactor;
use anyhow::{Context as _, Result, ensure};
use cargo_metadata::{Artifact, Message};
use serde::{Deserialize, Serialize};

use super::{SuiteArgs, runner};
use crate::context::Context;

/// Set while building, it makes the attributes and the recorder expand to their probes.
pub const PROBES: &str = "ADVERSARIAL_PROBES";

/// Lets all processes of a harness share one scan.
static RUN_ID: LazyLock<String> =
    LazyLock::new(|| format!("{} {:?}", std::process::id(), SystemTime::now()));

/// Cargo, with the arguments that select our build.
pub struct Cargo {
    pub target_directory: PathBuf,
    root: PathBuf,
    host: String,
    arguments: Vec<OsString>,
    pub quiet: bool,
}

/// A test binary, and the surroundings in which cargo would run it.
#[derive(Serialize, Deserialize)]
pub struct Binary {
    pub executable: PathBuf,
    pub directory: PathBuf,
    pub environment: Vec<(OsString, OsString)>,
}

/// The tests in a binary, by the function that they come from.
#[derive(Default)]
pub struct Listed {
    ordinary: Vec<String>,
    trials: HashMap<String, Vec<String>>,
}

impl Cargo {
    pub fn new(
        context: &Context,
        workspace: &Workspace,
        config: &Config,
        args: &SuiteArgs,
        tests: &[&Test],
    ) -> Result<Self> {
        let target_directory = workspace.target_directory.join("adversarial");
        let mut arguments: Vec<OsString> = vec!["--tests".into(), "--target-dir".into()];
        arguments.push(target_directory.clone().into());

        let tested: BTreeSet<_> = tests
            .iter()
            .filter_map(|test| Some(&test.target.as_ref()?.package))
            .collect();
        let names = workspace.packages.iter().map(|package| &package.name);
        let unneeded = names.filter(|name| !context.selects(name) && !tested.contains(name));
        arguments.push("--workspace".into());
        arguments.extend(unneeded.map(|name| format!("--exclude={name}").into()));

        arguments.extend(
            BTreeSet::from_iter(&config.tests.features)
                .iter()
                .map(|it| format!("--features={it}").into()),
        );
        let color = anstream::ColorChoice::global();
        let flags = [
            ("--color=always", color == anstream::ColorChoice::Always),
            ("--color=never", color == anstream::ColorChoice::Never),
            ("--all-features", config.tests.all_features),
            ("--no-default-features", args.no_default_features),
            ("--release", args.release),
            ("--locked", args.locked),
            ("--offline", args.offline),
        ];
        arguments.extend(
            flags
                .into_iter()
                .filter(|(_, on)| *on)
                .map(|(flag, _)| flag.into()),
        );
        let (root, quiet) = (workspace.root.clone(), context.quiet);
        Ok(Self {
            target_directory,
            root,
            host: host()?,
            arguments,
            quiet,
        })
    }

    /// A subcommand that starts this program, with these arguments, in place of each test binary.
    pub fn command(&self, subcommand: &[&str], runner: runner::Mode) -> Result<Command> {
        let runner = toml_edit::Array::from_iter(runner.command_line()?);
        let mut command = cargo();
        command
            .current_dir(&self.root)
            .env(PROBES, "1")
            .args(subcommand)
            .args(&self.arguments);
        command
            .arg("--config")
            .arg(format!("target.\"{}\".runner={runner}", self.host));
        Ok(command)
    }

    /// Cargo sets dozens of variables for a test, some of them from build scripts and its own
    /// configuration. As its runner we learn them all, and need not imitate any.
    pub fn build(&self, workspace: &Workspace) -> Result<BTreeMap<TargetId, Binary>> {
        let mut command = self.command(&["test"], runner::Mode::Describe)?;
        command.arg("--message-format=json-render-diagnostics");
        command
            .args(self.quiet.then_some("--quiet"))
            .args(["--", "--list"]);
        let output = command
            .stderr(Stdio::inherit())
            .output()
            .context("cannot start cargo")?;
        ensure!(
            output.status.success(),
            Diagnostic::fatal("build", "the tests do not build")
                .help("fix what cargo reports above, until `cargo test --no-run` succeeds")
        );
        let (mut targets, mut binaries) = (HashMap::new(), BTreeMap::new());
        for message in Message::parse_stream(&*output.stdout) {
            match message? {
                Message::CompilerArtifact(artifact) => targets.extend(test_of(workspace, artifact)),
                Message::TextLine(line) => {
                    let Ok(binary) = serde_json::from_str::<Binary>(&line) else {
                        continue;
                    };
                    binaries.extend(targets.remove(&binary.executable).map(|id| (id, binary)));
                }
                _ => {}
            }
        }
        ensure!(
            targets.is_empty(),
            Diagnostic::fatal("build", "the tests are built for another platform").help(format!(
                "run them here with CARGO_BUILD_TARGET={}",
                self.host
            ))
        );
        Ok(binaries)
    }
}

fn cargo() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

fn host() -> Result<String> {
    let version = cargo().arg("-vV").output().context("cannot start cargo")?;
    let version = String::from_utf8_lossy(&version.stdout);
    let host = version.lines().find_map(|line| line.strip_prefix("host: "));
    Ok(host.context("`cargo -vV` names no host")?.into())
}

fn test_of(workspace: &Workspace, artifact: Artifact) -> Option<(PathBuf, TargetId)> {
    let executable = artifact.executable.filter(|_| artifact.profile.test)?;
    let package = workspace
        .packages
        .iter()
        .find(|it| it.manifest == artifact.manifest_path)?;
    let root = workspace.relative(artifact.target.src_path.as_std_path());
    let mut targets = package
        .targets
        .iter()
        .filter(|it| it.id.name == artifact.target.name);
    Some((
        executable.into(),
        targets
            .find(|it| workspace.relative(&it.root) == root)?
            .id
            .clone(),
    ))
}

impl Binary {
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.executable);
        command
            .current_dir(&self.directory)
            .envs(self.environment.iter().cloned());
        command.env("ADVERSARIAL_RUN_ID", &*RUN_ID);
        command
    }

    /// Knows the secrets that its environment holds.
    pub fn redactor(&self) -> Redactor {
        Redactor::for_environment(self.environment.iter().map(|(name, value)| (name, value)))
    }

    /// Projects whose tests cannot run side by side set this in cargo's configuration.
    pub fn test_threads(&self) -> Option<NonZeroUsize> {
        let (_, threads) = self
            .environment
            .iter()
            .find(|(name, _)| name == "RUST_TEST_THREADS")?;
        threads.to_str()?.parse().ok()
    }

    pub fn list(&self) -> Result<Listed> {
        let cannot = || format!("cannot list the tests of `{}`", self.executable.display());
        let output = self
            .command()
            .args(["--list", "--format", "terse"])
            .output()
            .with_context(cannot)?;
        ensure!(
            output.status.success(),
            "{}\n{}",
            cannot(),
            self.redactor()
                .redacted(&String::from_utf8_lossy(&output.stderr))
        );
        let mut listed = Listed::default();
        let lines = String::from_utf8_lossy(&output.stdout);
        for name in lines.lines().filter_map(|line| line.strip_suffix(": test")) {
            match split_trial(name) {
                Some((_, function)) => listed.trials.entry(function.into()).or_default(),
                None => &mut listed.ordinary,
            }
            .push(name.into());
        }
        listed.ordinary.sort_by_cached_key(|name| plain(name));
        Ok(listed)
    }
}

impl Listed {
    pub fn names_of(&self, test: &Test) -> &[String] {
        if test.kind == TestKind::Trial {
            return self.trials.get(&test.name).map_or(&[], Vec::as_slice);
        }
        let from =
            |name: &str| &self.ordinary[self.ordinary.partition_point(|it| *plain(it) < *name)..];
        let name = plain(&test.name);
        if let Some(exact) = from(&name).first().filter(|it| plain(it) == name) {
            return std::slice::from_ref(exact);
        }
        // rstest and test-case turn the function into a module of tests.
        let module = name + "::";
        let rest = from(&module);
        &rest[..rest.partition_point(|it| plain(it).starts_with(&module))]
    }
}

/// libtest prints the `r#` of a raw identifier.
fn plain(name: &str) -> String {
    name.replace("r#", "")
}

/// The case id and the function of a trial named `ID::function`.
pub fn split_trial(name: &str) -> Option<(&str, &str)> {
    let kind = name.rfind('/')?;
    let end = kind + name[kind..].find("::")?;
    Some((&name[..end], &name[end + 2..]))
}
