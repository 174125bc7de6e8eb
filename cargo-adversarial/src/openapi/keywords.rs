//! Pieces of JSON Schema, and ways to join them.

use adversarial_core::operation::{Number, Numeric, Param, Spelling};
use serde_json::{Map, Value, json};

pub fn any_of(mut choices: Vec<Value>) -> Value {
    match choices.len() {
        0 => json!({}),
        1 => choices.remove(0),
        _ => json!({ "anyOf": choices }),
    }
}

/// What satisfies two schemas, as one where they do not contradict each other.
pub fn both(mut first: Value, second: Value) -> Value {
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

pub fn without(mut schema: Value, key: &str) -> Value {
    schema.as_object_mut().map(|schema| schema.remove(key));
    schema
}

pub fn number(numeric: Numeric) -> Value {
    match numeric {
        Numeric::Integer {
            signed: true,
            bits: 128,
        } => json!({ "type": "integer" }),
        Numeric::Integer { bits: 128, .. } => json!({ "type": "integer", "minimum": 0 }),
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
pub fn patterns(param: &Param) -> Value {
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

pub fn add_bounds(schema: &mut Value, param: &Param) {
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
