//! Gated cases that a change made disappear, as it does when a check is removed.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Change;
use crate::assessment::identity::Identity;
use crate::assessment::{Assessment, Entry, Lookup, Status, waivers};
use crate::case::Strategy;
use crate::diagnostic::{Diagnostic, Location};
use crate::input::Input;
use crate::operation::{Numeric, Operation, Param, ParamKind, holds};

/// A case from before the change, whose function is still there.
pub struct Vanished<'a> {
    pub old: Entry<'a>,
    /// The index of its operation now, if the function still is one.
    pub successor: Option<usize>,
}

impl Assessment {
    /// Adds an error for each case that is a loss, unless a waiver says that it is meant.
    pub(super) fn object_to(&mut self, vanished: &[Vanished], change: &Change) {
        let waivers = waivers_of_old_cases(change);
        let mut used = FxHashSet::default();
        for &Vanished { old, successor } in vanished {
            let now = successor.map(|index| &self.operations[index]);
            match waivers.get(&old.index) {
                Some(waiver) => _ = used.insert(waiver),
                None if is_a_loss(old, now) => self.diagnostics.push(error(old, now)),
                None => {}
            }
        }
        let is_used = |warning: &Diagnostic| {
            warning
                .location
                .as_ref()
                .is_some_and(|at| used.contains(at))
        };
        self.diagnostics
            .retain(|warning| warning.code != waivers::UNUSED || !is_used(warning));
    }

    /// A guard can go while every case stays, as that of a write does.
    pub(super) fn object_to_lost_guards(
        &mut self,
        successors: &FxHashMap<usize, usize>,
        change: &Change,
    ) {
        let waivers = waivers_of_old_cases(change);
        let said: FxHashSet<_> = self
            .identity_errors()
            .map(|error| error.message.clone())
            .collect();
        for (index, was) in change.before.selected() {
            let is_waived = |old: Entry| {
                *old.case.input() == Input::Anonymous && waivers.contains_key(&old.index)
            };
            let error = (successors.get(&index))
                .and_then(|&now| Identity::of(was).lost_guard(&self.operations[now]))
                .filter(|error| !said.contains(&error.message))
                .filter(|_| !change.before.entries_of(index).any(is_waived));
            self.diagnostics.extend(error);
        }
    }
}

/// The cases from before that today's waivers name, each with its waiver's place.
fn waivers_of_old_cases(change: &Change) -> FxHashMap<usize, Location> {
    let lookup = Lookup::new(&change.before);
    let mut cases = FxHashMap::default();
    for (waiver, location) in change.config.located_waivers() {
        if waiver.expired(change.today).is_none() {
            let named = lookup.find(waiver.id()).unwrap_or_default();
            cases.extend(named.into_iter().map(|index| (index, location.clone())));
        }
    }
    cases
}

/// It is none where its param went too, where a blind spot was cleared up, or where the param now
/// rules the input out. No limit rules out another tenant's id, though.
fn is_a_loss(old: Entry, now: Option<&Operation>) -> bool {
    if old.status() == Status::Waived || !old.case.can_be_claimed() {
        return false;
    }
    let (Some(now), Some(param)) = (now, old.param()) else {
        return true;
    };
    let about_access = matches!(
        old.case.kind.strategy,
        Strategy::Idor | Strategy::PrivilegeEscalation
    );
    // A binding can be renamed while the request stays as it was.
    let is_sent_alike = |new: &&Param| (new.source, &new.wire) == (param.source, &param.wire);
    let lost_its_scope =
        |new: &&Param| about_access && holds(&param.tenant_scoped) && !holds(&new.tenant_scoped);
    let renamed = || now.params.iter().find(is_sent_alike).filter(lost_its_scope);
    let successor = now.find_param(&param.name).or_else(renamed);
    successor.is_some_and(|new| about_access || !is_stricter(new, param))
}

fn is_stricter(new: &Param, old: &Param) -> bool {
    let limits = |param: &Param| {
        let unsigned = matches!(
            param.kind,
            ParamKind::Number(Numeric::Integer { signed: false, .. })
        );
        [param.min.is_some() || unsigned, param.max.is_some()]
    };
    let (new, old) = (limits(new), limits(old));
    new != old && new.iter().zip(old).all(|(&has, had)| has || !had)
}

fn error(old: Entry, now: Option<&Operation>) -> Diagnostic {
    let (id, severity) = (old.id(), old.case.severity);
    let remains = match (now, old.param()) {
        (None, _) => "its function remains, but is no operation now",
        (Some(_), None) => "its function remains",
        (Some(_), Some(_)) => "its function and parameter remain",
    };
    let message = format!("the {severity} case `{id}` disappeared, though {remains}");
    let help = format!(
        "was a check removed, such as the caller's extractor or a limit?\n\
         if that is meant, add a `[[waiver]]` with `id = \"{id}\"` and the reason"
    );
    let location = now.unwrap_or(old.operation).location.clone();
    Diagnostic::error("vanished-case", message)
        .at(location)
        .help(help)
}
