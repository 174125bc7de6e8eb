//! From a tree of params to JSON Schema.

use std::collections::BTreeMap;

use adversarial_core::input::sample;
use adversarial_core::operation::{
    Collection, IdForm, Number, Numeric, Operation, Param, ParamKind, Presence, Source, Spelling,
    Step, TextFormat, TimeForm,
};
use adversarial_exchange::is_file_name_key;
use serde_json::{Map, Value, json};

use super::UNKNOWN;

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
        let selector = tag.as_ref().map_or(json!({}), |(key, name)| {
            json!({ "type": "object", "properties": { &**key: { "const": name } }, "required": [key] })
        });
        both(selector, of_members(operation, members))
    });
    both(both(object, whole), any_of(choices.collect()))
}

fn any_of(mut choices: Vec<Value>) -> Value {
    match choices.len() {
        0 => json!({}),
        1 => choices.remove(0),
        _ => json!({ "anyOf": choices }),
    }
}

/// What satisfies two schemas, as one where they do not contradict each other.
fn both(mut first: Value, second: Value) -> Value {
    let Value::Object(second) = second else {
        return first;
    };
    let mut clashing = Map::new();
    for (key, value) in second {
        match (&mut first[&key], value) {
            (own @ Value::Null, value) => *own = value,
            (Value::Object(own), Value::Object(more)) if key == "properties" => own.extend(more),
            (Value::Array(own), Value::Array(more)) if key == "required" || key == "allOf" => {
                let more = Vec::from_iter(more.into_iter().filter(|item| !own.contains(item)));
                own.extend(more);
            }
            (own, value) if *own != value => _ = clashing.insert(key, value),
            _ => {}
        }
    }
    match clashing.is_empty() {
        true => first,
        false => both(first, json!({ "allOf": [clashing] })),
    }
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

fn without(mut schema: Value, key: &str) -> Value {
    schema.as_object_mut().map(|schema| schema.remove(key));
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
            any_of(named.into_iter().chain(with_data).collect())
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

fn number(numeric: Numeric) -> Value {
    match numeric {
        Numeric::Integer {
            signed: true,
            bits: 32,
        } => {
            json!({ "type": "integer", "format": "int32", "minimum": i32::MIN, "maximum": i32::MAX })
        }
        Numeric::Integer {
            signed: true,
            bits: 64..,
        } => json!({ "type": "integer", "format": "int64" }),
        Numeric::Integer { bits: 64.., .. } => {
            json!({ "type": "integer", "format": "uint64", "minimum": 0 })
        }
        Numeric::Integer { signed, bits } => {
            let least = if signed { -(1_i64 << (bits - 1)) } else { 0 };
            json!({ "type": "integer", "minimum": least, "maximum": least + (1 << bits) - 1 })
        }
        Numeric::Float | Numeric::Decimal => json!({ "type": "number" }),
    }
}

/// JSON Schema has JavaScript's patterns, which lack some of the regex crate's syntax.
fn patterns(param: &Param) -> Value {
    let schemas = param.reading.patterns.iter().map(|pattern| {
        let is_portable = !["(?", "[[:", "\\A", "\\z", "\\p", "\\P", "&&"]
            .iter()
            .any(|own| pattern.replace("(?:", "").contains(own));
        match is_portable {
            true => json!({ "pattern": pattern }),
            false => json!({ "description": format!("Must match `{pattern}`.") }),
        }
    });
    schemas.fold(json!({}), both)
}

fn add_bounds(schema: &mut Value, param: &Param) {
    let is_of_content = matches!(
        param.reading.spelling,
        Spelling::Quoted | Spelling::Base64 | Spelling::Hex
    );
    let keys = match schema.get("type").and_then(Value::as_str) {
        Some("integer" | "number") => ["minimum", "maximum"],
        Some("string") if !is_of_content => ["minLength", "maxLength"],
        Some("array") => ["minItems", "maxItems"],
        Some("object") => ["minProperties", "maxProperties"],
        _ => return,
    };
    let is_length = keys[0] != "minimum";
    for (bound, key, open_key) in [
        (&param.min, keys[0], "exclusiveMinimum"),
        (&param.max, keys[1], "exclusiveMaximum"),
    ] {
        // A value past a bound that clamps is taken.
        let Some(bound) = bound
            .as_ref()
            .map(|fact| fact.value)
            .filter(|bound| !bound.clamps)
        else {
            continue;
        };
        schema[if bound.exclusive && !is_length {
            open_key
        } else {
            key
        }] = match bound.value {
            _ if is_length => (bound.value.as_f64() as u64).into(),
            Number::Integer(value) => {
                serde_json::Number::from_i128(value).map_or((value as f64).into(), Value::from)
            }
            Number::Float(value) => value.into(),
        };
    }
}
