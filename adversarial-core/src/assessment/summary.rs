//! The totals of an assessment.

use std::fmt::{self, Formatter};

use serde::Serialize;

use super::{Assessment, Entry, Status};
use crate::text::{Count, count};

/// How many cases have each status. `met`, `not_assessed`, `waived` and `failed` add up to `cases`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Summary {
    /// The operations.
    pub operations: usize,
    /// The cases that they imply.
    pub cases: usize,
    /// Those that a test claims.
    pub met: usize,
    /// Those that nobody checked.
    pub not_assessed: usize,
    /// Those that are set aside.
    pub waived: usize,
    /// Those whose test was run, and failed.
    pub failed: usize,
    /// Of those met: the ones that only tests in other languages claim, which may not run.
    pub met_in_other_languages: usize,
    /// Of those not assessed: the ones that the baseline accepts.
    pub baselined: usize,
    /// Of those not assessed: the ones whose test is still a stub.
    pub stubbed: usize,
}

impl Summary {
    /// The totals of these cases, and of the operations that they are about.
    pub fn of<'a>(entries: impl IntoIterator<Item = Entry<'a>>) -> Self {
        let mut summary = Self::default();
        let mut last = None;
        for entry in entries {
            let operation = Some(entry.case.operation);
            summary.operations += usize::from(std::mem::replace(&mut last, operation) != operation);
            summary.cases += 1;
            match entry.status() {
                Status::Met => {
                    summary.met += 1;
                    summary.met_in_other_languages += usize::from(entry.is_met_abroad());
                }
                Status::NotAssessed => {
                    summary.not_assessed += 1;
                    summary.baselined += usize::from(entry.is_baselined());
                    summary.stubbed += usize::from(entry.has_stub());
                }
                Status::Waived => summary.waived += 1,
                Status::Failed => summary.failed += 1,
            }
        }
        summary
    }
}

impl Assessment {
    /// The totals of the selected operations, also of those that imply no case.
    pub fn summary(&self) -> Summary {
        Summary {
            operations: self.selected().count(),
            ..Summary::of(self.entries())
        }
    }
}

/// `3 operations, 40 cases: 2 met, 38 not assessed`.
impl fmt::Display for Summary {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let (operations, cases) = (
            count(self.operations, "operation"),
            count(self.cases, "case"),
        );
        write!(
            f,
            "{operations}, {cases}: {} met",
            Count(self.met - self.met_in_other_languages)
        )?;
        let others = [
            (self.met_in_other_languages, "claimed in other languages"),
            (self.failed, "failed"),
            (self.waived, "waived"),
        ];
        for (number, status) in others.into_iter().filter(|(number, _)| *number > 0) {
            write!(f, ", {} {status}", Count(number))?;
        }
        write!(f, ", {} not assessed", Count(self.not_assessed))?;
        match self.baselined {
            0 => Ok(()),
            baselined => write!(f, " ({} in the baseline)", Count(baselined)),
        }
    }
}
