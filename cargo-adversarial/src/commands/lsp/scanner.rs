//! Analyses the workspace as the editor has it, on a thread of its own.

use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::Arc;
use std::thread;

use adversarial_core::config::{self, Config};
use adversarial_core::diagnostic::Diagnostic;
use adversarial_core::pipeline::Analysis;
use adversarial_core::scan::{self, Options};
use adversarial_core::workspace::Workspace;
use anyhow::Result;
use crossbeam_channel::{Receiver, Sender};

use crate::commands::stub::source::with_deep_stack;

/// What to analyse.
pub struct Job {
    pub manifest: PathBuf,
    pub buffers: BTreeMap<PathBuf, Arc<str>>,
    /// Whether files changed on disk, so that cargo is to be asked again.
    pub reload: bool,
}

/// The analysis, or nothing where the last one still stands.
pub type Outcome = Result<Option<Analysis>, Diagnostic>;

/// Each job that is sent gets one outcome.
pub fn start() -> (Sender<Job>, Receiver<Outcome>) {
    let (jobs, waiting) = crossbeam_channel::unbounded();
    let (done, outcomes) = crossbeam_channel::unbounded();
    thread::spawn(move || {
        let mut scanner = Scanner::default();
        for job in waiting {
            let outcome = panic::catch_unwind(AssertUnwindSafe(|| scanner.run(job)));
            let fault = || Diagnostic::fatal("internal", "the scan panicked: see the server's log");
            if done.send(outcome.unwrap_or_else(|_| Err(fault()))).is_err() {
                break;
            }
        }
    });
    (jobs, outcomes)
}

#[derive(Default)]
struct Scanner {
    workspace: Option<Workspace>,
    /// The last configuration that could be read.
    config: Config,
    buffers: BTreeMap<PathBuf, Buffer>,
}

#[derive(Clone)]
struct Buffer {
    typed: Arc<str>,
    /// What is scanned. While code is half typed, its operations and markers are not to come and
    /// go, so this is the last text that parsed, if any has.
    scanned: Arc<str>,
    parses: bool,
}

impl Scanner {
    fn run(&mut self, job: Job) -> Outcome {
        let changed = self.take_buffers(job.buffers);
        let mut workspace = match &self.workspace {
            Some(_) if !job.reload && !changed => return Ok(None),
            Some(workspace) if !job.reload => workspace.clone(),
            _ => self
                .workspace
                .insert(Workspace::load(Some(&job.manifest))?)
                .clone(),
        };
        for (path, buffer) in &self.buffers {
            workspace.overlay.insert(path, &buffer.scanned);
        }
        let config = Config::load_through(&workspace.overlay, &workspace.root);
        let fault = config.map(|config| self.config = config).err();
        let mut analysis = Analysis::of(workspace, self.config.clone(), Options::default());
        if let Some(fault) = fault {
            // The lines of the last configuration are no longer those of the file.
            let diagnostics = &mut analysis.assessment.diagnostics;
            diagnostics.retain(|diagnostic| {
                diagnostic
                    .location
                    .as_ref()
                    .is_none_or(|at| &*at.file != config::FILE)
            });
            diagnostics.push(fault);
        }
        Ok(Some(analysis))
    }

    /// Whether any text that is scanned has changed.
    fn take_buffers(&mut self, texts: BTreeMap<PathBuf, Arc<str>>) -> bool {
        let mut before = std::mem::take(&mut self.buffers);
        let mut changed = false;
        for (path, typed) in texts {
            let earlier = before.remove(&path);
            let buffer = match &earlier {
                Some(earlier) if earlier.typed == typed => earlier.clone(),
                _ => {
                    let parses = path.extension().is_none_or(|extension| extension != "rs")
                        || parses(&typed);
                    match earlier.as_ref().filter(|earlier| earlier.parses && !parses) {
                        Some(earlier) => Buffer {
                            typed,
                            ..earlier.clone()
                        },
                        None => Buffer {
                            scanned: typed.clone(),
                            typed,
                            parses,
                        },
                    }
                }
            };
            changed |= earlier.is_none_or(|earlier| earlier.scanned != buffer.scanned);
            self.buffers.insert(path, buffer);
        }
        changed || !before.is_empty()
    }
}

/// The thread also takes with it the copy of the text that proc-macro2 keeps.
fn parses(text: &str) -> bool {
    let parse = || {
        scan::check_nesting(text, "")?;
        Ok(syn::parse_file(text).is_ok())
    };
    with_deep_stack(parse).unwrap_or(false)
}
