//! Selecting targets by name: the keys of `applicable_to` that are not clues.

use adversarial_syntax::IdPattern;
use heck::{ToShoutyKebabCase, ToUpperCamelCase};

use super::format::Applicability;
use crate::config::Invariant;
use crate::operation::{Operation, Param, ParamKind};

/// The first key of `applicable_to` that rules the operation out.
pub(super) fn objection(
    wanted: &Applicability,
    invariants: &[Invariant],
    operation: &Operation,
) -> Option<&'static str> {
    let has_method = |method: &str| {
        operation
            .routes
            .iter()
            .any(|route| route.method.eq_ignore_ascii_case(method))
    };
    let has_param = |name: &String| {
        operation
            .params
            .iter()
            .any(|param| names_param(name, param))
    };
    let has_invariant = || {
        invariants
            .iter()
            .any(|invariant| is_about(invariant, operation))
    };
    let has_tag = |tag: &str| operation.tags.iter().any(|own| matches(tag, own));

    if !any(&wanted.interactions, |pattern| {
        names_operation(pattern, operation)
    }) {
        Some("interactions")
    } else if !any(&wanted.concepts, |pattern| {
        names_concept(pattern, operation)
    }) {
        Some("concepts")
    } else if !wanted.invariant_tags.is_empty() && !has_invariant() {
        Some("invariant_tags")
    } else if !any(&wanted.tags, has_tag) {
        Some("tags")
    } else if !any(&wanted.methods, has_method) {
        Some("methods")
    } else {
        (!wanted.has_params.iter().all(has_param)).then_some("has_params")
    }
}

pub(super) fn admits_param(wanted: &Applicability, param: &Param) -> bool {
    any(&wanted.param_names, |pattern| names_param(pattern, param))
        && any(&wanted.param_types, |pattern| {
            matches(pattern, &param.type_name)
        })
}

/// The invariants that have one of the tags, or all where there are none.
pub(super) fn tagged(invariants: &[Invariant], tags: &[String]) -> Vec<Invariant> {
    let has_tag = |invariant: &&Invariant| {
        any(tags, |tag| {
            invariant.tags.iter().any(|own| matches(tag, own))
        })
    };
    invariants.iter().filter(has_tag).cloned().collect()
}

pub(super) fn is_about(invariant: &Invariant, operation: &Operation) -> bool {
    any(&invariant.operations, |pattern| {
        names_operation(pattern, operation)
    }) && any(&invariant.concepts, |pattern| {
        names_concept(pattern, operation)
    })
}

/// A list that is empty asks for nothing.
fn any(patterns: &[String], holds: impl Fn(&str) -> bool) -> bool {
    patterns.is_empty() || patterns.iter().any(|pattern| holds(pattern))
}

/// Whether `pattern` matches `text` or a `::` suffix of it, by the same rules as in a case id.
fn matches(pattern: &str, text: &str) -> bool {
    IdPattern {
        operation: pattern.into(),
        param: String::new(),
        kind: String::new(),
    }
    .names(text)
}

fn names_param(pattern: &str, param: &Param) -> bool {
    matches(pattern, &param.name) || (!param.is_item() && matches(pattern, param.field_name()))
}

/// By any suffix of its path, or spelt as `I-LIST-CONTACTS`.
fn names_operation(pattern: &str, operation: &Operation) -> bool {
    match pattern.strip_prefix("I-") {
        Some(pattern) => matches_spelt_out(pattern, operation, last_segment(operation)),
        None => matches(pattern, &operation.path),
    }
}

/// By the name of a type, or spelt as `C-LINE-ITEM`.
fn names_concept(pattern: &str, operation: &Operation) -> bool {
    let of_ids = operation.params.iter().filter_map(concept_of_id);
    of_ids
        .chain([concept_of_name(operation)])
        .any(|concept| match pattern.strip_prefix("C-") {
            Some(pattern) => matches_spelt_out(pattern, operation, &concept),
            None => matches(pattern, &concept),
        })
}

/// The crate's name may go first, as in `C-SHOP-ITEM`.
fn matches_spelt_out(pattern: &str, operation: &Operation, name: &str) -> bool {
    let crate_name = operation.path.split("::").next().unwrap_or_default();
    let spellings = [name.to_owned(), format!("{crate_name}_{name}")];
    spellings
        .iter()
        .any(|name| matches(pattern, &name.to_shouty_kebab_case()))
}

/// The type of resource that a target is about: that of its id, else of the operation's last id.
pub(super) fn concept(operation: &Operation, param: Option<&Param>) -> String {
    let outermost = operation
        .params
        .iter()
        .rev()
        .filter(|param| param.depth() == 0);
    let named = concept_of_name(operation);
    let of_ids: Vec<_> = outermost.filter_map(concept_of_id).collect();
    let creates_it = operation
        .action
        .iter()
        .any(|it| it.value == crate::operation::Action::Create);
    param
        .and_then(concept_of_id)
        .unwrap_or_else(|| match of_ids.first() {
            Some(last) if !creates_it && !of_ids.contains(&named) => last.clone(),
            _ => named,
        })
}

/// `Order` for an `OrderId`, or else for an `order_id`.
fn concept_of_id(param: &Param) -> Option<String> {
    let ParamKind::Identifier(_) = param.kind else {
        return None;
    };
    let without_ending = |name: &str| {
        let endings = ["Id", "Ids", "Uuid", "Slug"];
        let stem = endings.iter().find_map(|ending| name.strip_suffix(ending));
        stem.filter(|stem| !stem.is_empty()).map(String::from)
    };
    without_ending(&param.type_name)
        .or_else(|| without_ending(&param.field_name().to_upper_camel_case()))
}

/// `LineItem` for `list_line_items`, and `Order` for `orders::create`.
fn concept_of_name(operation: &Operation) -> String {
    let name = last_segment(operation);
    let noun = name.split_once('_').map(|(_verb, noun)| noun);
    let noun = noun
        .or_else(|| operation.path.rsplit("::").nth(1))
        .unwrap_or(name);
    let singular = match noun.strip_suffix("ies") {
        Some(stem) => format!("{stem}y"),
        None if noun.ends_with("sses") => noun[..noun.len() - 2].to_owned(),
        None if noun.ends_with("ss") || noun.ends_with("us") => noun.to_owned(),
        None => noun.strip_suffix('s').unwrap_or(noun).to_owned(),
    };
    singular.to_upper_camel_case()
}

fn last_segment(operation: &Operation) -> &str {
    operation.path.rsplit("::").next().unwrap_or_default()
}
