//! Whether an operation changes state, and how, from its method and its name.

use adversarial_model::operation::{Action, Fact, Operation, Route, holds};
use adversarial_model::vocabulary::Words;
use adversarial_model::vocabulary::actions::{
    CREATES, DELETES, JOINERS, OTHER_WRITES, PLAIN_READS, READS, UPDATES,
};

pub fn infer(operation: &mut Operation) {
    let words = Words::of(operation.path.rsplit("::").next().unwrap_or_default());
    let action = [
        (Action::Create, CREATES),
        (Action::Delete, DELETES),
        (Action::Update, UPDATES),
    ];
    let action = words.iter().find_map(|word| {
        Some((
            action.iter().find(|(_, verbs)| verbs.contains(&word))?.0,
            word,
        ))
    });
    let writes = action
        .map(|(_, word)| word)
        .or_else(|| words.find(OTHER_WRITES));
    // In `get_update` the first word decides. In `get_or_create`, as anywhere else, a word that writes does.
    let opens_with_a_read = words
        .iter()
        .next()
        .filter(|first| PLAIN_READS.contains(first));
    let is_a_phrase = words.has(JOINERS);
    let reads = match writes {
        Some(_) => opens_with_a_read.filter(|_| !is_a_phrase),
        None => words
            .find(READS)
            .filter(|&word| word != "check" || !is_a_phrase),
    };
    let said = |word| format!("its name says `{word}`");
    let is_grpc = operation.transport == adversarial_model::operation::Transport::Grpc;
    let served = operation
        .routes
        .iter()
        .filter(|route| route.method != Route::ANY_METHOD && !is_grpc);
    let route = served.min_by_key(|route| is_safe(&route.method));
    let mutates = match (route, reads, writes) {
        (Some(route), ..) if is_safe(&route.method) => {
            Some((false, format!("it is a {}", route.method)))
        }
        (Some(route), Some(word), _) if route.method == "POST" => {
            Some((false, format!("it is a POST, but {}", said(word))))
        }
        (Some(route), ..) => Some((true, format!("it is a {}", route.method))),
        (None, Some(word), _) => Some((false, said(word))),
        (None, None, None) if is_grpc => Some((true, "its name is not that of a read".into())),
        (None, None, word) => word.map(|word| (true, said(word))),
    };
    operation.mutates = operation
        .mutates
        .take()
        .or(mutates.map(|(value, reason)| Fact::inferred(value, reason)));
    if !holds(&operation.mutates) || operation.action.is_some() {
        return;
    }
    let last_segment = route
        .and_then(|route| route.path.trim_end_matches('/').rsplit('/').next())
        .unwrap_or_default();
    operation.action = match (route.map(|route| route.method.as_str()), action) {
        (Some("DELETE"), _) => Some(Fact::inferred(Action::Delete, "it is a DELETE")),
        // Under PUT, a word like `send` is more likely the object's name than a verb.
        (method, Some((action, word)))
            if !matches!(method, Some("PUT" | "PATCH"))
                || action != Action::Create
                || CREATES[..4].contains(&word) =>
        {
            Some(Fact::inferred(action, said(word)))
        }
        (Some(method @ ("PUT" | "PATCH")), _) => {
            Some(Fact::inferred(Action::Update, format!("it is a {method}")))
        }
        (Some(_), _) if writes.is_some() => None,
        (Some(_), _) if last_segment.starts_with('{') => {
            Some(Fact::inferred(Action::Update, "it is a POST to one object"))
        }
        (Some(_), _) if is_plural(last_segment) => Some(Fact::inferred(
            Action::Create,
            "it is a POST to a collection",
        )),
        _ => None,
    };
}

fn is_safe(method: &str) -> bool {
    matches!(method, "GET" | "HEAD" | "OPTIONS" | "TRACE")
}

fn is_plural(segment: &str) -> bool {
    segment.ends_with('s')
        && !segment.contains('_')
        && !["ss", "us", "settings"]
            .iter()
            .any(|end| segment.ends_with(end))
}
