//! The user's tests, built with probes and run one process each.

mod binary;
mod build;
mod job;
mod nextest;
mod process;
pub mod runner;

use std::collections::BTreeMap;
use std::num::{NonZeroU64, NonZeroUsize};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use adversarial_core::config::Config;
use adversarial_core::marker::Test;
use adversarial_core::pipeline::Analysis;
use adversarial_core::workspace::TargetId;
use adversarial_verify::{Ending, Partition, TestRun};
use anyhow::{Context as _, Result};
use indicatif::{ProgressBar, ProgressStyle};
use tempfile::TempDir;

use self::binary::Binary;
use self::build::Cargo;
use self::job::Job;
use crate::context::Context;
use crate::os;

// How the tests are built and run. As a doc comment, this would replace the command's help.
#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Build and test options")]
pub struct SuiteArgs {
    /// Features to turn on, separated by commas or spaces
    #[arg(short = 'F', long, value_name = "FEATURES")]
    features: Vec<String>,
    /// Turn on every feature
    #[arg(long)]
    all_features: bool,
    /// Leave the default features off
    #[arg(long)]
    no_default_features: bool,
    /// Build with optimisations
    #[arg(short, long)]
    release: bool,
    /// Refuse to change Cargo.lock
    #[arg(long)]
    locked: bool,
    /// Build without the network
    #[arg(long)]
    offline: bool,
    /// The time limit of each test
    #[arg(long, value_name = "SECONDS", default_value = "60")]
    timeout: NonZeroU64,
    /// How many tests run at once [default: one for each CPU]
    #[arg(short, long, visible_alias = "test-threads", value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Let nextest schedule the tests, with its test groups and setup scripts
    #[arg(long)]
    nextest: bool,
}

impl SuiteArgs {
    /// Adds the features asked for to the configured ones, so that the scan sees the same tests.
    pub fn configure(&self, config: &mut Config) {
        let features = self.features.iter().flat_map(|list| list.split([',', ' ']));
        config
            .tests
            .features
            .extend(features.filter(|name| !name.is_empty()).map(String::from));
        config.tests.all_features |= self.all_features;
    }
}

/// The built tests of a workspace.
pub struct Suite {
    args: SuiteArgs,
    quiet: bool,
    cargo: Cargo,
    binaries: BTreeMap<TargetId, Binary>,
    /// Holds what each process leaves behind.
    scratch: TempDir,
}

impl Suite {
    /// Builds the targets of these tests. The analysis is one that [`SuiteArgs::configure`] saw.
    pub fn build(
        context: &Context,
        analysis: &Analysis,
        args: &SuiteArgs,
        tests: &[&Test],
    ) -> Result<Self> {
        let cargo = Cargo::new(context, analysis, args, tests)?;
        let binaries = cargo.build(&analysis.workspace)?;
        process::handle_interrupts()?;
        let scratch = os::private_folder_in(&cargo.target_directory)
            .with_context(|| format!("cannot write in `{}`", cargo.target_directory.display()))?;
        Ok(Self {
            args: args.clone(),
            quiet: context.quiet,
            cargo,
            binaries,
            scratch,
        })
    }

    /// Runs one share of these tests' processes, as far as they are wanted: that is asked with the
    /// test's index and the name of the process. A test that the build does not hold gets no run.
    pub fn run(
        &self,
        tests: &[&Test],
        partition: Partition,
        is_wanted: impl Fn(usize, &str) -> bool,
    ) -> Result<Vec<TestRun>> {
        let mut processes = self.processes(tests)?;
        processes.retain(|(_, name, test)| is_wanted(*test, name));
        let folder = tempfile::tempdir_in(self.scratch.path())?.keep();
        let (mut jobs, mut owners) = (Vec::new(), Vec::new());
        for (binary, name, test) in partition.share(processes) {
            let files = folder.join(jobs.len().to_string());
            let timeout = Duration::from_secs(self.args.timeout.get());
            jobs.push(Job {
                executable: binary.executable.clone(),
                name,
                files,
                timeout,
            });
            owners.push((binary, test));
        }
        let endings = if self.args.nextest && !jobs.is_empty() {
            nextest::run(&self.cargo, &self.args, &folder, &jobs)?
        } else {
            self.run_here(
                &jobs,
                &Vec::from_iter(owners.iter().map(|(binary, _)| *binary)),
            )?
        };
        let runs = jobs.into_iter().zip(owners).zip(endings);
        let run = |((job, (binary, test)), ending): ((Job, (&Binary, _)), _)| {
            let (receipts, recording) = (job.receipts(), job.recording());
            let complaint = (ending == Ending::Failed)
                .then(|| job.complaint(&mut binary.redactor()))
                .flatten();
            TestRun {
                test,
                name: job.name,
                ending,
                complaint,
                receipts,
                recording,
            }
        };
        Ok(runs.map(run).collect())
    }

    /// What each test is called in its binary, in an order that is the same on every machine.
    fn processes(&self, tests: &[&Test]) -> Result<Vec<(&Binary, String, usize)>> {
        let mut by_target = BTreeMap::<_, Vec<_>>::new();
        for (index, test) in tests.iter().enumerate() {
            by_target
                .entry(test.target.as_ref())
                .or_default()
                .push(index);
        }
        let mut processes = Vec::new();
        for (target, indices) in by_target {
            let Some(binary) = target.and_then(|id| self.binaries.get(id)) else {
                continue;
            };
            let listed = binary.list()?;
            for index in indices {
                let names = listed.names_of(tests[index]);
                processes.extend(names.iter().map(|name| (binary, name.clone(), index)));
            }
        }
        Ok(processes)
    }

    fn run_here(&self, jobs: &[Job], binaries: &[&Binary]) -> Result<Vec<Ending>> {
        let progress = self.progress(jobs.len())?;
        let next = AtomicUsize::new(0);
        let work = || -> Result<Vec<(usize, Ending)>> {
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            let run = |index: usize| {
                let ending = jobs[index].run(binaries[index].command())?;
                progress.inc(1);
                Ok((index, ending))
            };
            indices
                .take_while(|&index| index < jobs.len())
                .map(run)
                .collect()
        };
        let threads = (self.args.jobs)
            .or_else(|| binaries.first()?.test_threads())
            .or_else(|| thread::available_parallelism().ok())
            .map_or(1, |threads| threads.get().min(jobs.len()));
        let done = thread::scope(|scope| {
            let workers: Vec<_> = (0..threads).map(|_| scope.spawn(work)).collect();
            let done = workers
                .into_iter()
                .map(|worker| worker.join().expect("a worker does not panic"));
            done.collect::<Result<Vec<_>>>()
        });
        progress.finish_and_clear();
        Ok(BTreeMap::from_iter(done?.into_iter().flatten())
            .into_values()
            .collect())
    }

    fn progress(&self, jobs: usize) -> Result<ProgressBar> {
        let style = ProgressStyle::with_template("     Testing [{bar:30}] {pos}/{len} {elapsed}")?;
        let bar = if self.quiet {
            ProgressBar::hidden()
        } else {
            ProgressBar::new(jobs as u64)
        };
        bar.set_style(style.progress_chars("=> "));
        bar.tick();
        Ok(bar)
    }
}
