//! Case ids, as people write them in markers, waivers and filters.

use std::fmt;
use std::str::FromStr;

/// The param of a case that is about the whole operation.
pub const WHOLE_OPERATION: &str = "-";

/// `operation/param/kind`, where `*` in any part stands for any run of characters.
///
/// ```
/// use adversarial_syntax::IdPattern;
///
/// let pattern: IdPattern = "api::list_*/ids/empty".parse().unwrap();
/// assert!(pattern.matches("crm::api::list_contacts", "ids", "empty"));
/// assert!(!pattern.matches("crm::old_api::list_contacts", "ids", "empty"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct IdPattern {
    /// Any suffix of the operation's full path.
    pub operation: String,
    /// The param's Rust name, or [`WHOLE_OPERATION`].
    pub param: String,
    /// The kind of case.
    pub kind: String,
}

impl IdPattern {
    /// Whether this can name more than one case.
    pub fn has_wildcard(&self) -> bool {
        [&self.operation, &self.param, &self.kind]
            .iter()
            .any(|part| part.contains('*'))
    }

    /// Whether this names the case, given its operation's full path.
    pub fn matches(&self, operation_path: &str, param: &str, kind: &str) -> bool {
        matches_wildcard(&self.kind, kind)
            && matches_wildcard(&self.param, param)
            && self.names(operation_path)
    }

    /// Whether the operation part names the operation with this full path.
    pub fn names(&self, operation_path: &str) -> bool {
        let later = operation_path
            .match_indices("::")
            .map(|(at, _)| &operation_path[at + 2..]);
        std::iter::once(operation_path)
            .chain(later)
            .any(|suffix| matches_wildcard(&self.operation, suffix))
    }
}

/// Whether the text fits a pattern in which `*` is any run of characters.
///
/// Glob libraries would read the `[]` of `items[].qty` as a character class.
pub fn matches_wildcard(pattern: &str, text: &str) -> bool {
    let Some((prefix, pattern)) = pattern.split_once('*') else {
        return pattern == text;
    };
    let (middle, suffix) = pattern.rsplit_once('*').unwrap_or(("", pattern));
    let between = text
        .strip_prefix(prefix)
        .and_then(|rest| rest.strip_suffix(suffix));
    let after = |rest, piece| str::split_once(rest, piece).map(|(_, after)| after);
    between
        .and_then(|rest| middle.split('*').try_fold(rest, after))
        .is_some()
}

impl FromStr for IdPattern {
    type Err = IdError;

    fn from_str(id: &str) -> Result<Self, IdError> {
        let [operation, param, kind] = id.split('/').collect::<Vec<_>>()[..] else {
            return Err(IdError::NotThreeParts);
        };
        let parts = [
            ("operation", operation, ":"),
            ("param", param, ".[]-"),
            ("kind", kind, "-"),
        ];
        for (part, text, punctuation) in parts {
            if text.is_empty() {
                return Err(IdError::Empty(part));
            }
            // Beyond ASCII, Rust's identifiers also hold combining marks.
            let allowed = |c: char| {
                c.is_alphanumeric()
                    || "_*".contains(c)
                    || punctuation.contains(c)
                    || !(c.is_ascii() || c.is_whitespace() || c.is_control())
            };
            if let Some(stray) = text.chars().find(|&c| !allowed(c)) {
                return Err(IdError::Character(part, stray));
            }
        }
        Ok(Self {
            operation: operation.into(),
            param: param.into(),
            kind: kind.into(),
        })
    }
}

impl fmt::Display for IdPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}/{}", self.operation, self.param, self.kind)
    }
}

/// Why a text is no case id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IdError {
    /// There are not exactly two slashes.
    NotThreeParts,
    /// The named part is empty.
    Empty(&'static str),
    /// The named part holds a character that no id has.
    Character(&'static str, char),
}

impl fmt::Display for IdError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotThreeParts => {
                f.write_str("expected `operation/param/kind`, with `-` for the whole operation")
            }
            Self::Empty(part) => write!(f, "the {part} of `operation/param/kind` is empty"),
            Self::Character(part, c) => write!(f, "unexpected {c:?} in the {part} of this id"),
        }
    }
}

impl std::error::Error for IdError {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_spans_any_run_and_brackets_are_plain() {
        assert!(matches_wildcard("*", ""));
        assert!(matches_wildcard("items[].*", "items[].qty"));
        assert!(matches_wildcard("a*b*c", "a-b-b-c"));
        assert!(!matches_wildcard("a*a", "a"));
        assert!(!matches_wildcard("a*b*c", "a-c-b"));
    }

    #[test]
    fn malformed_ids_say_what_is_wrong() {
        assert_eq!("a/b".parse::<IdPattern>(), Err(IdError::NotThreeParts));
        assert_eq!("a//b".parse::<IdPattern>(), Err(IdError::Empty("param")));
        assert_eq!(
            "a/b/c ".parse::<IdPattern>(),
            Err(IdError::Character("kind", ' '))
        );
    }
}
