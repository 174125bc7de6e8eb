//! What a test's recorded requests show about a case.

use std::path::Path;

use adversarial_core::assessment::Entry;
use adversarial_core::operation::Operation;
use anyhow::Result;
use serde::{Deserialize, Serialize};

/// What a test's recorded requests show about a case, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Traffic {
    /// Every request went to another operation.
    Elsewhere,
    /// There were no requests, or some that might have gone to the operation.
    Unknown,
    /// Requests went to the operation, and none carried the input.
    OtherInput,
    /// Requests went to the operation, and cannot show whether they carried the input.
    Routed,
    /// A request carried the input.
    Carried,
}

pub struct Recorder;

pub struct Recording;

impl Recorder {
    pub fn new(_operations: &[Operation]) -> Self {
        Self
    }

    pub fn read(&self, _file: &Path) -> Result<Recording> {
        Ok(Recording)
    }
}

impl Recording {
    pub fn about(&self, _entry: Entry<'_>) -> Traffic {
        Traffic::Unknown
    }
}
