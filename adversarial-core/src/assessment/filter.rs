//! Choosing cases on the command line.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use super::{Assessment, Entry, Lookup, Shared};
use crate::diagnostic::Diagnostic;
use crate::{IdError, IdPattern, text};

/// An id whose later parts may be left out, a kind, a shared gap or field, or a source file.
///
/// `list_contacts`, `list_contacts/ids`, `*/-/anonymous`, `api::*`, `wrong-tenant`,
/// `anonymous@Session`, `Page::limit` and `src/api.rs` are all filters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Filter {
    text: String,
    /// The ways to read the text as an id. A single word may be an operation or a kind.
    readings: Vec<IdPattern>,
}

impl Filter {
    /// Whether it lets this case through.
    pub fn matches(&self, entry: Entry<'_>) -> bool {
        if let Some((kind, cause)) = self.shared_gap() {
            return Shared::of(entry) == Some(Shared { kind, cause });
        }
        let ends = |whole: &str, separator| {
            let rest = whole.strip_suffix(&self.text);
            rest.is_some_and(|rest| rest.is_empty() || rest.ends_with(separator))
        };
        let field = entry.param().and_then(|param| param.declared_as.as_deref());
        ends(&entry.operation.location.file, '/')
            || self.text.contains("::") && field.is_some_and(|field| ends(field, ':'))
            || self.readings.iter().any(|id| entry.is_named_by(id))
    }

    fn shared_gap(&self) -> Option<(&str, &str)> {
        self.text
            .split_once('@')
            .filter(|_| !self.text.ends_with(".rs"))
    }

    /// Refuses a filter that lets no case through, with the nearest one that would.
    pub fn check(&self, assessment: &Assessment) -> Result<(), Diagnostic> {
        if assessment.entries().any(|entry| self.matches(entry)) {
            return Ok(());
        }
        let help = match &self.readings[..] {
            _ if !assessment.operations_named(&self.text).is_empty() => {
                Some("that operation implies no case, or is in a package that was left out".into())
            }
            [id] if self.text.contains('/') => Lookup::new(assessment)
                .suggest(id)
                .map(|it| format!("did you mean `{it}`?")),
            [] if self.shared_gap().is_some() => {
                let gaps = assessment.entries().filter_map(Shared::of);
                let gaps: BTreeSet<_> = gaps.map(|gap| gap.to_string()).collect();
                text::nearest(&self.text, gaps).map(|gap| format!("did you mean `{gap}`?"))
            }
            [] => None,
            _ => {
                let names = assessment
                    .entries()
                    .flat_map(|it| [&*it.operation.name, it.kind()]);
                let nearest = text::nearest(&self.text, names.collect::<BTreeSet<_>>());
                nearest.map(|it| format!("did you mean `{it}`?"))
            }
        };
        let help = help.unwrap_or_else(|| "`cargo adversarial report --all` lists every id".into());
        Err(Diagnostic::fatal("usage", format!("no case matches `{self}`")).help(help))
    }
}

impl FromStr for Filter {
    type Err = IdError;

    fn from_str(text: &str) -> Result<Self, IdError> {
        if text.ends_with(".rs") && !text.contains('*') {
            let text = text.replace('\\', "/").trim_start_matches("./").to_owned();
            return Ok(Self {
                text,
                readings: Vec::new(),
            });
        }
        let text = text.trim_end_matches('/');
        let readings = match text.matches('/').count() {
            _ if text.contains('@') => Vec::new(),
            0 => match (format!("{text}/*/*").parse(), format!("*/*/{text}").parse()) {
                (Err(error), Err(_)) => return Err(error),
                (operation, kind) => operation.into_iter().chain(kind).collect(),
            },
            1 => vec![format!("{text}/*").parse()?],
            _ => vec![text.parse()?],
        };
        Ok(Self {
            text: text.into(),
            readings,
        })
    }
}

impl fmt::Display for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
