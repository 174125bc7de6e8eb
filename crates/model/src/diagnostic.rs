//! Places in the user's files, and messages about them.

use std::fmt;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A line of a file.
#[derive(
    Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
pub struct Location {
    /// Relative to the workspace root, with `/`.
    pub file: Arc<str>,
    /// Counted from 1.
    pub line: u32,
}

impl Location {
    /// The given line of the given file.
    pub fn new(file: impl Into<Arc<str>>, line: u32) -> Self {
        Self {
            file: file.into(),
            line,
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// What a diagnostic does to the outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// Something needed could not be read, so the report is incomplete: exit 2.
    Fatal,
    /// The gate does not hold: exit 1.
    Error,
    /// Worth a look, and changes nothing.
    Warning,
}

/// What is wrong, where, and the way out.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub struct Diagnostic {
    /// What it does to the outcome.
    pub level: Level,
    /// Where to look, if there is such a place.
    pub location: Option<Location>,
    /// A stable name for scripts, such as `unknown-case`.
    pub code: &'static str,
    /// What is wrong: lower case, with no full stop.
    pub message: String,
    /// What to do next.
    pub help: Option<String>,
}

impl Diagnostic {
    /// A fault that leaves the report incomplete.
    pub fn fatal(code: &'static str, message: impl Into<String>) -> Self {
        Self {
            level: Level::Fatal,
            location: None,
            code,
            message: message.into(),
            help: None,
        }
    }

    /// A fault that fails the gate.
    pub fn error(code: &'static str, message: impl Into<String>) -> Self {
        Self {
            level: Level::Error,
            ..Self::fatal(code, message)
        }
    }

    /// A remark that changes no outcome.
    pub fn warning(code: &'static str, message: impl Into<String>) -> Self {
        Self {
            level: Level::Warning,
            ..Self::fatal(code, message)
        }
    }

    /// Says where.
    pub fn at(self, location: Location) -> Self {
        Self {
            location: Some(location),
            ..self
        }
    }

    /// Says what to do next.
    pub fn help(self, help: impl Into<String>) -> Self {
        Self {
            help: Some(help.into()),
            ..self
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        if let Some(location) = &self.location {
            write!(f, "\n  --> {location}")?;
        }
        if let Some(help) = &self.help {
            write!(f, "\n  help: {help}")?;
        }
        Ok(())
    }
}
