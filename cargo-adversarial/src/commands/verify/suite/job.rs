//! One test in a process of its own, and what shows that it really ran.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use adversarial_exchange::Redactor;
use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::build::PROBES;
use super::process;

/// How much of the end of a test's output is read.
const TAIL: u64 = 64 << 10;
/// How many characters of a failure's message go into the report.
const COMPLAINT: usize = 240;

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub executable: PathBuf,
    pub name: String,
    /// The path of its files, without their extension.
    pub files: PathBuf,
    pub timeout: Duration,
}

/// How a test's process ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// It exited with 0, after its runner had counted one pass.
    Passed,
    Failed,
    /// It was ended after this many seconds.
    TimedOut(u64),
    Ignored,
    /// It exited with 0 before its runner could judge it.
    ExitedEarly,
    /// nextest's configuration left it out.
    Filtered,
}

impl Outcome {
    /// How the test failed, if it did.
    pub fn failure(&self, complaint: Option<&str>) -> Option<String> {
        match (self, complaint) {
            (Self::Failed, Some(complaint)) => Some(complaint.into()),
            (Self::Failed, None) => Some("its process ended with an error".into()),
            (Self::TimedOut(seconds), _) => Some(format!("it was still running after {seconds} s")),
            _ => None,
        }
    }
}

/// What the probes in a test's process, and in its children, wrote.
#[derive(Default)]
pub struct Receipts {
    /// The ids, as written, of the markers whose function started.
    pub started: Vec<String>,
    /// The operations that were entered: each file as rustc was given it, and the line.
    pub entered: Vec<(PathBuf, u32)>,
}

impl Job {
    /// Runs it with this command, which names its executable.
    pub fn run(&self, mut command: Command) -> Result<Outcome> {
        // A pipe would stay open for as long as any process that the test leaves behind.
        let output = File::options()
            .create(true)
            .append(true)
            .open(self.file("output"))?;
        command
            .args(["--exact", &self.name, "--color", "never"])
            .env("ADVERSARIAL_RECEIPTS", self.file("receipts"))
            .env("ADVERSARIAL_RECORDING", self.recording())
            // A test that runs cargo itself must make an ordinary build.
            .env_remove(PROBES)
            .stdin(Stdio::null())
            .stderr(output.try_clone()?)
            .stdout(output);
        Ok(match process::run_within(command, self.timeout)? {
            None => Outcome::TimedOut(self.timeout.as_secs()),
            Some(status) if !status.success() => Outcome::Failed,
            Some(_) => judge_summary(&self.output()),
        })
    }

    /// The end of what it printed.
    pub fn output(&self) -> String {
        String::from_utf8_lossy(&tail(&self.file("output")).unwrap_or_default()).into()
    }

    /// The message of its last panic, or else the start of what its runner says of the failure.
    pub fn complaint(&self, redactor: &mut Redactor) -> Option<String> {
        let output = redactor.redacted(&self.output());
        let (_, after) = output
            .rsplit_once("panicked at ")
            .or_else(|| output.rsplit_once(" ----"))?;
        let is_aside = |line: &str| line.starts_with("note: run") || line.starts_with("stack back");
        let lines = after
            .trim_start()
            .lines()
            .take_while(|it| !it.is_empty() && !is_aside(it));
        let words = lines
            .flat_map(str::split_whitespace)
            .collect::<Vec<_>>()
            .join(" ");
        match words.char_indices().nth(COMPLAINT) {
            Some((end, _)) => Some(format!("{}...", &words[..end])),
            None => (!words.is_empty()).then_some(words),
        }
    }

    pub fn recording(&self) -> PathBuf {
        self.file("recording")
    }

    pub fn receipts(&self) -> Receipts {
        let mut receipts = Receipts::default();
        for line in fs::read_to_string(self.file("receipts"))
            .unwrap_or_default()
            .lines()
        {
            if let Some(id) = line.strip_prefix("started ") {
                receipts.started.push(id.into());
            }
            let entered = line
                .strip_prefix("entered ")
                .and_then(|rest| rest.split_once(' '));
            let entered = entered.and_then(|(line, file)| Some((file.into(), line.parse().ok()?)));
            receipts.entered.extend(entered);
        }
        receipts
    }

    pub fn file(&self, extension: &str) -> PathBuf {
        self.files.with_extension(extension)
    }
}

/// Exit 0 alone also means that nothing matched, or that the test called `process::exit(0)`.
/// Only the last summary counts, as a child of the test can print others.
fn judge_summary(output: &str) -> Outcome {
    match output
        .rsplit_once("test result: ok. ")
        .map(|(_, counts)| counts)
    {
        Some(counts) if counts.starts_with("1 passed; 0 failed") => Outcome::Passed,
        Some(counts) if counts.starts_with("0 passed; 0 failed; 1 ignored") => Outcome::Ignored,
        _ => Outcome::ExitedEarly,
    }
}

fn tail(path: &Path) -> io::Result<Vec<u8>> {
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL)))?;
    let mut bytes = Vec::new();
    file.take(TAIL).read_to_end(&mut bytes)?;
    Ok(bytes)
}
