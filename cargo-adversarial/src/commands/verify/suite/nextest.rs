//! Running the jobs under nextest.
//!
//! nextest schedules, and this program stands in for each test binary. So it lists only the
//! jobs, and runs and judges each exactly as it does without nextest.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use adversarial_core::diagnostic::Diagnostic;
use adversarial_exchange::Redactor;
use adversarial_verify::Ending;
use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};

use super::build::Cargo;
use super::job::Job;
use super::runner::Mode;
use super::{SuiteArgs, process};
use crate::context::Exit;
use crate::terminal;

/// nextest's exit code when all went as planned, and a test failed.
const TEST_RUN_FAILED: i32 = 100;

pub fn run(cargo: &Cargo, args: &SuiteArgs, folder: &Path, jobs: &[Job]) -> Result<Vec<Ending>> {
    let mut lists = BTreeMap::<_, String>::new();
    for job in jobs {
        fs::write(
            note(folder, &job.executable, &job.name),
            serde_json::to_vec(job)?,
        )?;
        lists
            .entry(&job.executable)
            .or_default()
            .extend([&job.name, ": test\n"]);
    }
    for (executable, list) in lists {
        fs::write(note(folder, executable, ""), list)?;
    }

    let mut command = cargo.command(&["nextest", "run"], Mode::Nextest(folder.into()))?;
    // A retry would add its receipts to those of the first attempt.
    command.args([
        "--no-fail-fast",
        "--retries=0",
        "--no-tests=pass",
        "--cargo-quiet",
    ]);
    command.args(["--failure-output=never", "--final-status-level=none"]);
    command.args(["--status-level", if cargo.quiet { "none" } else { "fail" }]);
    command.args(args.jobs.map(|jobs| format!("--test-threads={jobs}")));
    let status = process::run_supervisor(command)?;
    ensure!(
        matches!(status.code(), Some(0 | TEST_RUN_FAILED)),
        Diagnostic::fatal("nextest", "nextest could not run the tests")
            .help("install cargo-nextest or fix what it reports above, or leave out `--nextest`")
    );
    Ok(jobs.iter().map(ending).collect())
}

fn ending(job: &Job) -> Ending {
    let noted = fs::read(job.file("ending"))
        .ok()
        .and_then(|json| serde_json::from_slice(&json).ok());
    // A job that started and has no ending met one of nextest's own time limits.
    noted.unwrap_or(if job.file("output").exists() {
        Ending::Failed
    } else {
        Ending::Filtered
    })
}

/// Does what nextest asks of a test binary: `--list`, or `--exact NAME`.
pub fn stand_in(folder: &Path, executable: &Path, arguments: &[OsString]) -> Result<Exit> {
    let has = |flag| arguments.iter().any(|argument| argument == flag);
    if has("--list") {
        let list = fs::read(note(folder, executable, "")).unwrap_or_default();
        terminal::print_bytes(if has("--ignored") { &[] } else { &list })?;
        return Ok(Exit::Done);
    }
    let name = arguments
        .iter()
        .skip_while(|argument| *argument != "--exact")
        .nth(1);
    let name = name
        .and_then(|name| name.to_str())
        .context("nextest named no test")?;
    let job: Job = serde_json::from_slice(&fs::read(note(folder, executable, name))?)?;
    process::handle_interrupts()?;
    let ending = job.run(Command::new(&job.executable))?;
    fs::write(job.file("ending"), serde_json::to_vec(&ending)?)?;
    if !matches!(ending, Ending::Failed | Ending::TimedOut(_)) {
        return Ok(Exit::Done);
    }
    // nextest may keep this in a JUnit file of its own.
    let output = Redactor::for_environment(env::vars_os()).redacted(&job.output());
    terminal::print_bytes(output.as_bytes())?;
    Ok(Exit::GateFailed)
}

/// The file that holds a job, or for the empty name a binary's list. Names can be too long for
/// a file system, or differ only in case.
fn note(folder: &Path, executable: &Path, name: &str) -> PathBuf {
    let binary = executable
        .file_name()
        .map(OsStr::as_encoded_bytes)
        .unwrap_or_default();
    let digest = Sha256::new()
        .chain_update(binary)
        .chain_update("/")
        .chain_update(name)
        .finalize();
    folder.join(hex::encode(digest))
}
