//! What is known about an operation and its params, in one form for `explain` and JSON.

use serde::Serialize;
use serde_json::{Value, json};

use crate::operation::{Bound, Fact, Number, Operation, Param, ParamKind};

/// A fact, and how it is known.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Known<'a> {
    /// The key by which the attribute and the configuration state it.
    pub name: &'static str,
    /// What is known.
    pub value: Value,
    /// What it was inferred from. A declared fact has no reason.
    pub reason: Option<&'a str>,
}

fn known<'a, T: Serialize>(name: &'static str, fact: &'a Option<Fact<T>>) -> Option<Known<'a>> {
    fact.as_ref().map(|fact| Known {
        name,
        value: json!(fact.value),
        reason: fact.reason.as_deref(),
    })
}

fn bound<'a>(name: &'static str, fact: &'a Option<Fact<Bound>>) -> Option<Known<'a>> {
    let fact = fact.as_ref()?;
    let value = match fact.value.value {
        Number::Float(value) => json!(value),
        // JSON libraries stop at 64 bits.
        Number::Integer(value) => serde_json::Number::from_i128(value)
            .map_or_else(|| json!(value.to_string()), Value::from),
    };
    Some(Known {
        name,
        value,
        reason: fact.reason.as_deref(),
    })
}

fn declared(name: &'static str, values: &[String]) -> Option<Known<'static>> {
    (!values.is_empty()).then(|| Known {
        name,
        value: json!(values),
        reason: None,
    })
}

/// The facts about an operation as a whole.
pub fn of_operation(operation: &Operation) -> Vec<Known<'_>> {
    let facts = [
        known("mutates", &operation.mutates),
        known("action", &operation.action),
        known("idempotent", &operation.idempotent),
        known("auth", &operation.auth),
        known("ambient_credentials", &operation.ambient_credentials),
        known("role", &operation.role),
        declared("states", &operation.states),
        declared("tags", &operation.tags),
    ];
    facts.into_iter().flatten().collect()
}

/// The params to show. A twin in another untagged variant is only there to build requests.
pub fn params(operation: &Operation) -> impl Iterator<Item = &Param> {
    operation.params.iter().filter(|param| !param.shadowed)
}

/// The facts about one param.
pub fn of_param(param: &Param) -> Vec<Known<'_>> {
    let kind = match &param.kind {
        ParamKind::Identifier(fact) => Some(Known {
            name: "kind",
            value: json!(param.kind.name()),
            reason: fact.reason.as_deref(),
        }),
        _ => None,
    };
    let facts = [
        kind,
        bound("min", &param.min),
        bound("max", &param.max),
        known("tenant_scoped", &param.tenant_scoped),
        known("parent", &param.parent),
        known("idempotency_key", &param.idempotency_key),
    ];
    facts.into_iter().flatten().collect()
}
