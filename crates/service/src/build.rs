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
    let optimized = |name| format!("--config=profile.dev.package.{name}.opt-level=3");
    arguments.extend(config.optimize.iter().map(optimized));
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
    let artifacts = Vec::from_iter(messages.filter_map(|message| match message {
        Message::CompilerArtifact(artifact) => Some(artifact),
        _ => None,
    }));
    let is_built = |name: &str| {
        artifacts
            .iter()
            .any(|built| package_name(&built.package_id.repr) == name)
    };
    match artifacts
        .iter()
        .rev()
        .find_map(|built| built.executable.as_ref())
    {
        Some(executable) if output.status.success() => {
            match config.optimize.iter().find(|name| !is_built(name)) {
                Some(name) => {
                    let message = format!(
                        "`optimize` in `[service]` names `{name}`, which the service is not built from"
                    );
                    Err(Diagnostic::fatal("config", message))
                }
                None => Ok(executable.into()),
            }
        }
        _ => {
            let said = strip_ansi_escapes::strip_str(String::from_utf8_lossy(&output.stderr));
            let message = with_end_of("the service does not build", &without_warnings(&said));
            let command = arguments.join(" ");
            let help = format!("fix it until `cargo {command}` succeeds");
            Err(Diagnostic::fatal("build", message).help(help))
        }
    }
}

/// They may well come after the error, and push it out of sight.
fn without_warnings(said: &str) -> String {
    let mut is_warning = false;
    let is_kept = |line: &&str| {
        is_warning = line.starts_with("warning") || is_warning && !line.starts_with("error");
        !is_warning
    };
    said.split_inclusive('\n').filter(is_kept).collect()
}

/// Cargo writes `URL#name@version`, or `URL#version` where the URL ends in the name.
fn package_name(id: &str) -> &str {
    let (url, fragment) = id.rsplit_once('#').unwrap_or((id, ""));
    let in_url = || url.split('?').next()?.rsplit('/').next();
    let in_fragment = fragment.split_once('@').map(|(name, _)| name);
    in_fragment.or_else(in_url).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_package_is_named_in_each_form_of_its_id() {
        for id in [
            "registry+https://registry.invalid/index#argon2@0.5.3",
            "path+file:///vendor/argon2#0.5.3",
            "git+https://git.invalid/argon2?branch=a/b#0.5.3",
        ] {
            assert_eq!(super::package_name(id), "argon2");
        }
    }
}
