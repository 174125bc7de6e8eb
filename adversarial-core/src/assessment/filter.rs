//! Choosing cases on the command line.

use std::fmt;
use std::str::FromStr;

use super::Entry;
use crate::{IdError, IdPattern};

/// An id whose later parts may be left out, a kind, or a source file.
///
/// `list_contacts`, `list_contacts/ids`, `*/-/anonymous`, `api::*`, `wrong-tenant` and
/// `src/api.rs` are all filters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Filter {
    text: String,
    /// The ways to read the text as an id. A single word may be an operation or a kind.
    readings: Vec<IdPattern>,
}

impl Filter {
    /// Whether it lets this case through.
    pub fn matches(&self, entry: Entry<'_>) -> bool {
        let in_file = entry.operation.location.file.strip_suffix(&self.text);
        in_file.is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
            || self.readings.iter().any(|id| entry.is_named_by(id))
    }
}

impl Entry<'_> {
    /// Whether this id names it, by any of its kinds.
    pub fn is_named_by(self, id: &IdPattern) -> bool {
        self.case.kind_names().any(|kind| id.matches(&self.operation.path, self.param_name(), kind))
    }
}

impl FromStr for Filter {
    type Err = IdError;

    fn from_str(text: &str) -> Result<Self, IdError> {
        if text.ends_with(".rs") && !text.contains('*') {
            let text = text.replace('\\', "/").trim_start_matches("./").to_owned();
            return Ok(Self { text, readings: Vec::new() });
        }
        let text = text.trim_end_matches('/');
        let readings = match text.matches('/').count() {
            0 => match (format!("{text}/*/*").parse(), format!("*/*/{text}").parse()) {
                (Err(error), Err(_)) => return Err(error),
                (operation, kind) => operation.into_iter().chain(kind).collect(),
            },
            1 => vec![format!("{text}/*").parse()?],
            _ => vec![text.parse()?],
        };
        Ok(Self { text: text.into(), readings })
    }
}

impl fmt::Display for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
