//! Telling whether an operation is still the one that a baseline, a marker or a waiver was about.
//!
//! Its name does not settle that: `drafts::delete` may go in the change that brings
//! `accounts::delete`.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::lookup::suffixes;
use super::{Assessment, Verdict};
use crate::IdPattern;
use crate::diagnostic::{Diagnostic, Location};
use crate::marker::Test;
use crate::operation::{Auth, Fact, Operation, Route};
use crate::text::{Printable, shell_word};

/// Stands for the part of a route that is out of sight.
const UNKNOWN_PREFIX: &str = "/...";

/// What is remembered of an operation, besides its path.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Identity {
    /// Each as `METHOD /path`.
    pub routes: BTreeSet<String>,
    /// Whether it asked who is calling.
    pub auth: Option<Auth>,
}

/// A marker or a waiver that names one operation.
#[derive(Clone, Debug)]
pub(super) struct Mention {
    pub id: IdPattern,
    pub location: Location,
    pub operation: usize,
    /// A waiver has none.
    pub test: Option<Arc<Test>>,
}

impl Identity {
    pub fn of(operation: &Operation) -> Self {
        let written = |route: &Route| {
            let prefix = if route.unknown_prefix {
                UNKNOWN_PREFIX
            } else {
                ""
            };
            let route = format!("{} {prefix}{}", route.method, route.path);
            Printable(route.trim()).to_string()
        };
        let auth = operation.auth.as_ref().map(|fact| fact.value);
        Self {
            routes: operation.routes.iter().map(written).collect(),
            auth: auth.filter(|&auth| auth != Auth::None),
        }
    }

    /// Whether it kept one of its routes. With none on either side, only the name can tell.
    pub fn fits(&self, operation: &Operation) -> bool {
        let now = Self::of(operation).routes;
        let is_kept = |old: &String| now.iter().any(|new| are_alike(old, new));
        self.routes.is_empty() || now.is_empty() || self.routes.iter().any(is_kept)
    }

    /// An error if the operation asks less of its callers than it did, and nobody declared that.
    pub fn lost_guard(&self, operation: &Operation) -> Option<Diagnostic> {
        let loss = match (self.auth?, Self::of(operation).auth) {
            _ if operation.auth.as_ref().is_some_and(Fact::is_declared) => return None,
            (_, None) => "had a check of its caller, and none is in sight now",
            (Auth::Required, Some(Auth::Optional)) => {
                "required a caller, and now only may take one"
            }
            _ => return None,
        };
        let name = &operation.name;
        let help = format!(
            "was a layer or an extractor taken off?\n\
             if that is meant, declare `auth = \"none\"`, `\"optional\"` or `\"required\"` under \
             `[operations.{name:?}]`"
        );
        let error = Diagnostic::error(LOST_GUARD, format!("`{name}` {loss}"));
        Some(error.at(operation.location.clone()).help(help))
    }
}

const LOST_GUARD: &str = "lost-guard";
const NAMESAKE: &str = "namesake";

/// A route stays the same under another prefix or version, and with its placeholders renamed.
fn are_alike(old: &str, new: &str) -> bool {
    let [(old_method, old), (new_method, new)] =
        [old, new].map(|route| route.split_once(' ').unwrap_or((route, "")));
    let same_method =
        old_method == new_method || [old_method, new_method].contains(&Route::ANY_METHOD);
    let continues = |long: &str, short: &str| {
        let (long_segments, short_segments) = (segments(long), segments(short));
        let is_telling = short.starts_with(UNKNOWN_PREFIX)
            || short_segments.iter().any(|segment| *segment != "{}");
        long_segments == short_segments || is_telling && long_segments.ends_with(&short_segments)
    };
    same_method && (continues(old, new) || continues(new, old))
}

fn segments(path: &str) -> Vec<&str> {
    let is_version = |segment: &str| {
        let number = segment.strip_prefix('v').unwrap_or_default();
        number.starts_with(|c: char| c.is_ascii_digit())
    };
    (path.trim_start_matches(UNKNOWN_PREFIX).split('/'))
        .filter(|segment| !segment.is_empty() && !is_version(segment))
        .map(|segment| {
            if segment.starts_with('{') {
                "{}"
            } else {
                segment
            }
        })
        .collect()
}

impl Assessment {
    /// Whether an operation seems not to be what it was. Until that is settled, no baseline may be
    /// written: it would forget what the operation was.
    pub fn identity_errors(&self) -> impl Iterator<Item = &Diagnostic> {
        (self.diagnostics.iter()).filter(|error| [LOST_GUARD, NAMESAKE].contains(&error.code))
    }

    /// Objects to each mention that named an operation which is `gone`, and now names another.
    pub(super) fn disown_namesakes(
        &mut self,
        gone: &[(&str, &Identity)],
        is_known: impl Fn(usize, &Mention) -> bool,
    ) {
        let by_name = gone
            .iter()
            .flat_map(|former| suffixes(former.0).map(move |name| (name, former)));
        let by_name: FxHashMap<_, _> = by_name.collect();
        for mention in std::mem::take(&mut self.mentions) {
            let operation = &self.operations[mention.operation];
            let former = (by_name.get(mention.id.operation.as_str()))
                .filter(|(_, was)| !was.fits(operation) && !is_known(mention.operation, &mention));
            match former {
                Some((_, was)) => self.disown(&mention, was),
                None => self.mentions.push(mention),
            }
        }
    }

    fn disown(&mut self, mention: &Mention, was: &Identity) {
        let operation = &self.operations[mention.operation];
        let [old, new] = [was, &Identity::of(operation)]
            .map(|identity| identity.routes.first().cloned().unwrap_or_default());
        let name = &mention.id.operation;
        let reason = format!("`{name}` was {old}, and is now {new}");
        let what = if mention.test.is_some() {
            "test"
        } else {
            "waiver"
        };
        let help = format!(
            "if the {what} is about the old one, remove it\n\
             if it holds for the new one, run `cargo adversarial baseline --confirm {}`",
            shell_word(&operation.name)
        );
        let message = format!("`{}` may be about another operation: {reason}", mention.id);
        let error = Diagnostic::error(NAMESAKE, message).at(mention.location.clone());
        self.remark(error.help(help), Some(mention.operation));

        let cases = self.range_of(mention.operation);
        for standing in &mut self.standings[cases] {
            standing
                .waived
                .take_if(|waived| waived.location == mention.location);
            for claim in &mut standing.claims {
                if Some(&claim.test) == mention.test.as_ref() {
                    claim.verdict = Verdict::Withdrawn(reason.clone());
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_route_survives_a_new_prefix_but_not_a_new_resource() {
        for (old, new, alike) in [
            ("GET /notes/{id}", "GET /notes/{note_id}/", true),
            ("GET /notes/{id}", "GET /api/notes/{id}", true),
            ("GET /api/v1/notes", "GET /api/v2/notes", true),
            ("GET /.../{id}", "GET /notes/{id}", true),
            ("* /notes", "GET /notes", true),
            ("GET /", "GET /", true),
            ("GET /notes", "POST /notes", false),
            ("GET /drafts/{id}", "GET /accounts/{id}", false),
            ("GET /users/{id}/keys", "GET /teams/{id}/keys", false),
            ("GET /{id}", "GET /accounts/{id}", false),
            ("GET /", "GET /accounts", false),
        ] {
            assert_eq!(
                [are_alike(old, new), are_alike(new, old)],
                [alike; 2],
                "{old}"
            );
        }
    }
}
