//! What to do first: the one order of cases that every report follows.

mod reason;
#[cfg(test)]
mod tests;
mod worth;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Serialize;

use self::worth::Worth;
use super::{Breach, Entry, Shared, Status, Verdict, View};
use crate::case::Severity;

/// How soon a case wants attention. The least is the soonest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Urgency {
    /// It was run, and failed.
    Failed,
    /// It had a test before the change.
    LostTest,
    /// It has no test, and came after the baseline or with the change.
    New,
    /// It was run and failed, and the baseline accepts that.
    KnownFailure,
    /// A run did not bear out its claim, or not as far as was required.
    Unproved,
    /// It has no test, and is as severe as the gate asks for.
    Open,
    /// It has no test, and is less severe.
    Minor,
    /// It is met or waived.
    Settled,
}

impl Urgency {
    /// Whether a run or a comparison has something to say of each such case.
    pub fn is_judged(self) -> bool {
        matches!(
            self,
            Self::Failed | Self::LostTest | Self::KnownFailure | Self::Unproved
        )
    }
}

/// Cases to take up together: those of one operation, or a gap that many share.
#[derive(Clone, Debug)]
pub struct Task<'a> {
    /// How soon. All its cases are alike in this.
    pub urgency: Urgency,
    /// The gap that its operations share. Without one, it is about a single operation.
    pub shared: Option<Shared<'a>>,
    /// Never empty. The one most worth a test comes first.
    pub cases: Vec<Entry<'a>>,
}

impl<'a> Task<'a> {
    /// The case that stands for it, which is also its most severe.
    pub fn first(&self) -> Entry<'a> {
        self.cases[0]
    }

    /// Its operation or its shared gap, as a filter that selects it.
    pub fn name(&self) -> String {
        match self.shared {
            Some(shared) => shared.to_string(),
            None => self.first().operation.name.clone(),
        }
    }
}

impl<'a> View<'a> {
    /// How soon this case wants attention.
    pub fn urgency(self, entry: Entry) -> Urgency {
        let mut claims = entry.claims().iter();
        match (entry.status(), entry.breach()) {
            (Status::Failed, _) if entry.is_baselined() => Urgency::KnownFailure,
            (Status::Failed, _) => Urgency::Failed,
            (_, Some(Breach::LostTest)) => Urgency::LostTest,
            (_, Some(Breach::WeakEvidence)) => Urgency::Unproved,
            (Status::Met | Status::Waived, _) => Urgency::Settled,
            _ if self.is_new(entry) => Urgency::New,
            _ if claims.any(|claim| matches!(claim.verdict, Verdict::Withdrawn(_))) => {
                Urgency::Unproved
            }
            _ if entry.is_gated(self.least) => Urgency::Open,
            _ => Urgency::Minor,
        }
    }

    /// The cases to act on, in the order in which to take them up.
    pub fn tasks(self) -> Vec<Task<'a>> {
        self.order(self.entries().filter(|&entry| self.is_finding(entry)))
    }

    /// These cases as tasks. Within one urgency, operations come before shared gaps.
    pub fn order(self, cases: impl IntoIterator<Item = Entry<'a>>) -> Vec<Task<'a>> {
        let mut by_urgency = BTreeMap::<_, Vec<_>>::new();
        for entry in cases {
            by_urgency
                .entry(self.urgency(entry))
                .or_default()
                .push(entry);
        }
        let tasks = by_urgency
            .into_iter()
            .flat_map(|(urgency, cases)| tasks(urgency, cases));
        tasks.collect()
    }

    /// These cases by operation. Each operation stands at the place of its most urgent case.
    pub fn by_operation(self, cases: impl IntoIterator<Item = Entry<'a>>) -> Vec<Vec<Entry<'a>>> {
        let (mut operations, mut places) = (Vec::<Vec<_>>::new(), FxHashMap::default());
        for entry in self.order(cases).into_iter().flat_map(|task| task.cases) {
            let place = *places.entry(entry.case.operation).or_insert_with(|| {
                operations.push(Vec::new());
                operations.len() - 1
            });
            operations[place].push(entry);
        }
        operations
    }

    fn is_new(self, entry: Entry) -> bool {
        match self.assessment.compared {
            true => entry.breach() == Some(Breach::Gap),
            false => self.assessment.drift().is_some() && entry.is_open(self.least),
        }
    }
}

fn tasks(urgency: Urgency, mut cases: Vec<Entry<'_>>) -> Vec<Task<'_>> {
    cases.sort_by_key(|entry| entry.index);
    let worth = Worth::among(&cases);
    // What a run said of a case is said of that case alone.
    let (gaps, own) = match urgency.is_judged() || urgency == Urgency::Settled {
        true => (Vec::new(), cases),
        false => Shared::split(cases),
    };
    let operations = own.chunk_by(|a, b| a.case.operation == b.case.operation);
    let operations = operations.map(|cases| (None, cases.to_vec()));
    let gaps = gaps.into_iter().map(|(gap, cases)| (Some(gap), cases));
    let task = |(shared, mut cases): (_, Vec<_>)| {
        cases.sort_by_cached_key(|&entry| Reverse(worth.rank(entry)));
        Task {
            urgency,
            shared,
            cases,
        }
    };
    let mut tasks: Vec<_> = operations.chain(gaps).map(task).collect();
    tasks.sort_by_cached_key(|task| {
        let first = task.first();
        let size = match task.shared {
            Some(_) => task.cases.len() as u32 * worth::weight(first),
            None => worth.of_operation(first),
        };
        let rank: (Severity, u32) = (first.case.severity, size);
        (task.shared.is_some(), Reverse(rank))
    });
    tasks
}
