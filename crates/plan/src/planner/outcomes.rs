//! The outcome that a trial demands: the one declared, or else the case's own where that is sure.

use super::interface::Served;
use crate::{Declared, Method};
use adversarial_core::case::Case;
use adversarial_model::IdPattern;
use adversarial_model::config::Config;
use adversarial_model::diagnostic::Diagnostic;
use adversarial_model::input::Input;
use adversarial_model::operation::{Operation, Source, holds};
use adversarial_model::oracle::Oracle;

/// The declared outcomes that apply to one package, the most specific first.
pub struct Outcomes(Vec<(IdPattern, Declared)>);

impl Outcomes {
    pub fn new(config: &Config, package: &str) -> Result<Self, Diagnostic> {
        let own = config.plan.package.get(package).map(|own| &own.outcomes);
        let mut outcomes = Vec::from_iter(own.into_iter().flatten().chain(&config.plan.outcomes));
        outcomes.sort_by_key(|(id, _)| std::cmp::Reverse(id.len()));
        let parse = |(id, declared): (&String, &Declared)| match id.parse() {
            Ok(pattern) => Ok((pattern, *declared)),
            Err(error) => Err(Diagnostic::fatal(
                "config",
                format!("`{id}` is no case id: {error}"),
            )
            .at(config.location_of(id))),
        };
        outcomes
            .into_iter()
            .map(parse)
            .collect::<Result<_, _>>()
            .map(Self)
    }

    /// What the user says of this case.
    pub fn declared(&self, operation: &Operation, case: &Case) -> Option<Declared> {
        let found = self.0.iter().find(|(id, _)| names(id, operation, case));
        found.map(|&(_, declared)| declared)
    }
}

/// Whether the id names the case, by its kind or by an alias.
pub fn names(id: &IdPattern, operation: &Operation, case: &Case) -> bool {
    case.kind_names()
        .any(|kind| id.matches(&operation.path, case.param_name(operation), kind))
}

/// The oracle of a trial. Where correct services differ from the case's, it only has to survive.
pub fn oracle(served: &Served<'_>, case: &Case, declared: Option<Declared>) -> Oracle {
    let operation = served.operation;
    let source = case.param(operation).map(|param| param.source);
    let has_key = operation
        .params
        .iter()
        .any(|param| holds(&param.idempotency_key));
    let is_unsure = match (case.input(), case.oracle()) {
        // Two like creates may be meant to make two objects.
        (Input::DoubleSubmit | Input::ConcurrentSubmit, Oracle::Once) => {
            !holds(&operation.idempotent) && operation.states.is_empty() && !has_key
        }
        // A delete of nothing may succeed, and a filter may match nothing.
        (Input::Nonexistent | Input::Deleted, _) => {
            served.endpoint.method == Method::Delete
                || !served.writes() && source != Some(Source::Path)
        }
        _ => false,
    };
    match declared {
        Some(Declared::Accept) => Oracle::Accept,
        Some(Declared::Once) => Oracle::Once,
        // A declared refusal does not lift the demand that a denial hide the object.
        Some(Declared::Reject) if case.oracle() == Oracle::Conceal => Oracle::Conceal,
        Some(Declared::Reject) => Oracle::Reject,
        _ if is_unsure => Oracle::Survive,
        // With no key to know a repeat by, a second DELETE may rightly get 404.
        _ if case.oracle() == Oracle::SameAnswer && !has_key => Oracle::Once,
        _ => case.oracle(),
    }
}
