//! What the harness and the child process that holds the fixture say to each other.

use adversarial_exchange::{Request, Response};
use adversarial_plan::{Cast, Halt};
use serde::{Deserialize, Serialize};

/// Set in the environment of the child.
pub const CHILD: &str = "ADVERSARIAL_FIXTURE_PROCESS";

/// Starts each of the child's reports, among whatever else the service prints.
pub const MARK: &str = "\u{1e}adversarial:";

/// A line on the child's standard input.
#[derive(Serialize, Deserialize)]
pub enum Order {
    /// Drop the fixture, and build it again.
    Reset,
    /// Send these at once, and read this much of each answer.
    Send {
        requests: Vec<Request>,
        limit: usize,
    },
    /// Drop the fixture, and exit.
    Quit,
}

/// A line on the child's standard output.
#[derive(Serialize, Deserialize)]
pub enum Report {
    Built(Cast),
    Answered(Result<Vec<Response>, Halt>),
    /// What happened in place of either, in words that follow "the service".
    Broke(String),
}
