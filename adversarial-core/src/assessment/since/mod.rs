//! Narrowing a gate to what one change did, by comparing the assessments before and after.

mod vanished;

use std::collections::BTreeSet;

use adversarial_model::config::Date;
use rustc_hash::{FxHashMap, FxHashSet};

use self::vanished::Vanished;
use super::gate::NO_OPERATIONS;
use super::identity::{Identity, Mention};
use super::{Assessment, Breach, Drift, Gate, Status, moves};
use crate::case::Severity;
use crate::config::Config;
use crate::diagnostic::{Diagnostic, Level};
use crate::operation::Operation;

/// What a change is measured against.
pub struct Change<'a> {
    /// The assessment before it.
    pub before: Assessment,
    /// The configuration after it, whose waivers also excuse a case that disappeared.
    pub config: &'a Config,
    /// The day by which waivers are judged.
    pub today: Date,
    /// Whether the function of an operation from before, which is none now, is still there.
    pub function_remains: &'a dyn Fn(&Operation) -> bool,
}

impl Assessment {
    /// Applies a gate to what the change did: the gaps that it opened, the tests that it lost, the
    /// errors that it brought, and the gated cases that it made disappear.
    pub fn apply_since(&mut self, deny: Severity, mut change: Change) {
        let mut successors = self.successors_of(&change.before);
        let replaced = self.part_from_namesakes(&change.before, &mut successors);
        self.apply(Gate::denying(deny));
        self.compared = true;
        change.before.apply(Gate::denying(deny));
        self.forgive_errors_of(&change.before);

        let cases = self.by_id();
        let (mut revised, mut vanished) = (Vec::new(), Vec::new());
        for (index, operation) in change.before.selected() {
            let successor = successors.get(&index).copied();
            let is_gone = || replaced.contains(&index) || !(change.function_remains)(operation);
            if successor.is_none() && is_gone() {
                continue;
            }
            for old in change.before.entries_of(index) {
                let new = successor.and_then(|now| cases.get(&(now, old.param_name(), old.kind())));
                match new {
                    Some(new) if new.status() != Status::NotAssessed => {}
                    Some(new) => match old.status() {
                        Status::Met => {
                            let claim =
                                old.claims().iter().find(|claim| claim.evidence().is_some());
                            revised.push((new.index, claim.map(|claim| claim.test.clone())));
                        }
                        Status::NotAssessed if old.is_open(deny) => revised.push((new.index, None)),
                        _ => {}
                    },
                    None if old.is_gated(deny) => vanished.push(Vanished { old, successor }),
                    None => {}
                }
            }
        }
        for (index, lost_test) in revised {
            let standing = &mut self.standings[index];
            standing.breach = lost_test.as_ref().map(|_| Breach::LostTest);
            standing.lost_test = lost_test;
        }
        // A file that cannot be read takes cases with it, and has its own error.
        if self.is_complete() {
            self.object_to(&vanished, &change);
            self.object_to_lost_guards(&successors, &change);
        }
    }

    /// Takes out the successors that have the name and not the route, and gives their predecessors.
    /// The baseline can vouch for one.
    fn part_from_namesakes(
        &mut self,
        before: &Self,
        successors: &mut FxHashMap<usize, usize>,
    ) -> FxHashSet<usize> {
        let known = self
            .drift()
            .map(Drift::known_operations)
            .unwrap_or_default();
        let identities = Vec::from_iter(before.operations.iter().map(Identity::of));
        let is_namesake = |old: &usize, new: &mut usize| {
            !identities[*old].fits(&self.operations[*new]) && !known.contains(new)
        };
        let replaced = successors
            .extract_if(is_namesake)
            .map(|(old, _)| old)
            .collect();

        let gone = before
            .selected()
            .filter(|(old, _)| !successors.contains_key(old));
        let gone = Vec::from_iter(gone.map(|(old, was)| (was.path.as_str(), &identities[old])));
        // What this change wrote is about what this change made.
        let author = |mention: &Mention| mention.test.as_ref().map(|test| test.name.clone());
        let old_mentions = before
            .mentions
            .iter()
            .map(|mention| (mention.id.clone(), author(mention)));
        let old_mentions: BTreeSet<_> = old_mentions.collect();
        self.disown_namesakes(&gone, |operation, mention| {
            known.contains(&operation)
                || !old_mentions.contains(&(mention.id.clone(), author(mention)))
        });
        replaced
    }

    /// For each operation of `before` that is still one, its index here.
    fn successors_of(&self, before: &Self) -> FxHashMap<usize, usize> {
        let (old, new) = (before.by_path(), self.by_path());
        let vanished = old.keys().copied().filter(|path| !new.contains_key(path));
        let appeared = || new.keys().copied().filter(|path| !old.contains_key(path));
        let moves = moves::follow(vanished, appeared());
        // `name = ".."` gives the same function another path.
        let renamed: FxHashMap<_, _> = (appeared().map(|path| new[path]))
            .filter_map(|index| Some((function(&self.operations[index])?, index)))
            .collect();
        let successor = |operation: &Operation| {
            let path = operation.path.as_str();
            let by_path = new.get(moves.get(path).unwrap_or(&path));
            by_path
                .or_else(|| renamed.get(&function(operation)?))
                .copied()
        };
        let operations = before.operations.iter().enumerate();
        operations
            .filter_map(|(index, operation)| Some((index, successor(operation)?)))
            .collect()
    }

    /// An error that was there before is not this change's doing.
    fn forgive_errors_of(&mut self, before: &Self) {
        let mut known = FxHashMap::<_, usize>::default();
        let is_error = |diagnostic: &Diagnostic| diagnostic.level == Level::Error;
        for error in before.diagnostics.iter().filter(|fault| is_error(fault)) {
            *known.entry(&error.message).or_default() += 1;
        }
        let errors = self.diagnostics.iter_mut().filter(|fault| is_error(fault));
        for error in errors.filter(|error| error.code != NO_OPERATIONS) {
            if let Some(left @ 1..) = known.get_mut(&error.message) {
                *left -= 1;
                error.level = Level::Warning;
            }
        }
    }
}

fn function(operation: &Operation) -> Option<(&str, &str)> {
    Some((
        operation.path.rsplit_once("::")?.0,
        operation.function.as_deref()?,
    ))
}
