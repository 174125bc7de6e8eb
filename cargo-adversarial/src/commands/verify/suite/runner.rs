//! This program as cargo's target runner: cargo and nextest start it in place of a test binary.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use adversarial_exchange::Redactor;
use adversarial_verify::Ending;
use anyhow::{Context, Result, bail};
use sha2::{Digest, Sha256};

use super::binary::Binary;
use super::job::Job;
use super::process;
use crate::context::Exit;
use crate::terminal;

/// The first argument of this program as a runner.
pub const FLAG: &str = "--as-runner";

const DESCRIBE: &str = "describe";
const NEXTEST: &str = "nextest";

/// What the runner is to do.
pub enum Mode {
    /// Print how it was started.
    Describe,
    /// Stand in for the binary, which has the jobs in this folder.
    Nextest(PathBuf),
}

impl Mode {
    /// The binary and its arguments get appended to this.
    pub fn command_line(&self) -> Result<Vec<String>> {
        let mut line = vec![env::current_exe()?, FLAG.into()];
        match self {
            Self::Describe => line.push(DESCRIBE.into()),
            Self::Nextest(folder) => line.extend([NEXTEST.into(), folder.clone()]),
        }
        let text = |word: PathBuf| {
            word.to_str()
                .map(String::from)
                .context("a path is not UTF-8")
        };
        line.into_iter().map(text).collect()
    }
}

/// Takes what follows `--as-runner`.
pub fn run(line: &[OsString]) -> Result<Exit> {
    match line {
        [mode, executable, ..] if mode == DESCRIBE => {
            let directory = env::current_dir()?;
            let executable = directory.join(executable);
            let binary = Binary {
                executable,
                directory,
                environment: env::vars_os().collect(),
            };
            terminal::print_bytes((serde_json::to_string(&binary)? + "\n").as_bytes())?;
            Ok(Exit::Done)
        }
        [mode, folder, executable, arguments @ ..] if mode == NEXTEST => {
            stand_in(folder.as_ref(), executable.as_ref(), arguments)
        }
        _ => bail!("`--as-runner` is only for `verify` to use"),
    }
}

/// Does what nextest asks of a test binary: `--list`, or `--exact NAME`.
fn stand_in(folder: &Path, executable: &Path, arguments: &[OsString]) -> Result<Exit> {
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
pub fn note(folder: &Path, executable: &Path, name: &str) -> PathBuf {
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
