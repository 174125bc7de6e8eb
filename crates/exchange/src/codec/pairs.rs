//! Between a nested value and a flat list of keys and values.

use serde_json::{Map, Value};

use super::{Pairs, Style, as_text};

/// A key with more steps than this is read as one name.
const DEEPEST_KEY: usize = 16;

/// The keys and values of an object. Null and empty lists have none.
pub fn flatten(value: &Value, how: &Pairs) -> Vec<(String, String)> {
    let mut pairs = Vec::new();
    for (name, member) in value.as_object().into_iter().flatten() {
        match (how.separators.get(name), member) {
            _ if how.json.contains(name) => pairs.push((name.clone(), member.to_string())),
            (Some(separator), Value::Array(items)) => {
                let items: Vec<_> = items.iter().map(as_text).collect();
                pairs.push((name.clone(), items.join(&separator.to_string())));
            }
            _ => add(name, member, how.style, &mut pairs),
        }
    }
    pairs
}

pub fn add(key: &str, value: &Value, style: Style, pairs: &mut Vec<(String, String)>) {
    match value {
        Value::Null => {}
        Value::Object(members) => {
            for (name, member) in members {
                let key = match style {
                    Style::Dots => format!("{key}.{name}"),
                    _ => format!("{key}[{name}]"),
                };
                add(&key, member, style, pairs);
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                if style == Style::Brackets || item.is_object() || item.is_array() {
                    add(&format!("{key}[{index}]"), item, style, pairs);
                } else {
                    add(key, item, style, pairs);
                }
            }
        }
        scalar => pairs.push((key.to_owned(), as_text(scalar).into_owned())),
    }
}

/// The object that these pairs spell. A key that is repeated gets a list.
pub fn gather<K: AsRef<str>>(pairs: impl Iterator<Item = (K, Value)>, how: &Pairs) -> Value {
    let mut root = Map::new();
    for (key, value) in pairs {
        let key = key.as_ref();
        let value = match (how.separators.get(key), value) {
            (_, Value::String(text)) if how.json.contains(key) => {
                serde_json::from_str(&text).unwrap_or(text.into())
            }
            (Some(_), Value::String(text)) if text.is_empty() => Value::Array(Vec::new()),
            (Some(separator), Value::String(text)) => text.split(*separator).collect(),
            (_, value) => value,
        };
        insert(&mut root, &steps(key, how.style), value);
    }
    for member in root.values_mut() {
        number_items(member);
    }
    root.into()
}

fn steps(key: &str, style: Style) -> Vec<&str> {
    let marks: &[char] = match style {
        Style::Repeated => &[],
        Style::Brackets => &['[', ']'],
        Style::Dots => &['[', ']', '.'],
    };
    let steps: Vec<_> = key.split(marks).filter(|step| !step.is_empty()).collect();
    if (1..=DEEPEST_KEY).contains(&steps.len()) {
        steps
    } else {
        vec![key]
    }
}

fn insert(members: &mut Map<String, Value>, steps: &[&str], value: Value) {
    let [name, deeper @ ..] = steps else { return };
    let slot = members.entry(*name).or_insert(Value::Null);
    if !deeper.is_empty() && slot.is_null() {
        *slot = Map::new().into();
    }
    match slot {
        Value::Object(inner) if !deeper.is_empty() => insert(inner, deeper, value),
        Value::Null => *slot = value,
        Value::Array(values) => values.push(value),
        first => *first = vec![first.take(), value].into(),
    }
}

/// An object whose keys count from 0 is a list.
fn number_items(value: &mut Value) {
    let Value::Object(members) = value else {
        return;
    };
    for member in members.values_mut() {
        number_items(member);
    }
    let keys = (0..members.len()).map(|index| index.to_string());
    if !members.is_empty() && keys.clone().all(|key| members.contains_key(&key)) {
        *value = keys.map(|key| members[&key].take()).collect();
    }
}
