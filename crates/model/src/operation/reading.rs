//! How a service reads a param's value, beyond what its kind says.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Fact;

/// The rules by which a param's value is read, and what is not known of them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    /// How the value is written.
    pub spelling: Spelling,
    /// Other keys under which it is read.
    pub aliases: Vec<Arc<str>>,
    /// Whether its key is read in any letter case.
    pub ignores_case: bool,
    /// Regular expressions that the text must match, each somewhere within it.
    pub patterns: Vec<Arc<str>>,
    /// The own name of the sibling that it must equal.
    pub same_as: Option<Arc<str>>,
    /// For an enum with a tag, its variants that hold no data: the tag's key and value of each.
    pub bare_tags: Vec<(Arc<str>, Arc<str>)>,
    /// What the scan cannot tell.
    pub doubts: Vec<Fact<Doubt>>,
}

impl Reading {
    /// Adds a doubt, unless it has that one.
    pub fn doubt(&mut self, doubt: Doubt, reason: impl Into<String>) {
        if self.doubts.iter().all(|known| known.value != doubt) {
            self.doubts.push(Fact::inferred(doubt, reason.into()));
        }
    }
}

/// Why an outcome that a param's type and bounds promise may not come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Doubt {
    /// A check that the scan cannot read may refuse a value within the bounds.
    Check,
    /// Such a check sees the other fields too, so it may also refuse that it is left out.
    CrossCheck,
    /// Code that the scan cannot read makes the value, so any value may pass or be refused.
    Parser,
    /// A value of the wrong form need not be refused.
    Lenient,
    /// Neither need a request without it, since the handler runs when reading fails.
    Forgiven,
}

/// How a value is written, where there is more than one way for its kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Spelling {
    /// As serde writes the standard types and chrono's. Bytes in JSON are a list of numbers.
    #[default]
    Usual,
    /// A number or a boolean, within a string.
    Quoted,
    /// An enum's variant, by its number.
    Numbered,
    /// A list in one value, with this between its items.
    Joined(char),
    /// Bytes in base64.
    Base64,
    /// Bytes in hexadecimal.
    Hex,
    /// A duration, or the time since 1970, as a number. It counts this many to a second.
    Count(u32),
    /// `2040-01-01 12:00:00.0 +00:00:00`, the time crate's readable form.
    Spaced,
    /// `[2040, 1, 12, 0, 0, 0, 0, 0, 0]`, the time crate's compact form.
    Tuple,
    /// `2040-01-01T12:00:00+00:00[UTC]`
    Zoned,
    /// `01 Jan 2040 12:00:00 +0000`
    Rfc2822,
    /// `{"secs_since_epoch": 1, "nanos_since_epoch": 0}`
    SystemTime,
    /// `PT1S`
    Iso8601,
    /// `1s`
    WithUnit,
}
