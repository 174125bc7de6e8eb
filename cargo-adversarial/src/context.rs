//! What every command starts from, and how it ends.

use std::fmt::Display;
use std::mem::ManuallyDrop;
use std::path::PathBuf;
use std::process::ExitCode;

use adversarial_core::assessment::Assessment;
use adversarial_core::config::Config;
use adversarial_core::diagnostic::{Diagnostic, Level};
use adversarial_core::generator::Generators;
use adversarial_core::pipeline::Analysis;
use adversarial_core::scan::Options;
use adversarial_core::text;
use adversarial_core::workspace::Workspace;
use anyhow::{Result, bail};
use clap::ColorChoice;

use crate::{files, invocation, message, terminal};

// Cargo's usual flags, and the workspace that they select. As a doc comment, this would
// replace the help of the program.
#[derive(clap::Args)]
#[command(next_help_heading = "Workspace options")]
pub struct Context {
    /// Path to Cargo.toml
    #[arg(long, global = true, value_name = "PATH")]
    pub manifest_path: Option<PathBuf>,
    /// Only this package's operations (claims still come from every package)
    #[arg(short, long = "package", global = true, value_name = "NAME")]
    pub packages: Vec<String>,
    /// Leave out this package's operations
    #[arg(long, global = true, value_name = "NAME")]
    pub exclude: Vec<String>,
    /// The whole workspace, as is the default
    #[arg(long, global = true, hide = true)]
    workspace: bool,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    color: ColorChoice,
    /// Print no progress and no warnings
    #[arg(short, long, global = true)]
    pub quiet: bool,
}

impl Context {
    /// Makes all later output obey `--color`, and name the workspace as the user did.
    pub fn configure_output(&self) {
        invocation::remember(self.manifest_path.as_deref(), &self.packages, &self.exclude);
        match self.color {
            ColorChoice::Auto => {}
            ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
            ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
        }
    }

    /// The workspace and its configuration, with no scan.
    pub fn load(&self) -> Result<(Workspace, Config)> {
        self.configure(Workspace::load(self.manifest_path.as_deref())?)
    }

    fn configure(&self, workspace: Workspace) -> Result<(Workspace, Config)> {
        message::find_sources_in(&workspace.root);
        let mut named = self.packages.iter().chain(&self.exclude);
        if let Some(name) = named.find(|name| workspace.package(name).is_none()) {
            let nearest = text::nearest(
                name,
                workspace
                    .packages
                    .iter()
                    .map(|package| package.name.as_str()),
            );
            let unknown = Diagnostic::fatal("usage", format!("no package is named `{name}`"));
            let help = nearest.map(|nearest| format!("did you mean `{nearest}`?"));
            bail!(Diagnostic { help, ..unknown });
        }
        let config = Config::load(&workspace.root)?;
        Ok((workspace, config))
    }

    /// Waits until no other command writes the workspace's files, and keeps the others waiting.
    /// Take it before reading what is to be rewritten, and hold it until that is written.
    pub fn lock(&self) -> Result<files::Lock> {
        let root = Workspace::load(self.manifest_path.as_deref())?.root;
        files::Lock::of(&root, || {
            self.status(
                "Blocking",
                "waiting for another command that writes to this workspace",
            );
        })
    }

    /// The whole pipeline, narrowed by `-p` and `--exclude`. It prints no diagnostics: those are
    /// in the assessment.
    pub fn analyze(&self, options: Options) -> Result<Analysis> {
        Generators::prepare();
        let workspace = Workspace::load_to_scan(self.manifest_path.as_deref())?;
        let (workspace, config) = self.configure(workspace)?;
        let mut analysis = Analysis::of(workspace, config, options);
        self.narrow(&mut analysis.assessment);
        Ok(analysis)
    }

    /// The same, for a command that then ends. Freeing it all would take a tenth of the run.
    pub fn analyze_once(&self) -> Result<ManuallyDrop<Analysis>> {
        let options = Options {
            leak: true,
            ..Options::default()
        };
        self.analyze(options).map(ManuallyDrop::new)
    }

    /// Applies `-p` and `--exclude`, if either was given.
    pub fn narrow(&self, assessment: &mut Assessment) {
        if !self.packages.is_empty() || !self.exclude.is_empty() {
            assessment.narrow(|operation| self.selects(&operation.package));
        }
    }

    /// Whether `-p` and `--exclude` leave this package in.
    pub fn selects(&self, package: &str) -> bool {
        let names = |list: &[String]| list.iter().any(|name| name == package);
        (self.packages.is_empty() || names(&self.packages)) && !names(&self.exclude)
    }

    /// Tells of progress on standard error, as cargo does: `     Created tests/api.rs`.
    pub fn status(&self, verb: &str, what: impl Display) {
        if !self.quiet {
            terminal::status(verb, what);
        }
    }

    /// Prints diagnostics on standard error, and gives the exit that the worst calls for.
    pub fn diagnose(&self, diagnostics: &[Diagnostic]) -> Exit {
        let shown = diagnostics
            .iter()
            .filter(|diagnostic| !self.quiet || diagnostic.level != Level::Warning);
        for diagnostic in shown {
            terminal::diagnostic(diagnostic);
        }
        Exit::after(diagnostics)
    }

    /// Prints only what could not be read, for a command that is not about the markers.
    pub fn diagnose_fatal(&self, analysis: &Analysis) {
        let diagnostics = analysis.assessment.diagnostics.iter();
        for diagnostic in diagnostics.filter(|diagnostic| diagnostic.level == Level::Fatal) {
            terminal::diagnostic(diagnostic);
        }
    }
}

/// How a command ends. The greater of two is the worse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    /// Done, and any gate holds.
    Done = 0,
    /// The gate does not hold.
    GateFailed = 1,
    /// The job could not be completed. Returning an error means the same.
    Incomplete = 2,
}

impl Exit {
    /// The exit that the worst of these calls for.
    pub fn after(diagnostics: &[Diagnostic]) -> Self {
        match diagnostics.iter().map(|diagnostic| diagnostic.level).min() {
            Some(Level::Fatal) => Self::Incomplete,
            Some(Level::Error) => Self::GateFailed,
            Some(Level::Warning) | None => Self::Done,
        }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}
