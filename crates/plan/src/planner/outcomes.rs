//! The outcome that a trial demands, and which other outcomes are only questions.

use std::collections::BTreeSet;

use adversarial_core::case::{Case, Severity};
use adversarial_model::config::{Declared, Method, Policy};
use adversarial_model::input::Input;
use adversarial_model::operation::{Fact, Source, holds};
use adversarial_model::oracle::Oracle;

use super::served::Served;
use crate::format::Fault;

/// The oracle of a trial. Where correct services differ from the case's, it only has to survive.
pub fn oracle(served: &Served<'_>, case: &Case, declared: Option<Declared>) -> Oracle {
    let source = case.param(served.operation).map(|param| param.source);
    let behaviour = served.endpoint.behaviour.as_ref();
    let own = match (case.input(), case.oracle()) {
        _ if is_wrong_password(served, case) => Oracle::Deny,
        // Two like creates may be meant to make two objects. Only a run can ask.
        (Input::DoubleSubmit | Input::ConcurrentSubmit, Oracle::Once) if !promises_once(served) => {
            let is_worth_asking = case.derived_severity() >= Severity::High
                || *case.input() == Input::ConcurrentSubmit;
            if behaviour.is_some() && is_worth_asking {
                Oracle::Once
            } else {
                Oracle::Survive
            }
        }
        // A delete of nothing may succeed, and a filter may match nothing.
        (Input::Nonexistent | Input::Deleted, _)
            if served.endpoint.method == Method::Delete
                || !served.writes() && source != Some(Source::Path) =>
        {
            Oracle::Survive
        }
        // A guard that a run has met is there to stay, though the scan does not see it.
        (Input::Anonymous | Input::BadCredentials, _)
            if behaviour.is_some_and(|known| known.is_guarded) =>
        {
            Oracle::Deny
        }
        (Input::Anonymous | Input::BadCredentials, _)
            if behaviour.is_some_and(|known| known.is_entrance) =>
        {
            Oracle::Survive
        }
        (Input::Anonymous, _)
            if behaviour.is_some() && served.writes() && served.subject.is_some() =>
        {
            Oracle::Deny
        }
        (Input::Unchanged, _) if behaviour.is_some_and(|known| known.is_repeatable) => {
            Oracle::Accept
        }
        // With no key to know a repeat by, a second DELETE may rightly get 404.
        (_, Oracle::SameAnswer) if served.key.is_none() => Oracle::Once,
        (_, oracle) => oracle,
    };
    match declared {
        Some(Declared::Accept) => Oracle::Accept,
        Some(Declared::Once) => Oracle::Once,
        Some(Declared::Keep) => Oracle::Preserve,
        // A declared refusal does not lift the demand that a denial hide the object.
        Some(Declared::Reject) if case.oracle() == Oracle::Conceal => Oracle::Conceal,
        Some(Declared::Reject) if own == Oracle::Deny => Oracle::Deny,
        Some(Declared::Reject) => Oracle::Reject,
        Some(Declared::Unplanned) | None => own,
    }
}

/// Whether the case signs in with another text than the password. A huge one is left to the
/// search for crashes, which shortens it.
fn is_wrong_password(served: &Served<'_>, case: &Case) -> bool {
    use Input::*;
    let name = case.param(served.operation).map(|param| &param.name);
    case.kind.is_built_in()
        && !matches!(case.input(), Absent | Null | WrongType | Huge)
        && (served.endpoint).is(|known| name.is_some() && known.password.as_ref() == name)
}

/// Whether what a request leaves out may be meant to go: it restates the object, or one value is
/// all that it sets.
fn may_replace(served: &Served<'_>) -> bool {
    match served.endpoint.method {
        Method::Patch => false,
        Method::Put => true,
        _ => served.has_required_content || served.optional_content.len() < 2,
    }
}

fn promises_once(served: &Served<'_>) -> bool {
    holds(&served.operation.idempotent)
        || !served.operation.states.is_empty()
        || served.key.is_some()
}

/// The faults that are only questions in a run, since what they break was inferred, not declared.
pub fn questions(
    served: &Served<'_>,
    case: &Case,
    declared: Option<Declared>,
    policy: &Policy,
) -> BTreeSet<Fault> {
    let mut asks = BTreeSet::from_iter((!policy.must_hide_existence).then_some(Fault::Revealed));
    if declared.is_some() || !case.kind.is_built_in() {
        return asks;
    }
    // The operation that shares its route may be the one that answered.
    asks.extend(served.has_twin.then_some(Fault::Admitted));
    // Its repeat is refused only since the session has gone.
    let ends_sessions = served.endpoint.is(|known| known.ends_sessions);
    asks.extend(ends_sessions.then_some(Fault::Raced));
    let (operation, param) = (served.operation, case.param(served.operation));
    let is_declared = |bound: &Option<Fact<_>>| bound.as_ref().is_some_and(Fact::is_declared);
    let is_promised = match case.input() {
        Input::AtMax | Input::OverMax | Input::Unicode => {
            param.is_some_and(|param| is_declared(&param.max))
        }
        Input::AtMin | Input::UnderMin | Input::Zero | Input::Negative | Input::Empty => {
            param.is_some_and(|param| is_declared(&param.min))
        }
        Input::WrongState
        | Input::ReplayChanged
        | Input::ReplayDeleted
        | Input::ReplayOtherCaller => true,
        Input::DoubleSubmit | Input::ConcurrentSubmit | Input::ReplaySame => {
            served.key.is_some()
                || !operation.states.is_empty()
                || operation.idempotent.as_ref().is_some_and(Fact::is_declared)
        }
        _ => false,
    };
    if !is_promised {
        asks.extend([Fault::Accepted, Fault::Refused, Fault::Repeated]);
    }
    match case.input() {
        Input::Absent | Input::AllAbsent if may_replace(served) => _ = asks.insert(Fault::Wiped),
        Input::Anonymous | Input::BadCredentials
            if !served.needs_login() && !served.shows_a_guard()
                || served.endpoint.is(|known| known.greets_strangers) =>
        {
            _ = asks.insert(Fault::Admitted)
        }
        // A toggle is undone by its repeat.
        Input::ConcurrentSubmit if !is_promised => _ = asks.insert(Fault::NoEffect),
        _ => {}
    }
    asks
}
