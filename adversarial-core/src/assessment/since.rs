//! Narrowing a gate to what one change did, by comparing the assessments before and after.

use jiff::civil::Date;
use rustc_hash::{FxHashMap, FxHashSet};

use super::gate::NO_OPERATIONS;
use super::{Assessment, Breach, Entry, Gate, Status, moves, waivers};
use crate::case::{Class, Severity};
use crate::config::Config;
use crate::diagnostic::{Diagnostic, Level};
use crate::operation::{Numeric, Operation, Param, ParamKind};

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
        self.apply(Gate::denying(deny));
        self.compared = true;
        change.before.apply(Gate::denying(deny));
        self.forgive_errors_of(&change.before);

        let (cases, successors) = (self.by_id(), self.successors_of(&change.before));
        let (mut revised, mut vanished) = (Vec::new(), Vec::new());
        for (index, operation) in change.before.selected() {
            let successor = successors.get(&index).copied();
            if successor.is_none() && !(change.function_remains)(operation) {
                continue;
            }
            for old in change.before.entries_of(index) {
                let new = successor.and_then(|it| cases.get(&(it, old.param_name(), old.kind())));
                let now = successor.map(|index| &self.operations[index]);
                match new {
                    Some(new) if new.status() != Status::NotAssessed => {}
                    Some(new) => match old.status() {
                        Status::Met => {
                            let claim = old.claims().iter().find(|it| it.evidence().is_some());
                            revised.push((new.index, claim.map(|claim| claim.test.clone())));
                        }
                        Status::NotAssessed if old.is_open(deny) => revised.push((new.index, None)),
                        _ => {}
                    },
                    None if old.is_gated(deny) && is_missed(old, now) => vanished.push((old, now)),
                    None => {}
                }
            }
        }
        // A file that cannot be read takes cases with it, and has its own error.
        if !self.is_complete() {
            vanished.clear();
        }
        let vanished = self.vanished_errors(&vanished, &change);
        for (index, lost_test) in revised {
            let standing = &mut self.standings[index];
            standing.breach = lost_test.as_ref().map(|_| Breach::LostTest);
            standing.lost_test = lost_test;
        }
        self.diagnostics.retain(|it| {
            it.code != waivers::UNUSED
                || !it.location.as_ref().is_some_and(|at| vanished.excuses.contains(&at.line))
        });
        self.diagnostics.extend(vanished.errors);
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
            by_path.or_else(|| renamed.get(&function(operation)?)).copied()
        };
        let operations = before.operations.iter().enumerate();
        operations.filter_map(|(index, operation)| Some((index, successor(operation)?))).collect()
    }

    /// An error that was there before is not this change's doing.
    fn forgive_errors_of(&mut self, before: &Self) {
        let mut known = FxHashMap::<_, usize>::default();
        let errors = before.diagnostics.iter().filter(|it| it.level == Level::Error);
        errors.for_each(|error| *known.entry(&error.message).or_default() += 1);
        let errors = self.diagnostics.iter_mut().filter(|it| it.level == Level::Error);
        for error in errors.filter(|error| error.code != NO_OPERATIONS) {
            if let Some(left @ 1..) = known.get_mut(&error.message) {
                *left -= 1;
                error.level = Level::Warning;
            }
        }
    }

    fn vanished_errors(&self, cases: &[(Entry, Option<&Operation>)], change: &Change) -> Vanished {
        // Only a waiver that matches nothing now can be meant for a case that is gone.
        let unused = self.diagnostics.iter().filter(|it| it.code == waivers::UNUSED);
        let unused: FxHashSet<_> = unused.filter_map(|it| it.location.as_ref()).collect();
        let lookup = super::Lookup::new(&change.before);
        let mut excused = FxHashMap::default();
        for (waiver, location) in change.config.located_waivers() {
            if waiver.expired(change.today).is_none() {
                let line = unused.contains(&location).then_some(location.line);
                excused.extend(lookup.find(waiver.id()).into_iter().flatten().map(|it| (it, line)));
            }
        }
        let mut vanished = Vanished::default();
        for (old, now) in cases {
            if let Some(line) = excused.get(&old.index) {
                vanished.excuses.extend(line);
                continue;
            }
            let (id, severity) = (old.id(), old.case.severity);
            let remains = match (now, old.param()) {
                (None, _) => "its function remains, but is no operation now",
                (Some(_), None) => "its function remains",
                (Some(_), Some(_)) => "its function and parameter remain",
            };
            let message = format!("the {severity} case `{id}` disappeared, though {remains}");
            let help = format!(
                "was a check removed, such as the caller's extractor or a limit? If that is \
                 meant, add a `[[waiver]]` with `id = \"{id}\"` and the reason"
            );
            let location = now.unwrap_or(old.operation).location.clone();
            vanished
                .errors
                .push(Diagnostic::error("vanished-case", message).at(location).help(help));
        }
        vanished
    }
}

/// What is said about the gated cases that disappeared.
#[derive(Default)]
struct Vanished {
    errors: Vec<Diagnostic>,
    /// The lines of the waivers that excuse one.
    excuses: FxHashSet<u32>,
}

fn function(operation: &Operation) -> Option<(&str, &str)> {
    Some((operation.path.rsplit_once("::")?.0, operation.function.as_deref()?))
}

/// Whether a case that is gone is a loss. It is none where its param went too, where a blind spot
/// was cleared up, or where the param now rules the input out.
fn is_missed(old: Entry, now: Option<&Operation>) -> bool {
    if old.status() == Status::Waived || !old.case.can_be_claimed() {
        return false;
    }
    let (Some(now), Some(param)) = (now, old.param()) else { return true };
    now.find_param(&param.name).is_some_and(|new| {
        old.case.kind.class == Class::Abuse && is_id(param) || !is_tighter(param, new)
    })
}

fn is_id(param: &Param) -> bool {
    matches!(param.kind, ParamKind::Identifier(_) | ParamKind::Collection(_))
}

fn is_tighter(old: &Param, new: &Param) -> bool {
    let signed = |param: &Param| match param.kind {
        ParamKind::Number(Numeric::Integer { signed, .. }) => Some(signed),
        _ => None,
    };
    let gained = [(&old.min, &new.min), (&old.max, &new.max)]
        .map(|(old, new)| new.is_some().cmp(&old.is_some()));
    let unsigned = (signed(old), signed(new)) == (Some(true), Some(false));
    gained.iter().all(|it| it.is_ge()) && (unsigned || gained.iter().any(|it| it.is_gt()))
}
