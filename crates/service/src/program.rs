//! A service that is ready to be started, any number of times.

use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;

use adversarial_model::config::{CommandLine, ServiceConfig};
use adversarial_model::diagnostic::Diagnostic;
use adversarial_source::workspace::{Package, TargetId, Workspace};

use crate::build;
use crate::files::{self, Entry};
use crate::folder::{Folder, PORT};

/// A service that is ready to be started.
#[derive(Clone)]
pub struct Program {
    pub(crate) config: ServiceConfig,
    pub(crate) root: PathBuf,
    pub(crate) files: Arc<[Entry]>,
    package: String,
    launch: Launch,
}

#[derive(Clone)]
enum Launch {
    Binary(TargetId, PathBuf),
    Command(CommandLine),
}

impl Program {
    /// Checks `[service]`, and builds its binary. `package` narrows where the service may be.
    pub fn build(
        workspace: &Workspace,
        config: &ServiceConfig,
        package: Option<&str>,
    ) -> Result<Self, Diagnostic> {
        config.validate().map_err(|(key, fault)| {
            Diagnostic::fatal("config", format!("`{key}` in `[service]` {fault}"))
        })?;
        let files = files::read(&workspace.root, &config.files)?;
        check_port(config, &files)?;
        let mut packages: Vec<_> = workspace.packages.iter().collect();
        if let Some(name) = package {
            let missing = || Diagnostic::fatal("config", format!("there is no package `{name}`"));
            packages = vec![workspace.package(name).ok_or_else(missing)?];
        }
        let (package, launch) = match &config.command {
            Some(line) => (served_by_command(&packages)?, Launch::Command(line.clone())),
            None => {
                let binary = build::choose(&packages, config.bin.as_deref())?;
                let executable = build::build(workspace, config, &binary)?;
                (binary.package.clone(), Launch::Binary(binary, executable))
            }
        };
        Ok(Self {
            config: config.clone(),
            root: workspace.root.clone(),
            files: files.into(),
            package,
            launch,
        })
    }

    /// The package that the service is in.
    pub fn package(&self) -> &str {
        &self.package
    }

    /// Its binary, unless a `command` starts it.
    pub fn binary(&self) -> Option<&TargetId> {
        match &self.launch {
            Launch::Binary(binary, _) => Some(binary),
            Launch::Command(_) => None,
        }
    }

    /// What starts it in this folder.
    pub(crate) fn command(&self, folder: &Folder) -> Command {
        let mut command = match &self.launch {
            Launch::Binary(_, executable) => folder.confine(Command::new(executable)),
            Launch::Command(line) => folder.command(line),
        };
        command.args((self.config.args.iter()).map(|argument| folder.fill(argument)));
        command
    }
}

/// Either the service is told its port, or we are.
fn check_port(config: &ServiceConfig, files: &[Entry]) -> Result<(), Diagnostic> {
    let commands = config.commands().flat_map(|(_, line)| line.parts());
    let settings = commands.chain(&config.args).chain(config.env.values());
    let mut texts = (settings.map(String::as_str)).chain(files.iter().filter_map(Entry::text));
    if config.port.is_some() || texts.any(|text| text.contains(PORT)) {
        return Ok(());
    }
    let help = "pass it `{port}` in `args`, `env` or one of `files`, or set `port` to its own";
    Err(Diagnostic::fatal(
        "config",
        "`[service]` does not say where the service listens",
    )
    .help(help))
}

fn served_by_command(packages: &[&Package]) -> Result<String, Diagnostic> {
    let mut candidates = packages.to_vec();
    if candidates.len() > 1 {
        candidates.retain(|package| build::binaries(package).next().is_some());
    }
    match *candidates {
        [only] => Ok(only.name.clone()),
        _ => Err(
            Diagnostic::fatal("config", "cannot tell which package `command` serves")
                .help("choose one with `--package`"),
        ),
    }
}
