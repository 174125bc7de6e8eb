//! This program as cargo's target runner: cargo and nextest start it in place of a test binary.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use super::binary::Binary;
use super::nextest;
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
            nextest::stand_in(folder.as_ref(), executable.as_ref(), arguments)
        }
        _ => bail!("`--as-runner` is only for `verify` to use"),
    }
}
