//! The stored form of a recording: one line of JSON for each request.

use adversarial_exchange::Exchange;
use serde::{Deserialize, Serialize};

/// One request of a recording, with no credentials.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    /// The version of this format.
    pub version: u32,
    /// The process that served it. Each numbers its placeholders by itself.
    pub process: u32,
    /// When it was served.
    pub period: Period,
    /// The request, and the status and `Location` of its response.
    pub exchange: Exchange,
}

impl Line {
    /// The version that this crate writes.
    pub const VERSION: u32 = 1;
}

/// From the arrival of a request to the head of its response, in nanoseconds since 1970.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Period {
    /// When the request arrived.
    pub start: u64,
    /// When it was answered, or given up.
    pub end: u64,
}

impl Period {
    /// Whether both requests were in the service at once.
    pub fn overlaps(self, other: Self) -> bool {
        self.start < other.end && other.start < self.end
    }
}
