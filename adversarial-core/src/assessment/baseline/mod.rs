//! The baseline: a ratchet that accepts today's gaps, and no new ones.

mod file;

use rustc_hash::{FxHashMap, FxHashSet};

pub use self::file::Baseline;
use super::lookup::suffixes;
use super::{Assessment, Entry, Status, moves};

/// How a baseline differs from the cases as they now stand.
#[derive(Clone, Debug, Default)]
pub struct Drift {
    /// The entries that are no gap any more.
    pub stale: Vec<Stale>,
    /// How many entries were followed to an operation that has moved.
    pub moved: usize,
}

/// A baseline entry that is no gap any more.
#[derive(Clone, Debug)]
pub struct Stale {
    /// As the baseline has it.
    pub id: String,
    /// Its line there.
    pub line: u32,
    /// The status of its case, unless that is gone.
    pub status: Option<Status>,
    /// The index of its operation, unless that is gone.
    operation: Option<usize>,
}

/// An id's operation path, and its param and kind.
fn split(id: &str) -> (&str, (&str, &str)) {
    let (path, rest) = id.split_once('/').unwrap_or_default();
    (path, rest.split_once('/').unwrap_or_default())
}

fn name(path: &str) -> &str {
    suffixes(path).next().unwrap_or(path)
}

impl Assessment {
    /// Accepts the gaps that the baseline lists, following operations that have moved.
    pub fn accept(&mut self, baseline: &Baseline) {
        let mut homes = self.by_path();
        let moves = self.moves_since(baseline, &homes);
        let moved: Vec<_> = moves.iter().map(|(old, new)| (*old, homes[new])).collect();
        homes.extend(moved);

        let cases = self.by_id();
        let (mut accepted, mut drift) = (Vec::new(), Drift::default());
        for (id, &line) in &baseline.lines {
            let (path, (param, kind)) = split(id);
            let operation = homes.get(path).copied();
            let entry = operation.and_then(|operation| cases.get(&(operation, param, kind)));
            accepted.extend(entry.map(|entry| entry.index));
            match entry.map(|entry| entry.status()) {
                Some(Status::NotAssessed | Status::Failed) => {
                    drift.moved += usize::from(moves.contains_key(path))
                }
                status => drift.stale.push(Stale {
                    id: id.clone(),
                    line,
                    status,
                    operation,
                }),
            }
        }
        accepted
            .into_iter()
            .for_each(|index| self.standings[index].baselined = true);
        self.drift = Some(drift);
    }

    /// How the baseline differs from the cases, if one was accepted.
    pub fn drift(&self) -> Option<&Drift> {
        self.drift.as_ref()
    }

    /// The stale entries of the selected operations. While a file cannot be read, none is known.
    pub fn stale(&self) -> impl Iterator<Item = &Stale> {
        self.drift
            .iter()
            .filter(|_| self.is_complete())
            .flat_map(|drift| &drift.stale)
            .filter(|it| self.looks_at(it))
    }

    /// The baseline without the entries that are stale. It also takes in the selected cases that
    /// `accept` chooses. Entries of operations that are not selected stay.
    pub fn pruned_baseline(&self, accept: impl Fn(Entry) -> bool) -> Baseline {
        let kept = self.every_entry().filter(|entry| entry.is_baselined());
        let new = self.entries().filter(|&entry| accept(entry));
        let unseen = self
            .drift
            .iter()
            .flat_map(|drift| &drift.stale)
            .filter(|it| !self.looks_at(it));
        kept.chain(new)
            .map(Entry::full_id)
            .chain(unseen.map(|it| it.id.clone()))
            .collect()
    }

    /// An operation that is gone has no package, so only a run on everything can judge it.
    fn looks_at(&self, stale: &Stale) -> bool {
        stale
            .operation
            .map_or(!self.narrowed, |operation| self.selected[operation])
    }

    fn moves_since<'a>(
        &'a self,
        baseline: &'a Baseline,
        present: &FxHashMap<&str, usize>,
    ) -> FxHashMap<&'a str, &'a str> {
        let (known, lost): (Vec<_>, Vec<_>) = baseline
            .ids()
            .map(split)
            .partition(|(path, _)| present.contains_key(path));
        if lost.is_empty() {
            return FxHashMap::default();
        }
        let known: FxHashSet<_> = known.into_iter().map(|(path, _)| path).collect();
        let vanished: FxHashSet<_> = lost.iter().map(|(path, _)| *path).collect();
        // The baseline does not list operations without gaps, so it cannot tell which are new.
        // One that has none of the lost gaps is a bystander.
        let lost: FxHashSet<_> = lost
            .into_iter()
            .map(|(path, rest)| (name(path), rest))
            .collect();
        let has_lost_gap = |entry: &Entry| {
            let gap = (
                name(&entry.operation.path),
                (entry.param_name(), entry.kind()),
            );
            entry.status() == Status::NotAssessed && lost.contains(&gap)
        };
        let appeared = self
            .every_entry()
            .filter(has_lost_gap)
            .map(|it| it.operation.path.as_str());
        let appeared: FxHashSet<_> = appeared.filter(|path| !known.contains(path)).collect();
        moves::follow(vanished, appeared)
    }
}
