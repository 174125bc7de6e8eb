//! Which cases the markers claim, and what is said about those that claim nothing.

use std::sync::Arc;

use super::lookup::Lookup;
use super::{Assessment, Claim, Evidence, Mention, Verdict};
use crate::diagnostic::{Diagnostic, Location};
use crate::marker::{Marker, Test, TestKind, Void};
use crate::text::shell_word;
use crate::{IdError, IdPattern};

/// The code of the warning about a test that is scaffolded and not written.
pub const STUB: &str = "stub";

impl Assessment {
    /// Matches markers with cases. Waivers come first, because a wildcard passes over them.
    pub fn claim(&mut self, markers: Vec<Marker>) {
        let lookup = Lookup::new(self);
        let find = |marker: &Marker| {
            (
                self.cases_for(marker, &lookup),
                lookup.only_operation(&marker.id),
            )
        };
        let found: Vec<_> = markers.iter().map(find).collect();
        for (marker, (found, operation)) in markers.into_iter().zip(found) {
            let cases = match found {
                Ok(cases) => cases,
                Err(diagnostic) => {
                    let refusal = diagnostic.at(marker.location);
                    self.refusals.insert(marker.id, refusal.clone());
                    self.remark(refusal, operation);
                    continue;
                }
            };
            let verdict = match &marker.void {
                None => Verdict::Holds(Evidence::Claimed, None),
                Some(void) => {
                    self.remark(void_warning(&marker, void), operation);
                    Verdict::Void(void.clone())
                }
            };
            let claim = Claim {
                test: Arc::new(marker.test),
                planned: false,
                in_comment: marker.in_comment,
                verdict,
            };
            for index in cases {
                self.add_claim(index, &claim);
            }
            self.mentions.extend(operation.map(|operation| Mention {
                id: marker.id,
                location: marker.location,
                operation,
                test: Some(claim.test),
            }));
        }
    }

    /// The error about a marker with this id, if the id names no case.
    pub fn refusal_of(&self, id: &IdPattern) -> Option<&Diagnostic> {
        self.refusals.get(id)
    }

    /// Says that tests cover the cases with these ids, where there is no scan to find markers.
    pub fn cover<'a>(&mut self, ids: impl IntoIterator<Item = &'a str>) -> Result<(), IdError> {
        let marker = |id: &str| {
            let location = Location::default();
            let test = Test {
                name: "declared by hand".into(),
                location: location.clone(),
                first_line: 0,
                kind: TestKind::Ordinary,
                target: None,
                should_panic: false,
            };
            Ok(Marker {
                id: id.parse()?,
                location,
                in_comment: false,
                test,
                void: None,
            })
        };
        self.claim(ids.into_iter().map(marker).collect::<Result<_, _>>()?);
        Ok(())
    }

    pub(super) fn remark(&mut self, diagnostic: Diagnostic, operation: Option<usize>) {
        self.subjects
            .extend(operation.map(|operation| (diagnostic.clone(), operation)));
        self.diagnostics.push(diagnostic);
    }

    /// A test may name a case twice, by an alias or a wildcard, and still claims it once.
    fn add_claim(&mut self, index: usize, claim: &Claim) {
        let claims = &mut self.standings[index].claims;
        if claims.last() != Some(claim) {
            claims.push(claim.clone());
        }
    }

    fn cases_for(&self, marker: &Marker, lookup: &Lookup) -> Result<Vec<usize>, Diagnostic> {
        let id = &marker.id;
        if id.has_wildcard() && marker.test.kind != TestKind::Trial {
            let message = format!("`{id}` has a wildcard, but its test does not take a `Case`");
            return Err(Diagnostic::error("wildcard-claim", message).help(
                "it would silently cover operations added later: list the ids, or take a `Case` \
                 in a harness target, which runs once for each",
            ));
        }
        let mut cases = lookup.find(id)?;
        if cases.is_empty() {
            return Err(unknown(id, lookup));
        }
        cases.retain(|&index| self.cases[index].can_be_claimed());
        if cases.is_empty() {
            let message = format!("`{id}` is a blind spot, which no test can claim");
            return Err(Diagnostic::error("unclaimable-case", message).help(
                "state the input's type with `ty` or `kind`, and test the cases that follow; \
                 or waive it",
            ));
        }
        if id.has_wildcard() {
            cases.retain(|&index| self.standings[index].waived.is_none());
        }
        Ok(cases)
    }
}

fn unknown(id: &IdPattern, lookup: &Lookup) -> Diagnostic {
    let help = match lookup.suggest(id) {
        Some(nearest) => {
            let operation = shell_word(nearest.split('/').next().unwrap_or_default());
            format!(
                "did you mean `{nearest}`?\n`cargo adversarial report {operation}` lists the ids"
            )
        }
        None => "`cargo adversarial report --all` lists every id".into(),
    };
    Diagnostic::error("unknown-case", format!("no case has the id `{id}`")).help(help)
}

fn void_warning(marker: &Marker, void: &Void) -> Diagnostic {
    let code = if *void == Void::Stub {
        STUB
    } else {
        "void-claim"
    };
    let message = format!(
        "`{}` does not cover `{}`: {void}",
        marker.test.name, marker.id
    );
    Diagnostic::warning(code, message)
        .at(marker.location.clone())
        .help(void.help())
}
