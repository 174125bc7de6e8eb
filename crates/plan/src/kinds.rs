//! Names the kind of object that an id stands for, so that `/notes/{id}` and `note_id` agree.

use std::collections::BTreeMap;

use heck::ToSnakeCase;

use adversarial_model::operation::{Operation, Param, Route};
use adversarial_model::vocabulary::objects::HANDLES;

/// The kinds that routes name, and the names of params that were seen to mean them.
pub struct Kinds(BTreeMap<String, String>);

impl Kinds {
    pub fn of<'a>(operations: impl Iterator<Item = &'a Operation>) -> Self {
        let mut meanings = BTreeMap::new();
        for route in operations.flat_map(|operation| &operation.routes) {
            for placeholder in route.placeholders() {
                let kind = in_route(route, placeholder);
                if let Some(stem) = stem(placeholder) {
                    meanings.entry(stem).or_insert(kind.clone());
                }
                meanings.insert(kind.clone(), kind);
            }
        }
        Self(meanings)
    }

    /// The kind of an id that is not in the route.
    pub fn of_param(&self, param: &Param, route: &Route) -> String {
        let stems = [
            stem(&param.type_name).filter(|_| is_id_type(param)),
            stem(param.field_name()),
        ];
        // `from_account_id` names an account.
        let endings = stems.iter().flatten().flat_map(|stem| {
            std::iter::once(&**stem).chain(stem.match_indices('_').map(|(at, _)| &stem[at + 1..]))
        });
        let known = endings
            .filter_map(|ending| self.0.get(ending))
            .next()
            .cloned();
        let segments = || {
            route
                .path
                .rsplit('/')
                .filter(|segment| !segment.is_empty() && !segment.contains('{'))
        };
        let segment = || {
            segments()
                .find(|segment| segment.ends_with('s'))
                .or(segments().next_back())
        };
        let named = known.or_else(|| stems.into_iter().flatten().next());
        named.unwrap_or_else(|| kind_name(segment().unwrap_or("object")))
    }
}

fn is_id_type(param: &Param) -> bool {
    param.type_name.ends_with("Id") || param.type_name.ends_with("Uuid")
}

/// The kind of the object at a placeholder: `note` in `/notes/{id}` and in `/show/{note_id}`.
pub fn in_route(route: &Route, placeholder: &str) -> String {
    let holds_it = |segment: &&str| segment.contains(&format!("{{{placeholder}}}"));
    let before = route
        .path
        .split('/')
        .take_while(|segment| !holds_it(segment))
        .last();
    let before = before.filter(|segment| !segment.is_empty() && !segment.contains('{'));
    match (before, stem(placeholder)) {
        (Some(plural), _) if plural.ends_with('s') => kind_name(plural),
        (Some(segment), Some(stem)) if HANDLES.contains(&&*stem) => kind_name(segment),
        (_, Some(stem)) => stem,
        (segment, None) => kind_name(segment.unwrap_or("object")),
    }
}

/// What a name says beside "id".
fn stem(name: &str) -> Option<String> {
    let name = kind_name(name);
    let (stem, last) = name.rsplit_once('_').unwrap_or(("", &name));
    let stem = if matches!(last, "id" | "uuid") {
        stem
    } else {
        &name
    };
    (!stem.is_empty()).then(|| stem.to_owned())
}

/// A kind of object as plans and fixtures spell it: singular, in snake case.
pub fn kind_name(name: &str) -> String {
    let name = name.to_snake_case();
    let ends_in = |endings: &[&str]| endings.iter().any(|ending| name.ends_with(ending));
    match name.strip_suffix('s') {
        _ if ends_in(&["ss", "us"]) => name,
        Some(rest) if ends_in(&["ies"]) => format!("{}y", rest.trim_end_matches("ie")),
        Some(rest) if ends_in(&["sses", "xes", "ches", "shes"]) => rest[..rest.len() - 1].into(),
        Some(rest) if !rest.is_empty() => rest.into(),
        _ => name,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn routes_and_fields_agree_on_a_kind() {
        let operation = Operation::new("a").route("GET", "/companies/{org_id}/addresses/{id}");
        let (kinds, route) = (Kinds::of([&operation].into_iter()), &operation.routes[0]);
        assert_eq!(
            [in_route(route, "org_id"), in_route(route, "id")],
            ["company", "address"]
        );

        let by_name = Route::new("GET", "/user/{name}/playlist/{key}");
        let kinds_in_it = [in_route(&by_name, "name"), in_route(&by_name, "key")];
        assert_eq!(kinds_in_it, ["user", "playlist"]);

        let archive = Route::new("POST", "/api/notes/archive");
        let kind = |name| kinds.of_param(&Param::identifier(name), &archive);
        let names = ["org_id", "billing_address_id", "ids[]", "tag_ids[]"];
        assert_eq!(names.map(kind), ["company", "address", "note", "tag"]);
    }
}
