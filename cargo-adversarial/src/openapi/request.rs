//! The parameters and the body of an operation.

use adversarial_core::operation::{
    Encoding, Operation, Pairs, ParamKind, PartKind, Presence, Route, Source, Step, Style,
};
use adversarial_exchange::Request;
use serde_json::{Map, Value, json};

use super::{UNKNOWN, schema};

/// `names` are those that the document gives the route's placeholders.
pub fn parameters(operation: &Operation, route: &Route, names: &[String]) -> Vec<Value> {
    let mut parameters = Vec::new();
    for (position, (own_name, name)) in route.placeholders().zip(names).enumerate() {
        let ways = [[Step::Field(own_name.into())], [Step::Position(position)]];
        let mut params = operation
            .roots()
            .filter(|param| param.source == Source::Path);
        let param = params.find(|param| ways.iter().any(|way| param.wire == way));
        let schema = param.map_or(json!({ "type": "string" }), |param| {
            schema::of(operation, param)
        });
        let mut parameter =
            json!({ "name": name, "in": "path", "required": true, "schema": schema });
        if route.path.contains(&format!("{{*{own_name}}}")) {
            parameter["description"] = "The rest of the path, which may hold slashes.".into();
        }
        parameters.push(parameter);
    }
    let mut keyed = Vec::new();
    for (name, value) in Request::new("GET", &*route.path).query_pairs() {
        let schema = json!({ "type": "string", "const": value });
        keyed.push(json!({ "name": name, "in": "query", "required": true, "schema": schema }));
    }
    for (source, place) in [
        (Source::Query, "query"),
        (Source::Header, "header"),
        (Source::Cookie, "cookie"),
    ] {
        let pairs = match operation.encoding(source) {
            Some(Encoding::Query(pairs)) => pairs,
            _ => Pairs::default(),
        };
        if let Some(whole) = schema::of_part(operation, source) {
            let fixed = keyed.len();
            Parameters {
                place,
                pairs: &pairs,
                found: &mut keyed,
            }
            .add_all("", whole, true);
            let added = keyed.split_off(fixed);
            let is_new = |new: &Value| {
                !keyed
                    .iter()
                    .any(|old| old["name"] == new["name"] && old["in"] == place)
            };
            let added = Vec::from_iter(added.into_iter().filter(is_new));
            keyed.extend(added);
        }
    }
    parameters.extend(keyed);
    parameters
}

/// Turns the members of an object's schema into parameters.
struct Parameters<'a> {
    place: &'a str,
    pairs: &'a Pairs,
    found: &'a mut Vec<Value>,
}

impl Parameters<'_> {
    fn add_all(&mut self, prefix: &str, object: Value, is_required: bool) {
        let Value::Object(mut object) = object else {
            return;
        };
        let required = object.remove("required").unwrap_or_default();
        let required = required.as_array().map_or(&[][..], Vec::as_slice);
        if let Some(Value::Object(properties)) = object.remove("properties") {
            for (name, schema) in properties {
                let is_required = is_required && required.iter().any(|listed| *listed == *name);
                self.add(&format!("{prefix}{name}"), schema, is_required);
            }
        }
        // Keys of any name, or one of several sets of keys.
        let is_open = ["additionalProperties", "anyOf", "allOf"]
            .iter()
            .any(|key| object.contains_key(*key));
        if is_open && prefix.is_empty() && self.place == "query" {
            object.insert("type".into(), "object".into());
            self.found.push(json!({ "name": "*", "in": "query", "style": "form", "explode": true, "schema": object }));
        }
    }

    fn add(&mut self, name: &str, schema: Value, is_required: bool) {
        let is_json = self.pairs.json.contains(name);
        if self.pairs.style == Style::Dots && !is_json && schema.get("properties").is_some() {
            return self.add_all(&format!("{name}."), schema, is_required);
        }
        let mut parameter = style(self.pairs, name, &schema);
        parameter.extend([
            ("name".into(), name.into()),
            ("in".into(), self.place.into()),
        ]);
        parameter.extend(is_required.then(|| ("required".into(), true.into())));
        match is_json {
            true => parameter.insert(
                "content".into(),
                json!({ "application/json": { "schema": schema } }),
            ),
            false => parameter.insert("schema".into(), schema),
        };
        self.found.push(parameter.into());
    }
}

/// `style` and `explode` for a key, unless it is written as OpenAPI assumes.
fn style(pairs: &Pairs, key: &str, schema: &Value) -> Map<String, Value> {
    let is_nested = schema["type"] == "object" || schema["type"] == "array";
    let (style, explode) = match pairs.separators.get(key) {
        _ if pairs.json.contains(key) => return Map::new(),
        Some(' ') => ("spaceDelimited", false),
        Some(',') => ("form", false),
        Some(other) => {
            return Map::from_iter([(
                UNKNOWN.into(),
                json!([format!("OpenAPI has no style that joins by `{other}`")]),
            )]);
        }
        None if pairs.style == Style::Brackets && is_nested => ("deepObject", true),
        None => return Map::new(),
    };
    Map::from_iter([
        ("style".into(), style.into()),
        ("explode".into(), explode.into()),
    ])
}

/// Its body, under each media type that it takes.
pub fn body(operation: &Operation) -> Option<Value> {
    let mut content = Map::new();
    for source in [Source::Json, Source::Form, Source::Multipart, Source::Body] {
        let Some((mut schema, encoding)) =
            schema::of_part(operation, source).zip(operation.encoding(source))
        else {
            continue;
        };
        let mut members = Map::new();
        match &encoding {
            Encoding::Form(pairs) => {
                for (key, member) in schema["properties"].as_object().into_iter().flatten() {
                    let style = style(pairs, key, member);
                    members.extend((!style.is_empty()).then(|| (key.clone(), style.into())));
                }
            }
            Encoding::Multipart(_) if schema["type"] != "object" => {
                schema = json!({ "type": "object", UNKNOWN: ["its parts"] });
            }
            Encoding::Multipart(kinds) => {
                let json = kinds
                    .iter()
                    .filter(|(_, kind)| matches!(kind, PartKind::Json | PartKind::JsonItems));
                members.extend(
                    json.map(|(key, _)| {
                        (key.clone(), json!({ "contentType": "application/json" }))
                    }),
                );
            }
            _ => {}
        }
        let mut media = json!({ "schema": schema });
        if !members.is_empty() {
            media["encoding"] = members.into();
        }
        content.insert(encoding.media_type()?.into(), media);
    }
    (!content.is_empty()).then(|| json!({ "required": true, "content": content }))
}

/// The inputs that have no place in the document, since the scan cannot tell where they are sent.
pub fn unplaced(operation: &Operation) -> Vec<String> {
    let has_no_place = |source, wire: &[Step]| match source {
        Source::Unknown | Source::Argument | Source::Message => true,
        Source::Query | Source::Header | Source::Cookie | Source::Path => wire.is_empty(),
        _ => false,
    };
    let params = operation
        .roots()
        .filter(|param| has_no_place(param.source, &param.wire));
    let reasons = params.filter_map(|param| match (&param.kind, param.presence) {
        (ParamKind::Unresolved(why), _) => Some(format!("the input `{}`: {why}", param.name)),
        _ if param.source.usual_encoding().is_some() => None,
        (_, Presence::Required) => {
            Some(format!("where the required input `{}` is sent", param.name))
        }
        _ => Some(format!("where the input `{}` is sent", param.name)),
    });
    reasons.collect()
}
