//! Takes the id of an object out of an exchange.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::format::IdPlace;
use crate::judge::{Reply, content};
use crate::values::last_segment;

/// A request that was answered, before any redaction.
#[derive(Clone)]
pub struct Answered {
    /// One for each copy.
    pub replies: Vec<Reply>,
    /// The plain values that were sent, by param.
    pub values: BTreeMap<String, Value>,
    /// The params among them that name the caller's own objects.
    pub ids: BTreeSet<String>,
}

impl Answered {
    /// The reply to the first copy.
    pub fn reply(&self) -> &Reply {
        &self.replies[0]
    }

    /// The id in this place. A `*` in the pointer is the item that holds one of the `marks`.
    pub fn id(&self, place: IdPlace, pointer: &str, marks: &[&str]) -> Option<Value> {
        let in_body = || {
            let body = content(self.reply());
            let found = match pointer.split_once("/*") {
                Some((list, rest)) => {
                    let mut items = body.pointer(list)?.as_array()?.iter();
                    items.rfind(|item| holds_any(item, marks))?.pointer(rest)
                }
                None => body.pointer(pointer),
            };
            found.filter(|id| !id.is_null()).cloned()
        };
        match place {
            IdPlace::Body => in_body(),
            IdPlace::Link => last_segment(in_body()?.as_str()?),
            IdPlace::Location => last_segment(self.reply().headers.get("location")?),
            IdPlace::Sent => self.values.get(pointer).cloned(),
        }
    }

    /// The texts that were sent, by which a read's items can be told to come from this request.
    pub fn marks(&self) -> Vec<&str> {
        const SHORTEST: usize = 5;
        let own = self
            .values
            .iter()
            .filter(|(param, _)| !self.ids.contains(*param));
        let texts = own.filter_map(|(_, value)| value.as_str());
        texts.filter(|text| text.len() >= SHORTEST).collect()
    }
}

/// Whether one of these texts is a string within the value.
pub fn holds_any(value: &Value, marks: &[&str]) -> bool {
    match value {
        Value::String(text) => marks.iter().any(|mark| mark.eq_ignore_ascii_case(text)),
        Value::Array(items) => items.iter().any(|item| holds_any(item, marks)),
        Value::Object(members) => members.values().any(|member| holds_any(member, marks)),
        _ => false,
    }
}
