//! From a tree of params to JSON Schema.

use std::collections::BTreeMap;
use std::sync::Arc;

use adversarial_core::input::sample;
use adversarial_core::operation::{
    Collection, IdForm, Numeric, Operation, Param, ParamKind, Presence, Source, Spelling, Step,
    TextFormat, TimeForm,
};
use adversarial_exchange::is_file_name_key;
use serde_json::{Value, json};

use super::UNKNOWN;
use super::keywords::{add_bounds, any_of, both, number, patterns, without};

/// A param, and the way to it from the value being described.
type Member<'a> = (&'a Param, &'a [Step]);

/// The schema of a whole part of the request, if the operation reads that part.
pub fn of_part(operation: &Operation, source: Source) -> Option<Value> {
    let roots = operation.roots().filter(|param| param.source == source);
    let members = Vec::from_iter(roots.map(|param| (param, &param.wire[..])));
    (!members.is_empty()).then(|| of_members(operation, &members))
}

/// The schema of a value that holds these params.
fn of_members(operation: &Operation, members: &[Member]) -> Value {
    let mut whole = json!({});
    let mut fields = BTreeMap::<&str, Vec<Member>>::new();
    let mut positions = BTreeMap::<usize, Vec<Member>>::new();
    let mut variants = BTreeMap::<_, Vec<Member>>::new();
    for &(param, way) in members {
        let group = match way.first() {
            Some(Step::Field(name)) if is_file_name_key(name) => continue,
            Some(Step::Field(name)) => fields.entry(name).or_default(),
            Some(Step::Position(index)) => positions.entry(*index).or_default(),
            Some(Step::Variant { index, tag }) => variants.entry((index, tag)).or_default(),
            Some(Step::Item) | None => {
                whole = both(whole, of(operation, param));
                continue;
            }
        };
        group.push((param, &way[1..]));
    }
    let mut object = json!({});
    let mut required = Vec::new();
    for (name, members) in &fields {
        object["type"] = "object".into();
        object["properties"][name] = of_members(operation, members);
        let is_needed = |(param, way): &Member| {
            param.presence == Presence::Required
                || way.iter().any(|step| matches!(step, Step::Field(_)))
        };
        required.extend(members.iter().any(is_needed).then_some(*name));
    }
    if !required.is_empty() {
        object["required"] = required.into();
    }
    if !positions.is_empty() {
        let items = Vec::from_iter(
            positions
                .values()
                .map(|members| of_members(operation, members)),
        );
        object = json!({ "type": "array", "minItems": items.len(), "maxItems": items.len(), "prefixItems": items });
    }
    let choices = variants.iter().map(|((_, tag), members)| {
        let selector = tag.as_ref().map_or(json!({}), tagged);
        both(selector, of_members(operation, members))
    });
    both(both(object, whole), any_of(choices.collect()))
}

fn tagged((key, name): &(Arc<str>, Arc<str>)) -> Value {
    json!({ "type": "object", "properties": { &**key: { "const": name } }, "required": [key] })
}

/// The schema of one param.
pub fn of(operation: &Operation, param: &Param) -> Value {
    let mut schema = both(of_kind(operation, param), patterns(param));
    add_bounds(&mut schema, param);
    if param.presence == Presence::Optional && param.source == Source::Json {
        schema = match schema["type"].as_str() {
            _ if schema.get("enum").is_some() || schema.get("anyOf").is_some() => {
                json!({ "anyOf": [schema, { "type": "null" }] })
            }
            Some(own) => both(
                json!({ "type": [own, "null"] }),
                without(schema.clone(), "type"),
            ),
            None => schema,
        };
    }
    let mut unknown = Vec::from_iter(
        param
            .reading
            .doubts
            .iter()
            .filter_map(|doubt| doubt.reason.clone()),
    );
    if let ParamKind::Unresolved(why) = &param.kind {
        unknown.push(why.to_string().into());
    }
    unknown.dedup();
    if !unknown.is_empty() {
        schema[UNKNOWN] = json!(unknown);
    }
    if let Some(twin) = operation.twin(param).and_then(Param::wire_name) {
        schema["description"] = format!("Must equal `{twin}`.").into();
    }
    schema
}

fn of_kind(operation: &Operation, param: &Param) -> Value {
    let within = |skipped: usize| {
        let children = operation.children(param);
        let members = children.map(|child| {
            (
                child,
                child
                    .wire
                    .get(param.wire.len() + skipped..)
                    .unwrap_or_default(),
            )
        });
        of_members(operation, &Vec::from_iter(members))
    };
    let text = |format: &str| json!({ "type": "string", "format": format });
    let spelling = param.reading.spelling;
    match &param.kind {
        ParamKind::Number(_) if spelling == Spelling::Quoted && param.source == Source::Json => {
            json!({ "type": "string", "pattern": "^-?[0-9]+(\\.[0-9]+)?$" })
        }
        ParamKind::Boolean if spelling == Spelling::Quoted => {
            json!({ "type": "string", "enum": ["true", "false"] })
        }
        ParamKind::Boolean => json!({ "type": "boolean" }),
        ParamKind::Number(numeric) => number(*numeric),
        ParamKind::Identifier(form) => match form.value {
            IdForm::Uuid => text("uuid"),
            IdForm::Number(numeric) if spelling == Spelling::Usual => number(numeric),
            IdForm::Opaque if param.source == Source::Json => {
                json!({ UNKNOWN: ["the form of this id"] })
            }
            _ => json!({ "type": "string" }),
        },
        ParamKind::String(Some(TextFormat::Email)) => text("email"),
        ParamKind::String(Some(TextFormat::Ip)) => text("ipv4"),
        ParamKind::String(Some(TextFormat::Secret)) => text("password"),
        ParamKind::String(Some(TextFormat::Char)) => {
            json!({ "type": "string", "minLength": 1, "maxLength": 1 })
        }
        ParamKind::String(_) => json!({ "type": "string" }),
        ParamKind::Url => text("uri"),
        ParamKind::Time(TimeForm::Instant) if spelling == Spelling::Usual => text("date-time"),
        ParamKind::Time(TimeForm::Date)
            if matches!(spelling, Spelling::Usual | Spelling::Spaced) =>
        {
            text("date")
        }
        ParamKind::Time(_) => like(sample(operation, param).unwrap_or_default()),
        ParamKind::Bytes => match spelling {
            Spelling::Base64 => {
                json!({ "type": "string", "format": "byte", "contentEncoding": "base64" })
            }
            Spelling::Hex => json!({ "type": "string", "pattern": "^([0-9a-fA-F]{2})*$" }),
            _ if param.source == Source::Json => {
                json!({ "type": "array", "items": number(Numeric::Integer { signed: false, bits: 8 }) })
            }
            _ => text("binary"),
        },
        ParamKind::Collection(Collection::Map) => {
            json!({ "type": "object", "additionalProperties": within(1) })
        }
        ParamKind::Collection(Collection::Array(length)) => {
            json!({ "type": "array", "items": within(1), "minItems": length, "maxItems": length })
        }
        ParamKind::Collection(_) => json!({ "type": "array", "items": within(1) }),
        ParamKind::Enum { units } if spelling == Spelling::Numbered => {
            let numbers = units.iter().filter_map(|unit| unit.parse::<Value>().ok());
            json!({ "type": "integer", "enum": Vec::from_iter(numbers) })
        }
        ParamKind::Enum { units } => {
            let named = (!units.is_empty()).then(|| json!({ "type": "string", "enum": units }));
            let with_data = (!param.node.children.is_empty()).then(|| within(0));
            let bare = param.reading.bare_tags.iter().map(tagged);
            any_of(named.into_iter().chain(with_data).chain(bare).collect())
        }
        ParamKind::Object if param.node.children.is_empty() => json!({ "type": "object" }),
        ParamKind::Object => within(0),
        ParamKind::Any | ParamKind::Unresolved(_) => json!({}),
    }
}

/// For a form that JSON Schema has no name for.
fn like(example: Value) -> Value {
    let own = match example {
        Value::Number(_) => "integer",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
        _ => "string",
    };
    json!({ "type": own, "examples": [example] })
}
