//! Which cases a run is about.

use std::collections::BTreeSet;

use adversarial_core::assessment::{Entry, interface_digest};
use adversarial_core::case::Severity;
use adversarial_core::operation::Operation;
use adversarial_core::pipeline::Analysis;
use anyhow::Result;

use super::Args;
use crate::history::Past;

/// The cases that the arguments leave in.
pub struct Selection {
    /// By path.
    operations: BTreeSet<String>,
    /// By index.
    cases: Vec<bool>,
    /// Whether it is of whole operations, and so also of those that have no case.
    is_of_operations: bool,
    /// Whether another machine runs the rest, and needs the same plan.
    pub is_partition: bool,
}

impl Selection {
    pub fn new(args: &Args, analysis: &Analysis) -> Result<Self> {
        let assessment = &analysis.assessment;
        args.filter
            .iter()
            .try_for_each(|filter| filter.check(assessment))?;
        let mut operations = Vec::from_iter(assessment.operations());
        if let Some(revision) = &args.since {
            let past = Past::at(revision, analysis)?;
            let before =
                BTreeSet::from_iter(past.assess()?.0.operations().iter().map(interface_digest));
            operations.retain(|operation| {
                !before.contains(&interface_digest(operation))
                    || past.has_changed(&operation.location.file)
            });
        }
        if let Some(partition) = args.partition {
            operations = partition.share(operations).collect();
        }
        let operations = BTreeSet::from_iter(
            operations
                .into_iter()
                .map(|operation| operation.path.clone()),
        );
        let is_selected = |entry: Entry| {
            operations.contains(&entry.operation.path)
                && entry.case.derived_severity() >= args.severity.unwrap_or(Severity::Low)
                && args
                    .filter
                    .as_ref()
                    .is_none_or(|filter| filter.matches(entry))
        };
        let cases = assessment.entries().map(is_selected).collect();
        Ok(Self {
            operations,
            cases,
            is_of_operations: args.filter.is_none(),
            is_partition: args.partition.is_some(),
        })
    }

    /// Whether it has the case with this index.
    pub fn has(&self, index: usize) -> bool {
        self.cases[index]
    }

    /// Whether it has the operation, even if that has no case.
    pub fn has_whole(&self, operation: &Operation) -> bool {
        self.is_of_operations && self.operations.contains(&operation.path)
    }
}
