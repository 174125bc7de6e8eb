//! The attribute's facts in the configuration's types, so that one piece of code applies both.

use adversarial_model::config::{DeclaredBound, OperationFacts, ParamFacts};
use adversarial_syntax::{OperationAttribute, ParamAttribute};
use quote::ToTokens;
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

/// One of the words that the attribute's grammar has already checked.
fn word<T: for<'de> Deserialize<'de>>(word: Option<String>) -> Option<T> {
    T::deserialize(StrDeserializer::<Error>::new(&word?)).ok()
}

pub fn operation_facts(attribute: OperationAttribute) -> OperationFacts {
    let OperationAttribute {
        name,
        route,
        mutates,
        idempotent,
        auth,
        role,
        states,
        tags,
        skip,
        params,
    } = attribute;
    let params = params
        .into_iter()
        .map(|param| (param.name.clone(), param_facts(param)))
        .collect();
    OperationFacts {
        name,
        route,
        mutates,
        action: None,
        idempotent,
        auth: word(auth),
        role,
        states,
        tags,
        skip,
        params,
    }
}

fn param_facts(attribute: ParamAttribute) -> ParamFacts {
    let bound = |expr: syn::Expr| DeclaredBound::Const(expr.to_token_stream().to_string());
    ParamFacts {
        kind: word(attribute.kind),
        min: attribute.min.map(bound),
        max: attribute.max.map(bound),
        required: attribute.required,
        tenant_scoped: attribute.tenant_scoped,
        parent: attribute.parent,
        idempotency_key: attribute.idempotency_key,
        skip: attribute.skip,
        ty: attribute.ty.map(|ty| ty.to_token_stream().to_string()),
    }
}
