//! The build with probes, and the test binaries that come of it.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use adversarial_core::diagnostic::Diagnostic;
use adversarial_core::marker::Test;
use adversarial_core::pipeline::Analysis;
use adversarial_core::workspace::{TargetId, TargetKind, Workspace};
use anyhow::{Context as _, Result, ensure};
use cargo_metadata::{Artifact, Message, MetadataCommand};

use super::binary::Binary;
use super::job::PROBES;
use super::{SuiteArgs, runner};
use crate::context::Context;

/// The packages that read [`PROBES`], each with those of ours that bring it along.
const PROBED: [(&str, &[&str]); 2] = [
    ("adversarial-macros", &["adversarial-runtime"]),
    ("adversarial-record", &[]),
];

/// Cargo, with the arguments that select our build.
pub struct Cargo {
    /// Our own, so that no program with probes takes the place of an ordinary one.
    pub target_directory: PathBuf,
    /// The workspace's own, whose dependencies are built already.
    build_directory: PathBuf,
    root: PathBuf,
    host: String,
    arguments: Vec<OsString>,
    pub quiet: bool,
}

impl Cargo {
    pub fn new(
        context: &Context,
        analysis: &Analysis,
        args: &SuiteArgs,
        tests: &[&Test],
    ) -> Result<Self> {
        let Analysis {
            workspace, config, ..
        } = analysis;
        // Unlike the scan, a build obeys the workspace's own configuration of cargo.
        let metadata = MetadataCommand::new()
            .no_deps()
            .current_dir(&workspace.root)
            .exec()?;
        let target_directory = metadata
            .target_directory
            .join("adversarial")
            .into_std_path_buf();
        let build_directory =
            (metadata.build_directory).map_or(target_directory.clone(), PathBuf::from);
        let mut arguments: Vec<OsString> =
            vec!["--target-dir".into(), target_directory.clone().into()];
        let shared = toml_edit::Value::from(&*build_directory.to_string_lossy());
        arguments.push(format!("--config=build.build-dir={shared}").into());
        arguments.extend(apart_from_ordinary_builds(workspace, args).map(OsString::from));

        let targets = BTreeSet::from_iter(tests.iter().filter_map(|test| test.target.as_ref()));
        arguments.extend(
            selectors(workspace, &targets)
                .into_iter()
                .map(OsString::from),
        );
        let is_tested = |name: &String| targets.iter().any(|target| target.package == *name);
        let names = workspace.packages.iter().map(|package| &package.name);
        let unneeded = names.filter(|name| !context.selects(name) && !is_tested(name));
        arguments.push("--workspace".into());
        arguments.extend(unneeded.map(|name| format!("--exclude={name}").into()));

        arguments.extend(
            BTreeSet::from_iter(&config.tests.features)
                .iter()
                .map(|feature| format!("--features={feature}").into()),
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
            build_directory,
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
                    let Ok(mut binary) = serde_json::from_str::<Binary>(&line) else {
                        continue;
                    };
                    if let Some(id) = targets.remove(&binary.executable) {
                        binary.executable = self.beside_programs(&binary.executable)?;
                        binaries.insert(id, binary);
                    }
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

    /// Links a test binary into our target directory. A test that looks for the package's programs
    /// above its own binary then finds those with probes.
    fn beside_programs(&self, executable: &Path) -> Result<PathBuf> {
        let Ok(within) = executable.strip_prefix(&self.build_directory) else {
            return Ok(executable.into());
        };
        if executable.starts_with(&self.target_directory) {
            return Ok(executable.into());
        }
        let link = self.target_directory.join(within);
        let cannot = || format!("cannot write `{}`", link.display());
        let folder = link.parent().with_context(cannot)?;
        fs::create_dir_all(folder).with_context(cannot)?;
        let make = |new: &Path| {
            fs::hard_link(executable, new).or_else(|_| fs::copy(executable, new).map(drop))
        };
        let new = tempfile::Builder::new()
            .make_in(folder, make)
            .with_context(cannot)?;
        // A rename onto another link of the same file would leave both.
        _ = fs::remove_file(&link);
        new.persist(&link).with_context(cannot)?;
        Ok(link)
    }
}

/// Cargo names each artifact by its profile and by those of its dependencies. So with a setting that
/// nobody else uses, just the crates that hold probes are built again, beside the ordinary ones.
fn apart_from_ordinary_builds(
    workspace: &Workspace,
    args: &SuiteArgs,
) -> impl Iterator<Item = String> {
    let profile = if args.release { "release" } else { "test" };
    let is_used = |(name, bringers): &(&str, &[&str])| {
        let mut used = workspace
            .packages
            .iter()
            .flat_map(|package| &package.dependencies);
        used.any(|used| used.package == *name || bringers.contains(&used.package.as_str()))
    };
    (PROBED.into_iter().filter(is_used)).map(move |(name, _)| {
        format!("--config=profile.{profile}.package.{name}.codegen-units=251")
    })
}

/// Cargo's flags for these targets.
fn selectors(workspace: &Workspace, targets: &BTreeSet<&TargetId>) -> BTreeSet<String> {
    let selector = |id: &&TargetId| {
        let mut all = workspace
            .package(&id.package)
            .into_iter()
            .flat_map(|package| &package.targets);
        // Named while its features are off, it would be an error, and not a claim that is withdrawn.
        if all.any(|target| target.id == **id && !target.required_features.is_empty()) {
            return "--tests".to_owned();
        }
        match id.kind {
            TargetKind::Lib => "--lib".to_owned(),
            TargetKind::Bin => format!("--bin={}", id.name),
            TargetKind::Test => format!("--test={}", id.name),
            TargetKind::Example => format!("--example={}", id.name),
            TargetKind::Bench => format!("--bench={}", id.name),
        }
    };
    targets.iter().map(selector).collect()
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
        .find(|package| package.manifest == artifact.manifest_path)?;
    let root = workspace.relative(artifact.target.src_path.as_std_path());
    let mut targets = package
        .targets
        .iter()
        .filter(|target| target.id.name == artifact.target.name);
    Some((
        executable.into(),
        targets
            .find(|target| workspace.relative(&target.root) == root)?
            .id
            .clone(),
    ))
}
