//! The builder that a harness target's `main` calls.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, panic, process, thread};

use adversarial_core::diagnostic::Diagnostic;
use adversarial_core::pipeline::{Analysis, Feature};
use adversarial_core::scan::Options;
use adversarial_core::workspace::{TargetId, TargetKind};

use crate::arguments::Arguments;
use crate::case::{Case, Details};
use crate::executor::{Executor, Task};
use crate::extension::{Extension, ExtraTrial, Scanned};
use crate::listing::{self, Job, Listing, Trial};
use crate::registration::{Registration, TrialResult};
use crate::trials;

/// The `main` of a `harness = false` test target.
///
/// Call `Harness::new()` and `.run()` in `main` itself: that is how the scan knows that the
/// target's trials will run.
#[derive(Default)]
#[must_use = "a harness does nothing until `.run()`"]
pub struct Harness {
    executor: Executor,
    extension: Option<Arc<dyn Extension>>,
}

impl Harness {
    /// A harness for the test target that is running.
    pub fn new() -> Self {
        Self::default()
    }

    /// Supplies the async runtime. The closure is called for each async trial, on its thread.
    ///
    /// ```no_run
    /// adversarial_runtime::Harness::new()
    ///     .runtime(|trial| tokio::runtime::Runtime::new().unwrap().block_on(trial))
    ///     .run();
    /// ```
    pub fn runtime(self, block_on: impl Fn(Task<'_>) + Send + Sync + 'static) -> Self {
        Self {
            executor: Executor::new(block_on),
            ..self
        }
    }

    #[cfg(feature = "plan")]
    pub(crate) fn extend(self, extension: impl Extension + 'static) -> Self {
        Self {
            extension: Some(Arc::new(extension)),
            ..self
        }
    }

    /// Runs the trials that the command line selects. If any fails, it exits the process.
    pub fn run(self) {
        if let Some(extension) = &self.extension {
            extension.intercept(&self.executor);
        }
        let arguments = Arguments::from_env();
        let binary = env::current_exe().unwrap_or_else(|error| abandon(&error.to_string()));
        let listing = Listing::once_per_run(&binary, || self.list(&binary))
            .unwrap_or_else(|diagnostic| abandon(&trials::rendered(&diagnostic)));

        let shared = Arc::new((self, listing.root()));
        let trials = listing.trials().map(|(name, ignored, job)| {
            arguments.select(name, || {
                let (shared, own_name, job) = (shared.clone(), name.to_owned(), job.to_owned());
                let run = move || {
                    Ok(shared
                        .0
                        .run_job(&shared.1, &own_name, listing::decode(&job))?)
                };
                libtest_mimic::Trial::test(name, run).with_ignored_flag(ignored)
            })
        });
        let conclusion = arguments.run(trials.collect());

        let (harness, root) = &*shared;
        if let Some(extension) = harness
            .extension
            .as_ref()
            .filter(|_| !arguments.only_lists())
        {
            extension
                .finish(root)
                .unwrap_or_else(|error| abandon(&error));
        }
        conclusion.exit_if_failed();
    }

    fn list(&self, binary: &Path) -> Result<Listing, Diagnostic> {
        let manifest = env::var_os("CARGO_MANIFEST_DIR")
            .map(|folder| PathBuf::from(folder).join("Cargo.toml"));
        let analysis = Analysis::load(manifest.as_deref(), Options::default())?;
        let Analysis {
            workspace,
            config,
            assessment,
            ..
        } = &analysis;
        let mut diagnostics = assessment.diagnostics.iter();
        if let Some(missing) = diagnostics.find(|fault| fault.code == Feature::MISSING) {
            return Err(missing.clone());
        }
        let target = own_target(&analysis, binary)?;

        let mut trials = trials::list(&analysis, target);
        if let Some(extension) = &self.extension {
            let extra = extension.list(&Scanned {
                workspace,
                config,
                assessment,
                target,
            });
            trials.extend(extra.into_iter().map(
                |ExtraTrial {
                     name,
                     ignored,
                     payload,
                 }| Trial {
                    name,
                    ignored,
                    job: Job::Extra(payload),
                },
            ));
        }
        let mut names = HashSet::new();
        match trials.iter().find(|trial| !names.insert(&trial.name)) {
            Some(Trial { name, .. }) => Err(Diagnostic::fatal(
                "harness",
                format!("two trials are named `{name}`"),
            )
            .help("rename the function")),
            None => Ok(Listing::new(&workspace.root, &trials)),
        }
    }

    fn run_job(&self, root: &Path, name: &str, job: Job) -> TrialResult {
        match (job, &self.extension) {
            (Job::Call { function, case }, _) => {
                on_own_thread(name, || self.call(&function, *case))
            }
            (Job::Extra(payload), Some(extension)) => extension.run(root, name, &payload),
            (Job::Extra(_), None) => Err("the harness had a fixture only while listing".into()),
            (Job::Fail(message), _) => Err(message),
        }
    }

    fn call(&self, function: &str, details: Details) -> TrialResult {
        let mut named =
            Registration::all().filter(|registered| function.ends_with(registered.name));
        let registration = named
            .find(|registered| registered.path() == function)
            .ok_or("the binary has changed")?;
        let case = Case::new(details);
        registration.call(case.clone(), &self.executor)?;
        if case.was_used() {
            return Ok(());
        }
        Err(format!(
            "`{function}` returned without using its `Case`, so `{case}` was not tested\n  \
             help: send `case.value()`, or call `case.handled()` where the trial makes this \
             input by itself"
        ))
    }
}

/// Cargo names a test binary `CRATE-HASH`, and says in the environment whose it is.
fn own_target<'a>(analysis: &'a Analysis, binary: &Path) -> Result<&'a TargetId, Diagnostic> {
    let stem = binary.file_stem().unwrap_or_default().to_string_lossy();
    let name = stem
        .rsplit_once('-')
        .map_or(&*stem, |(name, _hash)| name)
        .replace('-', "_");
    let package = env::var("CARGO_PKG_NAME").ok();
    let targets = analysis
        .workspace
        .packages
        .iter()
        .flat_map(|package| &package.targets)
        .map(|target| &target.id);
    let fitting = targets.filter(|id| {
        id.name.replace('-', "_") == name && package.as_ref().is_none_or(|own| *own == id.package)
    });
    let is_harness = |id: &TargetId| analysis.harnesses.iter().any(|harness| harness.id == *id);
    fitting
        .min_by_key(|&id| (!is_harness(id), id.kind != TargetKind::Test))
        .ok_or_else(|| {
            Diagnostic::fatal(
                "harness",
                format!("the workspace has no target named `{name}`"),
            )
            .help("run the harness with `cargo test` or `cargo nextest run`")
        })
}

/// As under libtest, a panic names its test, and no thread-local outlives it.
fn on_own_thread(name: &str, run: impl FnOnce() -> TrialResult + Send) -> TrialResult {
    thread::scope(|scope| {
        let thread = thread::Builder::new()
            .name(name.into())
            .spawn_scoped(scope, run);
        thread
            .map_err(|error| error.to_string())?
            .join()
            .unwrap_or_else(|payload| panic::resume_unwind(payload))
    })
}

/// With libtest's exit code for a failed run.
fn abandon(message: &str) -> ! {
    eprintln!("{}", message.trim_end());
    process::exit(101)
}
