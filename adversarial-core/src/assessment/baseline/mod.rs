//! The baseline: a ratchet that accepts today's gaps, and no new ones.

mod file;

use rustc_hash::{FxHashMap, FxHashSet};

pub use self::file::Baseline;
use super::identity::Identity;
use super::lookup::suffixes;
use super::{Assessment, Entry, Status, moves};
use crate::IdPattern;
use crate::operation::Operation;

/// How a baseline differs from the cases as they now stand.
#[derive(Clone, Debug, Default)]
pub struct Drift {
    /// The entries that are no gap any more.
    pub stale: Vec<Stale>,
    /// How many entries were followed to an operation that has moved.
    pub moved: usize,
    /// What the baseline remembers of each path, with the index of its operation unless that is gone.
    known: Vec<(String, Identity, Option<usize>)>,
}

impl Drift {
    /// The operations that the baseline knows by the routes that they have.
    pub(super) fn known_operations(&self) -> FxHashSet<usize> {
        self.known.iter().filter_map(|known| known.2).collect()
    }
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
        let homes = self.homes_of(baseline);
        let cases = self.by_id();
        let (mut accepted, mut drift) = (Vec::new(), Drift::default());
        for (id, &line) in &baseline.lines {
            let (path, (param, kind)) = split(id);
            let operation = homes.get(path).copied();
            let entry = operation.and_then(|operation| cases.get(&(operation, param, kind)));
            accepted.extend(entry.map(|entry| entry.index));
            match entry.map(|entry| entry.status()) {
                Some(Status::NotAssessed | Status::Failed) => {
                    let home = operation.map(|index| self.operations[index].path.as_str());
                    drift.moved += usize::from(home != Some(path));
                }
                status => drift.stale.push(Stale {
                    id: id.clone(),
                    line,
                    status,
                    operation,
                }),
            }
        }
        for index in accepted {
            self.standings[index].baselined = true;
        }

        let mut gone = Vec::new();
        for (path, identity) in &baseline.identities {
            let home = homes.get(path.as_str()).copied();
            drift.known.push((path.clone(), identity.clone(), home));
            match home {
                None => gone.push((path.as_str(), identity)),
                Some(index) => {
                    if let Some(error) = identity.lost_guard(&self.operations[index]) {
                        self.remark(error, Some(index));
                    }
                }
            }
        }
        let known = drift.known_operations();
        self.disown_namesakes(&gone, |operation, _| known.contains(&operation));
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
            .filter(|stale| self.looks_at(stale.operation))
    }

    /// The baseline without the entries that are stale. It also takes in the selected cases that
    /// `accept` chooses. Entries of operations that are not selected stay.
    pub fn pruned_baseline(&self, accept: impl Fn(Entry) -> bool) -> Baseline {
        let kept = self.every_entry().filter(|entry| entry.is_baselined());
        let new = self.entries().filter(|&entry| accept(entry));
        let stale = self.drift.iter().flat_map(|drift| &drift.stale);
        let unseen = stale.filter(|stale| !self.looks_at(stale.operation));
        let ids = kept.chain(new).map(Entry::full_id);
        let mut baseline = Baseline::from_iter(ids.chain(unseen.map(|stale| stale.id.clone())));

        for (path, identity, home) in self.drift.iter().flat_map(|drift| &drift.known) {
            if !self.looks_at(*home) {
                let path = home.map_or(path, |index| &self.operations[index].path);
                baseline.identities.insert(path.clone(), identity.clone());
            }
        }
        for (_, operation) in self.selected() {
            if !operation.routes.is_empty() {
                (baseline.identities).insert(operation.path.clone(), Identity::of(operation));
            }
        }
        baseline
    }

    /// An operation that is gone has no package, so only a run on everything can judge it.
    fn looks_at(&self, operation: Option<usize>) -> bool {
        operation.map_or(!self.narrowed, |operation| self.selected[operation])
    }

    /// For each path of the baseline whose operation is still there, that operation's index.
    fn homes_of<'b>(&self, baseline: &'b Baseline) -> FxHashMap<&'b str, usize> {
        let present = self.by_path();
        let moves = self.moves_since(baseline, &present);
        let home = |path: &'b str| {
            let index = *present.get(moves.get(path).unwrap_or(&path))?;
            let identity = baseline.identities.get(path);
            (identity.is_none_or(|identity| identity.fits(&self.operations[index])))
                .then_some((path, index))
        };
        baseline.paths().into_iter().filter_map(home).collect()
    }

    fn moves_since<'a>(
        &'a self,
        baseline: &'a Baseline,
        present: &FxHashMap<&str, usize>,
    ) -> FxHashMap<&'a str, &'a str> {
        let (known, vanished): (FxHashSet<_>, FxHashSet<_>) =
            (baseline.paths().into_iter()).partition(|path| present.contains_key(path));
        if vanished.is_empty() {
            return FxHashMap::default();
        }
        // The baseline may not list every operation, so it cannot tell which are new. One that has
        // neither a lost gap nor a lost route is a bystander.
        let lost = baseline
            .ids()
            .map(split)
            .filter(|(path, _)| vanished.contains(path));
        let lost: FxHashSet<_> = lost.map(|(path, rest)| (name(path), rest)).collect();
        let has_lost_gap = |entry: &Entry| {
            let gap = (
                name(&entry.operation.path),
                (entry.param_name(), entry.kind()),
            );
            entry.status() == Status::NotAssessed && lost.contains(&gap)
        };
        let mut routed = FxHashMap::<_, Vec<_>>::default();
        for path in &vanished {
            routed
                .entry(name(path))
                .or_default()
                .extend(baseline.identities.get(*path));
        }
        let has_lost_route = |operation: &&Operation| {
            let mut namesakes = routed.get(name(&operation.path)).into_iter().flatten();
            !operation.routes.is_empty() && namesakes.any(|identity| identity.fits(operation))
        };
        let appeared = (self.every_entry().filter(has_lost_gap))
            .map(|entry| entry.operation)
            .chain(self.operations.iter().filter(has_lost_route))
            .map(|operation| operation.path.as_str());
        let appeared: FxHashSet<_> = appeared.filter(|path| !known.contains(path)).collect();
        moves::follow(vanished, appeared)
    }

    /// Makes a baseline forget the old routes and guard of the selected operations that `name`
    /// means, so that what was said of their name holds for them. Gives whether there is any.
    pub fn confirm(&self, name: &str, baseline: &mut Baseline) -> bool {
        let pattern = IdPattern {
            operation: name.into(),
            param: "*".into(),
            kind: "*".into(),
        };
        let paths = self
            .selected()
            .map(|(_, operation)| operation.path.as_str());
        let meant: FxHashSet<_> = paths.filter(|path| pattern.names(path)).collect();
        let names: FxHashSet<_> = meant.iter().map(|path| self::name(path)).collect();
        let present = self.by_path();
        baseline
            .identities
            .retain(|path, _| match present.contains_key(path.as_str()) {
                true => !meant.contains(path.as_str()),
                false => !names.contains(self::name(path)),
            });
        !meant.is_empty()
    }
}
