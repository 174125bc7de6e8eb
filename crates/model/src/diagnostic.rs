//! Places in the user's files, and messages about them.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::text;

/// A line of a file.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Location {
    /// Relative to the workspace root, with `/`.
    pub file: Arc<str>,
    /// Counted from 1.
    pub line: u32,
    /// The part of the line, where that is known. Reports leave it out.
    #[serde(skip)]
    pub columns: Option<Columns>,
}

/// A part of a line, in bytes from its start. It is empty where only a point is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Columns {
    /// Its first byte, counted from 0.
    pub start: u32,
    /// The byte after its last.
    pub end: u32,
}

impl Location {
    /// The given line of the given file.
    pub fn new(file: impl Into<Arc<str>>, line: u32) -> Self {
        Self {
            file: file.into(),
            line,
            columns: None,
        }
    }

    /// The place of these bytes of a file's text, as far as they lie on one line.
    pub fn in_text(file: impl Into<Arc<str>>, text: &str, bytes: Range<usize>) -> Self {
        let (before, rest) = text.split_at(text.floor_char_boundary(bytes.start));
        let start = before.len() - before.rfind('\n').map_or(0, |end| end + 1);
        let length = bytes.len().min(rest.lines().next().map_or(0, str::len));
        Self::new(file, text::line_at(before.as_bytes(), before.len()))
            .between(start as u32, (start + length) as u32)
    }

    /// Narrows it to these columns.
    pub fn between(self, start: u32, end: u32) -> Self {
        Self {
            columns: Some(Columns { start, end }),
            ..self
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
