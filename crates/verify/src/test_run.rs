//! What one process of a test left behind.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// One process. A test with parameters, or a trial with a wildcard, has several.
pub struct TestRun {
    /// The index of its test among those given.
    pub test: usize,
    /// Its name in the test binary.
    pub name: String,
    /// How it ended.
    pub ending: Ending,
    /// What a failed test said, in one line and without secrets.
    pub complaint: Option<String>,
    /// What its probes wrote.
    pub receipts: Receipts,
    /// The requests that it made. The file may not exist.
    pub recording: PathBuf,
}

/// How a test's process ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// It exited with 0, after its runner had counted one pass.
    Passed,
    /// It exited with an error, or was ended by a signal.
    Failed,
    /// It was ended after this many seconds.
    TimedOut(u64),
    /// Its runner counted it as ignored.
    Ignored,
    /// It exited with 0 before its runner could judge it.
    ExitedEarly,
    /// nextest's configuration left it out.
    Filtered,
}

impl Ending {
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

impl Receipts {
    /// Reads the lines that the probes wrote.
    pub fn parse(text: &str) -> Self {
        let mut receipts = Self::default();
        for line in text.lines() {
            receipts
                .started
                .extend(line.strip_prefix("started ").map(String::from));
            let entered = line
                .strip_prefix("entered ")
                .and_then(|rest| rest.split_once(' '));
            let entered = entered.and_then(|(line, file)| Some((file.into(), line.parse().ok()?)));
            receipts.entered.extend(entered);
        }
        receipts
    }
}

/// The case id and the function of a trial named `ID::function`.
pub fn split_trial(name: &str) -> Option<(&str, &str)> {
    let kind = name.rfind('/')?;
    let end = kind + name[kind..].find("::")?;
    Some((&name[..end], &name[end + 2..]))
}
