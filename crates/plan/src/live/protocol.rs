//! What is said to the child process that holds a fixture, and what it says back.

use adversarial_exchange::{Request, Response};
use serde::{Deserialize, Serialize};

use crate::trial::{Halt, Setup};

/// Set in the environment of the child, to the MiB of memory that it may take.
pub const CHILD: &str = "ADVERSARIAL_FIXTURE_PROCESS";

/// Starts each of the child's reports, among whatever else the service prints.
pub const MARK: &str = "\u{1e}adversarial:";

/// A line on the child's standard input.
#[derive(Serialize, Deserialize)]
pub enum Order {
    /// Drop the fixture, and build it again.
    Reset,
    /// Send requests at once.
    Send {
        /// The requests.
        requests: Vec<Request>,
        /// How much of each answer is read.
        limit: usize,
    },
    /// Drop the fixture, and exit.
    Quit,
}

/// A line on the child's standard output.
#[derive(Serialize, Deserialize)]
pub enum Report {
    /// What the new fixture gives.
    Built(Box<Setup>),
    /// The answers, in the order of the requests.
    Answered(Result<Vec<Response>, Halt>),
    /// What happened in place of either, in words that follow "the service".
    Broke(String),
}

impl Report {
    /// Its line, with the mark.
    pub fn to_line(&self) -> String {
        format!(
            "{MARK}{}\n",
            serde_json::to_string(self).unwrap_or_default()
        )
    }
}
