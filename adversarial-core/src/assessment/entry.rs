//! One case of an assessment, with its operation and its standing.

use super::standing::Standing;
use super::{Breach, Claim, Evidence, Status, Verdict, Waived};
use crate::IdPattern;
use crate::case::{Case, Severity};
use crate::marker::{Test, Void};
use crate::operation::{Operation, Param};

/// One case of an assessment, with its operation and its standing.
#[derive(Clone, Copy, Debug)]
pub struct Entry<'a> {
    /// Its place in [`Assessment::cases`](super::Assessment::cases).
    pub index: usize,
    /// The case.
    pub case: &'a Case,
    /// The operation that implies it.
    pub operation: &'a Operation,
    pub(super) standing: &'a Standing,
}

impl<'a> Entry<'a> {
    /// `operation/param/kind`, with the operation's shortest name.
    pub fn id(self) -> String {
        self.case.id(self.operation)
    }

    /// The id with the operation's full path, which other operations cannot change.
    pub fn full_id(self) -> String {
        self.case.full_id(self.operation)
    }

    /// The param, unless the case is about the whole operation.
    pub fn param(self) -> Option<&'a Param> {
        self.case.param(self.operation)
    }

    /// The middle part of its id.
    pub fn param_name(self) -> &'a str {
        self.case.param_name(self.operation)
    }

    /// The last part of its id.
    pub fn kind(self) -> &'a str {
        &self.case.kind.name
    }

    /// Whether this id names it, by any of its kinds.
    pub fn is_named_by(self, id: &IdPattern) -> bool {
        self.case
            .kind_names()
            .any(|kind| id.matches(&self.operation.path, self.param_name(), kind))
    }

    /// Whether it is covered.
    pub fn status(self) -> Status {
        if self
            .claims()
            .iter()
            .any(|claim| matches!(claim.verdict, Verdict::Failed(_)))
        {
            Status::Failed
        } else if self.claims().iter().any(|claim| claim.evidence().is_some()) {
            Status::Met
        } else if self.standing.waived.is_some() {
            Status::Waived
        } else {
            Status::NotAssessed
        }
    }

    /// The strongest evidence of a case that is met.
    pub fn evidence(self) -> Option<Evidence> {
        let strongest = self.claims().iter().filter_map(Claim::evidence).max();
        strongest.filter(|_| self.status() == Status::Met)
    }

    /// Every claim on it, also those that count for nothing.
    pub fn claims(self) -> &'a [Claim] {
        &self.standing.claims
    }

    /// Whether it is met by tests in other languages alone.
    pub fn is_met_abroad(self) -> bool {
        let mut counted = self
            .claims()
            .iter()
            .filter(|claim| claim.evidence().is_some());
        self.status() == Status::Met && counted.all(Claim::is_foreign)
    }

    /// Whether a test for it was scaffolded, and is not written yet.
    pub fn has_stub(self) -> bool {
        self.claims()
            .iter()
            .any(|claim| claim.verdict == Verdict::Void(Void::Stub))
    }

    /// Why it is set aside. A test that claims it all the same makes it met.
    pub fn waived(self) -> Option<&'a Waived> {
        self.standing.waived.as_deref()
    }

    /// What the record says of it, while that still counts.
    pub fn recorded(self) -> Option<super::RunVerdict> {
        self.standing.recorded
    }

    /// Whether the baseline can accept it: it has no test, or only a run failed on it.
    pub fn is_acceptable(self) -> bool {
        let is_failed_test =
            |claim: &Claim| !claim.planned && matches!(claim.verdict, Verdict::Failed(_));
        self.status() <= Status::NotAssessed && !self.claims().iter().any(is_failed_test)
    }

    /// Whether the baseline lists it, however it stands.
    pub fn is_in_baseline(self) -> bool {
        self.standing.baselined
    }

    /// Whether the baseline accepts it.
    pub fn is_baselined(self) -> bool {
        self.standing.baselined && self.is_acceptable()
    }

    /// Whether a run failed on it, and the baseline does not accept that yet.
    pub fn is_new_finding(self) -> bool {
        self.status() == Status::Failed && self.is_acceptable() && !self.standing.baselined
    }

    /// Whether a gate that denies this severity is about it, whatever its status.
    pub fn is_gated(self, deny: Severity) -> bool {
        self.case.gates() && self.case.severity >= deny
    }

    /// Whether it is gated and has no test, and neither a waiver nor the baseline accepts that.
    pub fn is_open(self, deny: Severity) -> bool {
        self.is_gated(deny) && !self.standing.baselined && self.status() == Status::NotAssessed
    }

    /// Why it fails the gate, once a gate was applied.
    pub fn breach(self) -> Option<Breach> {
        self.standing.breach
    }

    /// The test that it had before the change, where it has none now.
    pub fn lost_test(self) -> Option<&'a Test> {
        self.standing.lost_test.as_deref()
    }
}
