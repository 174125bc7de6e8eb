//! Which operations a plan may send at all.

use std::collections::{BTreeMap, BTreeSet};

use adversarial_model::config::{Config, Declared, Outcomes, Policy};
use adversarial_model::operation::{Blind, Operation, ParamKind};
use adversarial_model::{IdPattern, WHOLE_OPERATION, matches_wildcard};

use super::served;
use super::unplanned::Unplanned;
use crate::format::Endpoint;
use crate::kinds::Kinds;
use crate::scope::{Member, Scope};

/// Whether an entry of `never` names the operation: by its name, or as `METHOD /route`.
pub fn is_named_by(entry: &str, operation: &Operation) -> bool {
    let (method, path) = match entry.trim().split_once(' ') {
        Some((method, path)) => (method.to_ascii_uppercase(), path.trim()),
        None if entry.starts_with('/') => ("*".into(), entry),
        None => {
            let (param, kind) = (String::new(), String::new());
            return IdPattern {
                operation: entry.trim().into(),
                param,
                kind,
            }
            .names(&operation.path);
        }
    };
    let mut routes = operation.routes.iter();
    routes.any(|route| {
        (route.method == "*" || matches_wildcard(&method, &route.method))
            && matches_wildcard(path, &route.path)
    })
}

impl Member<'_> {
    /// What the user says of each case.
    pub(crate) fn declared(&self, outcomes: &Outcomes) -> impl Iterator<Item = Option<Declared>> {
        self.cases
            .iter()
            .map(|(_, case)| match case.skip_reason(self.operation) {
                Some(_) => Some(Declared::Unplanned),
                None => outcomes.of(
                    &self.operation.path,
                    case.param_name(self.operation),
                    case.kind_names(),
                ),
            })
    }

    /// Whether a wildcard sets the whole operation aside, whatever is said of single cases.
    pub(crate) fn is_unplanned(&self, outcomes: &Outcomes) -> bool {
        let whole = outcomes.of(
            &self.operation.path,
            WHOLE_OPERATION,
            [WHOLE_OPERATION].into_iter(),
        );
        self.operation.skip.is_some() || whole == Some(Declared::Unplanned)
    }

    fn is_forbidden(&self, outcomes: &Outcomes) -> bool {
        let has_planned_case = self
            .declared(outcomes)
            .any(|declared| declared != Some(Declared::Unplanned));
        !has_planned_case
            && (!self.cases.is_empty()
                && self
                    .operation
                    .params
                    .iter()
                    .all(|param| param.skip.is_none())
                || self.is_unplanned(outcomes))
    }
}

/// For each operation of the scope, its valid request at each route, or why it gets no request.
pub fn sendable(
    scope: &Scope<'_>,
    config: &Config,
    policy: &Policy,
) -> BTreeMap<String, Result<Vec<Endpoint>, Unplanned>> {
    let outcomes = config.plan.outcomes(scope.package);
    let never = Vec::from_iter(
        config
            .plan
            .tables(scope.package)
            .flat_map(|table| &table.never),
    );
    let objection = |member: &Member| match never
        .iter()
        .any(|entry| is_named_by(entry, member.operation))
    {
        true => Some(Unplanned::Never),
        false => member
            .is_forbidden(&outcomes)
            .then_some(Unplanned::SetAside),
    };
    let objections = Vec::from_iter(scope.members.iter().map(objection));
    let forbidden = scope
        .members
        .iter()
        .zip(&objections)
        .filter(|(_, objection)| objection.is_some());
    let routes = forbidden.flat_map(|(member, _)| &member.operation.routes);
    let forbidden =
        BTreeSet::from_iter(routes.map(|route| (&*route.method, Endpoint::shape_of(&route.path))));

    let kinds = Kinds::of(scope.members.iter().map(|member| member.operation));
    let endpoints = |member: &Member, objection: Option<Unplanned>| {
        let is_hidden = |kind: &ParamKind| {
            matches!(
                kind,
                ParamKind::Unresolved(Blind::Handler | Blind::Framework)
            )
        };
        if member
            .operation
            .params
            .iter()
            .any(|param| is_hidden(&param.kind))
        {
            return Err(objection.unwrap_or(Unplanned::Unseen));
        }
        let mut endpoints =
            objection.map_or_else(|| served::endpoints(member.operation, policy, &kinds), Err)?;
        // A request to the very route of a forbidden operation may reach that one.
        endpoints.retain(|endpoint| {
            ![endpoint.method.name(), "*"]
                .iter()
                .any(|method| forbidden.contains(&(*method, endpoint.shape())))
        });
        if endpoints.is_empty() {
            Err(Unplanned::SharesRoute)
        } else {
            Ok(endpoints)
        }
    };
    let members = scope.members.iter().zip(objections.iter().cloned());
    members
        .map(|(member, objection)| (member.name.clone(), endpoints(member, objection)))
        .collect()
}
