//! One test in a process of its own, and what shows that it really ran.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use adversarial_exchange::Redactor;
use adversarial_verify::{Ending, Receipts};
use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::process;

/// Set while building, it makes the attributes and the recorder expand to their probes.
pub const PROBES: &str = "ADVERSARIAL_PROBES";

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

impl Job {
    /// Runs it with this command, which names its executable.
    pub fn run(&self, mut command: Command) -> Result<Ending> {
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
            None => Ending::TimedOut(self.timeout.as_secs()),
            Some(status) if !status.success() => Ending::Failed,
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
            .take_while(|line| !line.is_empty() && !is_aside(line));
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
        Receipts::parse(&fs::read_to_string(self.file("receipts")).unwrap_or_default())
    }

    pub fn file(&self, extension: &str) -> PathBuf {
        self.files.with_extension(extension)
    }
}

/// Exit 0 alone also means that nothing matched, or that the test called `process::exit(0)`.
/// Only the last summary counts, as a child of the test can print others.
fn judge_summary(output: &str) -> Ending {
    match output
        .rsplit_once("test result: ok. ")
        .map(|(_, counts)| counts)
    {
        Some(counts) if counts.starts_with("1 passed; 0 failed") => Ending::Passed,
        Some(counts) if counts.starts_with("0 passed; 0 failed; 1 ignored") => Ending::Ignored,
        _ => Ending::ExitedEarly,
    }
}

fn tail(path: &Path) -> io::Result<Vec<u8>> {
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL)))?;
    let mut bytes = Vec::new();
    file.take(TAIL).read_to_end(&mut bytes)?;
    Ok(bytes)
}
