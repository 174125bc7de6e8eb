//! How much an hour spent on an operation's missing tests is likely to bring.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Shared;
use crate::assessment::Entry;
use crate::case::{Class, Severity};
use crate::operation::holds;

/// The worth of cases and operations, beside the others that are as urgent.
pub struct Worth<'a> {
    /// For each kind: 1, and 1 more each time that the share of operations which have it halves.
    rarity: FxHashMap<&'a str, u32>,
    operations: FxHashMap<usize, u32>,
}

impl<'a> Worth<'a> {
    /// The cases must come by operation.
    pub fn among(cases: &[Entry<'a>]) -> Self {
        /// Past this, a kind is no more telling for being rarer.
        const RAREST: u32 = 4;
        let by_operation = cases.chunk_by(|a, b| a.case.operation == b.case.operation);
        let mut by_operation: Vec<_> = by_operation.map(worst_of_each_kind).collect();
        let mut holders = FxHashMap::<_, usize>::default();
        for entry in by_operation.iter().flatten() {
            *holders.entry(entry.kind()).or_default() += 1;
        }
        let rarity = |(kind, holders)| {
            let halvings = usize::ilog2(by_operation.len() / holders);
            (kind, RAREST.min(1 + halvings))
        };
        let mut worth = Self {
            rarity: holders.into_iter().map(rarity).collect(),
            operations: FxHashMap::default(),
        };
        // Of operations that take the same type, the first teaches most of what there is to learn.
        by_operation.sort_by_cached_key(|kinds| Reverse(worth.sum(kinds, |_| false)));
        let mut taken_up = FxHashSet::default();
        for kinds in by_operation {
            let sum = worth.sum(&kinds, |entry| {
                Shared::of(entry).is_some_and(|gap| !taken_up.insert(gap))
            });
            worth.operations.insert(kinds[0].case.operation, sum);
        }
        worth
    }

    /// The worth of this case's operation.
    pub fn of_operation(&self, entry: Entry) -> u32 {
        self.operations[&entry.case.operation]
    }

    /// The greater is the sooner, among the cases of one task.
    pub fn rank(&self, entry: Entry) -> (Severity, u32, u32) {
        (
            entry.case.severity,
            self.of_case(entry),
            self.of_operation(entry),
        )
    }

    /// The worth of one operation's cases. A repeat counts half.
    fn sum(&self, cases: &[Entry<'a>], mut is_repeat: impl FnMut(Entry<'a>) -> bool) -> u32 {
        let worths = cases
            .iter()
            .map(|&entry| self.of_case(entry) >> u32::from(is_repeat(entry)));
        let harm = if holds(&cases[0].operation.mutates) {
            3
        } else {
            2
        };
        worths.sum::<u32>() * harm
    }

    /// A case about a param rests on a type, and one about the whole operation on a method or a name.
    fn of_case(&self, entry: Entry) -> u32 {
        let grounds = if entry.param().is_some() { 2 } else { 1 };
        weight(entry) * self.rarity[entry.kind()] * grounds
    }
}

/// What a case weighs by its severity and its class alone.
pub fn weight(entry: Entry) -> u32 {
    let class = match entry.case.kind.class {
        Class::Abuse => 3,
        Class::Misuse | Class::Edge => 2,
    };
    class << entry.case.severity as u32
}

/// A kind counts once: ten fields that can be empty are one thought, and not ten.
fn worst_of_each_kind<'a>(cases: &[Entry<'a>]) -> Vec<Entry<'a>> {
    let mut cases = cases.to_vec();
    cases.sort_by_key(|&entry| (entry.kind(), Reverse(weight(entry))));
    cases.dedup_by_key(|entry| entry.kind());
    cases
}
