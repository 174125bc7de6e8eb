//! Choosing the service's binary, and building it as `cargo build` would.

use std::env;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use adversarial_model::config::ServiceConfig;
use adversarial_model::diagnostic::Diagnostic;
use adversarial_source::workspace::{Package, TargetId, TargetKind, Workspace};
use cargo_metadata::Message;

use crate::log::with_end_of;

/// The binaries of a package.
pub fn binaries(package: &Package) -> impl Iterator<Item = &TargetId> {
    let targets = package.targets.iter().map(|target| &target.id);
    targets.filter(|target| target.kind == TargetKind::Bin)
}

/// The one binary among these packages that `bin` allows.
pub fn choose(packages: &[&Package], bin: Option<&str>) -> Result<TargetId, Diagnostic> {
    let all: Vec<_> = packages.iter().copied().flat_map(binaries).collect();
    let mut allowed = all.clone();
    allowed.retain(|target| bin.is_none_or(|bin| target.name == bin));
    let names: Vec<_> = all.iter().map(|target| &*target.name).collect();
    let name_one = format!("set `bin` in `[service]` to one of: {}", names.join(", "));
    let (message, help) = match (&*allowed, bin) {
        ([only], _) => return Ok((*only).clone()),
        _ if all.is_empty() => (
            "there is no binary to start".to_owned(),
            "set `command` in `[service]` to what starts the service".to_owned(),
        ),
        ([], Some(bin)) => (format!("there is no binary `{bin}`"), name_one),
        (_, Some(bin)) => (
            format!("several packages have a binary `{bin}`"),
            "choose one with `--package`".to_owned(),
        ),
        (_, None) => ("there are several binaries".to_owned(), name_one),
    };
    Err(Diagnostic::fatal("config", message).help(help))
}

/// Builds the binary, and gives its path.
pub fn build(
    workspace: &Workspace,
    config: &ServiceConfig,
    binary: &TargetId,
) -> Result<PathBuf, Diagnostic> {
    let mut arguments = vec![
        "build".to_owned(),
        format!("--package={}", binary.package),
        format!("--bin={}", binary.name),
    ];
    arguments.extend((config.features.iter()).map(|feature| format!("--features={feature}")));
    if config.default_features == Some(false) {
        arguments.push("--no-default-features".to_owned());
    }
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.current_dir(&workspace.root).args(&arguments);
    cargo.arg("--message-format=json-render-diagnostics");
    // A first build takes minutes, and a person should see it move.
    if io::stderr().is_terminal() {
        cargo.stderr(Stdio::inherit());
    }
    let output = (cargo.output())
        .map_err(|error| Diagnostic::fatal("build", format!("cannot start cargo: {error}")))?;
    let messages = Message::parse_stream(&*output.stdout).flatten();
    let executable = messages.filter_map(|message| match message {
        Message::CompilerArtifact(artifact) => artifact.executable,
        _ => None,
    });
    match executable.last() {
        Some(executable) if output.status.success() => Ok(executable.into()),
        _ => {
            let said = strip_ansi_escapes::strip_str(String::from_utf8_lossy(&output.stderr));
            let message = with_end_of("the service does not build", &said);
            let help = format!("fix it until `cargo {}` succeeds", arguments.join(" "));
            Err(Diagnostic::fatal("build", message).help(help))
        }
    }
}
