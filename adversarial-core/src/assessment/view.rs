//! The part of an assessment that a report shows.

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
            .filter(move |&entry| self.filter.is_none_or(|filter| filter.matches(entry)))
    }

    /// Their totals.
    pub fn summary(self) -> Summary {
        match self.filter {
            Some(_) => Summary::of(self.entries()),
            None => self.assessment.summary(),
        }
    }

    /// Whether this is a case to act on: one that breaches the gate, or without one, a gap.
    pub fn is_finding(self, entry: Entry) -> bool {
        let asked = self.all || self.filter.is_some();
        match (self.assessment.gate(), entry.status()) {
            (Some(_), _) => entry.breach().is_some(),
            (None, Status::NotAssessed) => asked || entry.case.severity >= self.least,
            (None, status) => status == Status::Failed,
        }
    }

    /// The same cases, one by one.
    pub fn findings(self) -> Vec<Entry<'a>> {
        self.tasks()
            .into_iter()
            .flat_map(|task| task.cases)
            .collect()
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
                .filter(|entry| entry.breach() == Some(breach))
                .count()
        };
        let errors = self
            .assessment
            .diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.level != Level::Warning);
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
