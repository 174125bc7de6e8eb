//! What there is to say about a case's tests and its waiver, in plain words.

use std::fmt::{self, Formatter};

use super::{Breach, Claim, Entry, Evidence, Verdict};
use crate::marker::{Test, TestKind};
use crate::text::count;
use adversarial_model::sort::Order;

/// How many tests are named for one case.
const TESTS: usize = 3;

impl Entry<'_> {
    /// What there is to say about its tests and its waiver, a line each.
    pub fn remarks(self) -> Vec<String> {
        let mut claims: Vec<_> = self.claims().iter().collect();
        claims.order_by_key(|claim| !matches!(claim.verdict, Verdict::Failed(_)));
        let mut lines: Vec<_> = claims.iter().take(TESTS).map(ToString::to_string).collect();
        if claims.len() > TESTS {
            lines.push(format!("and {}", count(claims.len() - TESTS, "more test")));
        }
        if self.breach() == Some(Breach::LostTest) {
            lines.extend(
                self.lost_test()
                    .map(|test| format!("was met by {}", mention(test))),
            );
        }
        if let Some(waived) = self.waived() {
            let until = waived
                .until
                .map(|day| format!(" until {day}"))
                .unwrap_or_default();
            lines.push(format!(
                "waived{until} at {}: {}",
                waived.location, waived.reason
            ));
        }
        lines
    }
}

/// The test, its place, and what its claim is worth.
impl fmt::Display for Claim {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self.planned {
            true => write!(f, "the run that {} records", self.test.location.file)?,
            false => f.write_str(&mention(&self.test))?,
        }
        match &self.verdict {
            Verdict::Holds(..) if self.is_foreign() => f.write_str(", in another language")?,
            Verdict::Holds(Evidence::Claimed, _) => {}
            Verdict::Holds(evidence, _) => write!(f, ", {evidence}")?,
            Verdict::Void(_) | Verdict::Withdrawn(_) => f.write_str(" counts for nothing")?,
            Verdict::Failed(_) => f.write_str(" failed")?,
        }
        self.verdict
            .reason()
            .map_or(Ok(()), |reason| write!(f, ": {reason}"))
    }
}

/// A test in another language has no name but its file's, and one declared by hand has no place.
fn mention(
    Test {
        name,
        location,
        kind,
        ..
    }: &Test,
) -> String {
    match kind {
        TestKind::Foreign => location.to_string(),
        _ if location.file.is_empty() => name.clone(),
        _ => format!("`{name}` at {location}"),
    }
}
