//! Running the jobs under nextest.
//!
//! nextest schedules, and this program stands in for each test binary. So it lists only the
//! jobs, and runs and judges each exactly as it does without nextest.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use adversarial_core::diagnostic::Diagnostic;
use adversarial_verify::Ending;
use anyhow::{Result, ensure};

use super::build::Cargo;
use super::job::Job;
use super::runner::{Mode, note};
use super::{SuiteArgs, process};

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
    // nextest would start a helper of its own for each test, and that then ours.
    command.env("NEXTEST_DOUBLE_SPAWN", "0");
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
