//! The gate: whether an assessment is good enough to merge.

use super::{Assessment, Baseline, Breach, Entry, Evidence, Status};
use crate::case::Severity;
use crate::diagnostic::{Diagnostic, Level, Location};
use crate::text::count;

/// What a gate asks for. A failed case, a bad marker and a stale baseline fail every gate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gate {
    /// The least severity at which a case needs a test. With none, gaps do not count.
    pub deny: Option<Severity>,
    /// The least evidence that a case which is met must have.
    pub require: Evidence,
}

impl Gate {
    /// The gate of `check`.
    pub fn denying(severity: Severity) -> Self {
        Self {
            deny: Some(severity),
            require: Evidence::Claimed,
        }
    }

    fn breach(self, entry: Entry) -> Option<Breach> {
        match entry.status() {
            Status::Failed if entry.is_baselined() => None,
            Status::Failed => Some(Breach::Failed),
            Status::Met if entry.evidence() < Some(self.require) => Some(Breach::WeakEvidence),
            _ => self
                .deny
                .filter(|&deny| entry.is_open(deny))
                .map(|_| Breach::Gap),
        }
    }
}

/// The code of the error about a workspace with nothing to assess.
pub(super) const NO_OPERATIONS: &str = "no-operations";

impl Assessment {
    /// Applies a gate, once: marks the cases that breach it, and adds its errors.
    pub fn apply(&mut self, gate: Gate) {
        let breaches: Vec<_> = self
            .entries()
            .map(|entry| (entry.index, gate.breach(entry)))
            .collect();
        for (index, breach) in breaches {
            self.standings[index].breach = breach;
        }
        let mut errors = self.stale_errors();
        if self.selected().next().is_none() {
            errors.push(Diagnostic::error(
                NO_OPERATIONS,
                "there is no operation to assess",
            ));
        }
        self.diagnostics.extend(errors);
        self.gate = Some(gate);
    }

    /// The gate that was applied.
    pub fn gate(&self) -> Option<Gate> {
        self.gate
    }

    /// Whether no case breaches the gate, and no diagnostic is worse than a warning.
    pub fn holds(&self) -> bool {
        self.diagnostics
            .iter()
            .all(|diagnostic| diagnostic.level == Level::Warning)
            && self.entries().all(|entry| entry.breach().is_none())
    }

    fn stale_errors(&self) -> Vec<Diagnostic> {
        const CODE: &str = "stale-baseline";
        const PRUNE: &str = "run `cargo adversarial baseline` to prune it";
        let mut errors: Vec<_> = (self.stale())
            .map(|stale| {
                let about = |now| format!("`{}` is in the baseline, but is {now}", stale.id);
                let diagnostic = match stale.status {
                    // The waiver does the entry's work, so nothing can slip through for now.
                    Some(Status::Waived) => Diagnostic::warning(CODE, about("now waived")),
                    Some(_) => Diagnostic::error(CODE, about("now met")),
                    None => Diagnostic::error(CODE, about("gone")),
                };
                diagnostic
                    .at(Location::new(Baseline::FILE, stale.line))
                    .help(PRUNE)
            })
            .collect();
        if let Some(moved @ 1..) = self.drift().map(|drift| drift.moved) {
            let message = format!(
                "the baseline has {} under an old path",
                count(moved, "case")
            );
            let help = "they still count; `cargo adversarial baseline` writes the new paths";
            errors.push(Diagnostic::warning("moved-baseline", message).help(help));
        }
        errors
    }
}
