//! The part of an assessment that a report shows.

use std::cmp::Reverse;

use super::{Assessment, Breach, Entry, Filter, Status, Summary};
use crate::case::Severity;
use crate::diagnostic::Level;
use crate::text::count;

/// An assessment, and how much of it a report is to show.
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    /// The assessment.
    pub assessment: &'a Assessment,
    /// Only the cases that this lets through.
    pub filter: Option<&'a Filter>,
    /// Everything, and not only the worst.
    pub all: bool,
    /// The least severity of a gap that is worth showing unasked.
    pub least: Severity,
}

impl<'a> View<'a> {
    /// The worst of this assessment.
    pub fn of(assessment: &'a Assessment) -> Self {
        Self {
            assessment,
            filter: None,
            all: false,
            least: Severity::High,
        }
    }

    /// The cases that the filter lets through, by operation.
    pub fn entries(self) -> impl Iterator<Item = Entry<'a>> {
        self.assessment
            .entries()
            .filter(move |&it| self.filter.is_none_or(|by| by.matches(it)))
    }

    /// Their totals.
    pub fn summary(self) -> Summary {
        match self.filter {
            Some(_) => Summary::of(self.entries()),
            None => self.assessment.summary(),
        }
    }

    /// The cases to act on, the worst first: those that breach the gate, or without one, the gaps.
    pub fn findings(self) -> Vec<Entry<'a>> {
        let asked = self.all || self.filter.is_some();
        let wanted = |entry: &Entry| match (self.assessment.gate(), entry.status()) {
            (Some(_), _) => entry.breach().is_some(),
            (None, Status::NotAssessed) => asked || entry.case.severity >= self.least,
            (None, status) => status == Status::Failed,
        };
        let mut findings: Vec<_> = self.entries().filter(wanted).collect();
        findings.sort_by_key(|&entry| rank(entry));
        findings
    }

    /// One sentence on whether the gate holds, if one was applied.
    pub fn verdict(self) -> Option<String> {
        let gate = self.assessment.gate()?;
        let new = if self.assessment.drift().is_some() || self.assessment.compared {
            "new "
        } else {
            ""
        };
        let level = match gate.deny {
            Some(Severity::Critical) => " at critical".into(),
            Some(deny) => format!(" at {deny} or above"),
            None => String::new(),
        };
        if self.assessment.holds() {
            return Some(match gate.deny {
                Some(_) => format!("The gate holds: no {new}gap{level}."),
                None => "The gate holds: no case failed.".into(),
            });
        }
        let cases = |breach| {
            self.entries()
                .filter(|it| it.breach() == Some(breach))
                .count()
        };
        let errors = self
            .assessment
            .diagnostics
            .iter()
            .filter(|it| it.level != Level::Warning);
        let causes = [
            (cases(Breach::Failed), "failed case".into(), String::new()),
            (cases(Breach::LostTest), "lost test".into(), String::new()),
            (
                cases(Breach::WeakEvidence),
                "case".into(),
                format!(" short of `{}`", gate.require),
            ),
            (cases(Breach::Gap), format!("{new}gap"), level),
            (errors.count(), "error".into(), String::new()),
        ];
        let causes = causes.into_iter().filter(|(number, ..)| *number > 0);
        let causes: Vec<_> = causes
            .map(|(number, what, rest)| count(number, &what) + &rest)
            .collect();
        Some(format!("The gate does not hold: {}.", causes.join(", ")))
    }
}

/// Sorts the worst first. Of equal severity, abuse comes before misuse and edge cases.
pub(super) fn rank(entry: Entry) -> impl Ord + use<> {
    let breach = entry.breach().unwrap_or(Breach::Gap);
    (
        entry.status(),
        breach,
        Reverse((entry.case.severity, entry.case.kind.class)),
    )
}
