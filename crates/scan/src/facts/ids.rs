//! What an operation's ids say: whose objects they name, and which lies within which.

use adversarial_model::operation::{
    Auth, Fact, Operation, Param, ParamKind, Presence, Source, holds, tree,
};
use adversarial_model::sort::Order;
use adversarial_model::vocabulary::Words;
use adversarial_model::vocabulary::objects::{CONTAINERS, LABELS, NOT_OWNED, OAUTH, PEOPLE};

pub fn infer(operation: &mut Operation) {
    for param in &mut operation.params {
        let words = words_of(param);
        if param.idempotency_key.is_none() && words.has(&["idempotency"]) {
            param.idempotency_key = Some(Fact::inferred(true, "its name says `idempotency`"));
        }
    }
    if let Some(key) = operation
        .params
        .iter()
        .find(|param| holds(&param.idempotency_key))
    {
        let reason = format!("it takes the idempotency key `{}`", key.name);
        operation
            .idempotent
            .get_or_insert(Fact::inferred(true, reason));
    }
    if operation
        .auth
        .as_ref()
        .is_some_and(|auth| auth.value != Auth::None)
    {
        infer_tenants(&mut operation.params);
    }
    infer_parents(operation);
}

/// Those of its name and of its type's.
fn words_of(param: &Param) -> Words {
    Words::of(&[param.field_name(), &param.type_name].join(" "))
}

fn names_an_object(param: &Param, siblings: &[Param]) -> bool {
    if !matches!(param.kind, ParamKind::Identifier(_))
        || param.shadowed
        || holds(&param.idempotency_key)
    {
        return false;
    }
    let words = words_of(param);
    let is_label = || {
        words.has(LABELS)
            || words.has(&["client"])
                && siblings
                    .iter()
                    .any(|sibling| OAUTH.contains(&sibling.field_name()))
    };
    match param.source {
        Source::Header | Source::Cookie => false,
        source => {
            (!words.has(NOT_OWNED) || Words::of(param.field_name()).names_an_id())
                && (source == Source::Path || !is_label())
        }
    }
}

fn infer_tenants(params: &mut [Param]) {
    for index in 0..params.len() {
        let param = &params[index];
        let item = tree::item_of(params, index).map(|item| &params[item]);
        let reason = match item {
            _ if names_an_object(param, params) => "it is an id beside an authenticated caller",
            Some(item)
                if names_an_object(item, params)
                    && item.tenant_scoped.as_ref().is_none_or(|fact| fact.value) =>
            {
                "it lists ids beside an authenticated caller"
            }
            _ => continue,
        };
        params[index]
            .tenant_scoped
            .get_or_insert(Fact::inferred(true, reason));
    }
}

fn infer_parents(operation: &mut Operation) {
    let is_top_id = |param: &Param| {
        param.depth() == 0 && !param.is_item() && names_an_object(param, &operation.params)
    };
    let ids: Vec<usize> = (0..operation.params.len())
        .filter(|&at| is_top_id(&operation.params[at]))
        .collect();
    let params = &operation.params;
    let place_in_path = |&at: &usize| {
        operation
            .routes
            .first()?
            .placeholders()
            .position(|placeholder| Some(placeholder) == params[at].wire_name())
    };
    let (mut in_path, elsewhere): (Vec<_>, Vec<_>) = ids
        .iter()
        .partition(|&&at| params[at].source == Source::Path);
    in_path.order_by_key(place_in_path);
    let mut pairs: Vec<_> = in_path
        .windows(2)
        .map(|pair| (pair[0], pair[1], "comes before it in the path"))
        .collect();
    let rank = |at: usize| {
        let words = Words::of(params[at].field_name());
        let noun = words
            .iter()
            .rfind(|word| !matches!(*word, "id" | "uuid" | "slug" | "name"));
        CONTAINERS
            .iter()
            .position(|container| Some(*container) == noun)
    };
    let is_thing = |at: usize| !Words::of(params[at].field_name()).has(PEOPLE);
    if holds(&operation.mutates) {
        let container = ids
            .iter()
            .filter_map(|&at| Some((rank(at)?, at)))
            .min()
            .map(|(_, at)| at);
        match (
            container.filter(|index| elsewhere.contains(index)),
            in_path.last(),
        ) {
            (Some(parent), Some(_)) if params[parent].source == Source::Query => {
                let child = Some(in_path[0])
                    .filter(|&index| rank(index).is_none_or(|own| Some(own) > rank(parent)));
                pairs.extend(
                    child.map(|child| (parent, child, "names what such objects lie within")),
                );
            }
            (Some(parent), None) => {
                let children = elsewhere.iter().filter(|&&at| at != parent && is_thing(at));
                pairs.extend(
                    children.map(|&child| (parent, child, "names what such objects lie within")),
                );
            }
            (_, Some(&parent)) => {
                let children = elsewhere.iter().filter(|&&at| {
                    params[at].presence == Presence::Required && is_thing(at) && rank(at).is_none()
                });
                pairs.extend(
                    children.map(|&child| {
                        (parent, child, "is in the path, and this id is sent with it")
                    }),
                );
            }
            (None, None) => {}
        }
    }
    for (parent, child, reason) in pairs {
        let parent = operation.params[parent].name.clone();
        let reason = format!("`{parent}` {reason}");
        operation.params[child]
            .parent
            .get_or_insert(Fact::inferred(parent, reason));
    }
}
