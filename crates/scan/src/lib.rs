//! The scan: from a workspace's source to its operations and markers. It compiles nothing.

mod caller;
mod declarations;
mod facts;
mod files;
mod inputs;
pub mod marker;
mod markers;
mod operations;
mod request;
mod shape;
#[cfg(test)]
mod tests;
mod web;

use std::path::PathBuf;
use std::sync::LazyLock;

use self::files::Files;
use crate::marker::{Marker, Test};
use adversarial_model::config::Config;
use adversarial_model::diagnostic::Diagnostic;
use adversarial_model::operation::Operation;
pub use adversarial_source::file::STACK_SIZE;
use adversarial_source::parallel;
use adversarial_source::program::{Code, Program};
use adversarial_source::workspace::{TargetId, Workspace};

/// What the scan found, in an order that does not depend on timing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scan {
    /// By path, with their names already shortened.
    pub operations: Vec<Operation>,
    /// Every marker, also those that claim nothing.
    pub markers: Vec<Marker>,
    /// The targets that run our harness under `cargo test --workspace`.
    pub harnesses: Vec<HarnessTarget>,
    /// Every test that will run, marked or not. Filled only with [`Options::list_tests`].
    pub tests: Vec<Test>,
    /// Folders outside `[claims] paths` that hold tests in other languages.
    pub foreign_test_folders: Vec<String>,
    /// What could not be read, and facts that name nothing.
    pub diagnostics: Vec<Diagnostic>,
}

/// A `harness = false` target whose `main` calls `.run()` on `adversarial_runtime::Harness`.
#[derive(Clone, Debug, PartialEq)]
pub struct HarnessTarget {
    /// What selects it.
    pub id: TargetId,
    /// The file that holds its `main`.
    pub root: PathBuf,
    /// Whether `main` also calls `.fixture(..)` on it, so that the plan's trials run.
    pub registers_fixture: bool,
}

/// How to scan, and what to find beyond operations and markers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Fill [`Scan::tests`].
    pub list_tests: bool,
    /// Fill each param's `compared_with`. That takes every handler's body, and many of its helpers.
    pub list_literals: bool,
    /// Fill each operation's `response`.
    pub list_responses: bool,
    /// Never free the sources, since the process is about to end.
    pub leak: bool,
}

/// More threads gain nothing on a job this short, and each reserves a stack.
const THREAD_LIMIT: usize = 8;

/// Scans the workspace. What cannot be read becomes a diagnostic, and the rest goes on.
pub fn scan(workspace: &Workspace, config: &Config, options: Options) -> Scan {
    on_large_stacks(|| {
        // Operations seldom need the other files, so they do not wait for the walk.
        let files = LazyLock::new(|| Files::walk(workspace, config));
        let read = || {
            let program = Program::load(workspace, config);
            (scan_program(&program, &|| &files, options), program.modules)
        };
        let ((scan, modules), _) = parallel::join(read, || LazyLock::force(&files));
        match options.leak {
            true => std::mem::forget(modules),
            // Nobody needs to wait for it.
            false => parallel::spawn(|| drop(modules)),
        }
        scan
    })
}

/// Refuses Rust text that syn could not parse within [`STACK_SIZE`].
pub fn check_nesting(text: &str, file: &str) -> Result<(), Diagnostic> {
    adversarial_source::file::nesting::check(text).map_err(|fault| fault.in_text(text, file.into()))
}

fn on_large_stacks(scan: impl FnOnce() -> Scan + Send) -> Scan {
    let threads = std::thread::available_parallelism()
        .map_or(1, usize::from)
        .min(THREAD_LIMIT);
    // Threads of our own also take with them the text that proc-macro2 keeps for its spans.
    match parallel::ThreadPoolBuilder::new()
        .num_threads(threads)
        .stack_size(STACK_SIZE)
        .build()
    {
        Ok(pool) => pool.install(scan),
        Err(error) => {
            let fault = Diagnostic::fatal("threads", format!("cannot start the scan: {error}"));
            Scan {
                diagnostics: vec![fault],
                ..Scan::default()
            }
        }
    }
}

fn scan_program<'a, 'f>(
    program: &'a Program<'a>,
    files: &(dyn Fn() -> &'f Files + Sync),
    options: Options,
) -> Scan {
    let code = Code::new(program, web::frameworks::LIBRARIES);
    let (operations, tests) = parallel::join(
        || operations::scan(&code, files, options),
        || markers::scan(&code, files(), options),
    );
    if options.leak {
        std::mem::forget(code);
    }
    Scan {
        operations,
        diagnostics: program.report.take(),
        ..tests
    }
}
