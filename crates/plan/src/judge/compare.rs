//! Compares answers, leaving out what differs between any two of them.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use adversarial_exchange::{Exchange, Request, Response, as_text, holds_placeholder};

/// Members that describe a response, and not the object in it.
const PER_RESPONSE: [&str; 11] = [
    "requestid",
    "traceid",
    "correlationid",
    "timestamp",
    "now",
    "servertime",
    "generatedat",
    "took",
    "elapsed",
    "elapsedms",
    "durationms",
];

/// Members that any accepted write moves, even one that changes nothing.
const MARKS_OF_A_WRITE: [&str; 8] = [
    "updatedat",
    "updated",
    "modifiedat",
    "modified",
    "lastmodified",
    "version",
    "revision",
    "etag",
];

/// How answers are compared: which of their members count.
#[derive(Clone, Debug, Default)]
pub struct Comparison {
    volatile: BTreeSet<String>,
    ignores_marks: bool,
}

impl Comparison {
    /// One that leaves out these members, beside request ids and the like.
    pub fn new(volatile: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let volatile = volatile
            .into_iter()
            .map(|name| folded(name.as_ref()))
            .collect();
        Self {
            volatile,
            ignores_marks: false,
        }
    }

    /// One that also leaves out `updated_at`, `version` and the like.
    pub fn ignoring_marks(&self) -> Self {
        Self {
            ignores_marks: true,
            ..self.clone()
        }
    }

    /// The body, without what is left out, and with its lists sorted.
    fn content(&self, response: &Response) -> Value {
        let mut content = (response.body.json())
            .unwrap_or_else(|| String::from_utf8_lossy(&response.body.bytes).into());
        self.strip(&mut content, 0);
        content
    }

    fn strip(&self, value: &mut Value, depth: usize) {
        match value {
            Value::Object(members) => {
                members.retain(|name, _| {
                    let name = &*folded(name);
                    // Deep within, a `timestamp` belongs to an object.
                    !(depth <= 1 && PER_RESPONSE.contains(&name)
                        || self.ignores_marks && MARKS_OF_A_WRITE.contains(&name)
                        || self.volatile.contains(name))
                });
                for member in members.values_mut() {
                    self.strip(member, depth + 1);
                }
            }
            Value::Array(items) => {
                for item in &mut *items {
                    self.strip(item, depth + 2);
                }
                items.sort_by_cached_key(Value::to_string);
            }
            // A link that is signed anew every second leads to the same thing.
            Value::String(link) if link.starts_with("http") => {
                if let Some(query) = link.find('?').filter(|&at| holds_placeholder(&link[at..])) {
                    link.truncate(query);
                }
            }
            _ => {}
        }
    }

    /// How the second of two reads differs from the first, if it does.
    pub fn change(&self, before: &Response, after: &Response) -> Option<String> {
        if before.status != after.status {
            return Some(format!(
                "the status went from {} to {}",
                before.status, after.status
            ));
        }
        self.change_in_body(before, after)
    }

    /// The same, whatever their statuses.
    pub fn change_in_body(&self, before: &Response, after: &Response) -> Option<String> {
        difference("", &self.content(before), &self.content(after))
    }

    /// Whether two answers differ only where each repeats its own request. Refusals may also
    /// differ in what looks like an id or a time.
    pub fn look_alike(&self, one: &Exchange, other: &Exchange) -> bool {
        let (Some(first), Some(second)) = (&one.response, &other.response) else {
            return false;
        };
        let texts = [first, second].map(|response| self.content(response).to_string());
        let [these, those] = texts.each_ref().map(|text| Vec::from_iter(words(text)));
        let is_unique =
            |word: &str| word.len() >= 10 && word.contains(|c: char| c.is_ascii_digit());
        let agree = |(this, that): (&&str, &&str)| {
            this == that
                || was_sent(&one.request, this) && was_sent(&other.request, that)
                || !first.is_success() && is_unique(this) && is_unique(that)
        };
        first.status == second.status
            && these.len() == those.len()
            && these.iter().zip(&those).all(agree)
    }

    /// The names of the members in which two JSON answers differ.
    pub fn differing_members(&self, one: &Response, other: &Response) -> BTreeSet<String> {
        let [these, those] = [one, other].map(|response| {
            let mut leaves = BTreeSet::new();
            walk("", &self.content(response), &mut |path, value| {
                if !value.is_object() && !value.is_array() {
                    leaves.insert((path.to_owned(), value.to_string()));
                }
            });
            leaves
        });
        let paths = these.symmetric_difference(&those).map(|(path, _)| path);
        let names =
            paths.filter_map(|path| path.rsplit('/').find(|name| !matches!(*name, "*" | "")));
        names.map(str::to_owned).collect()
    }

    /// Every value of the member with this name, at any depth.
    pub fn values_of(&self, response: &Response, member: &str) -> Vec<Value> {
        let mut values = Vec::new();
        walk("", &self.content(response), &mut |path, value| {
            if path
                .rsplit('/')
                .next()
                .is_some_and(|name| folded(name) == folded(member))
            {
                values.push(value.clone());
            }
        });
        values.sort_by_cached_key(Value::to_string);
        values
    }

    /// By how much each list's length and each number's total moved between two reads.
    pub fn growth(&self, before: &Response, after: &Response) -> BTreeMap<String, f64> {
        let mut growth = BTreeMap::<_, f64>::new();
        for (response, sign) in [(before, -1.0), (after, 1.0)] {
            walk(
                "",
                &self.ignoring_marks().content(response),
                &mut |path, value| {
                    let is_id = ["/id", "_id", "Id"]
                        .iter()
                        .any(|ending| path.ends_with(ending));
                    let size = value
                        .as_array()
                        .map(|items| items.len() as f64)
                        .or(value.as_f64());
                    if let Some(size) = size.filter(|_| !is_id) {
                        *growth.entry(path.to_owned()).or_default() += sign * size;
                    }
                },
            );
        }
        growth.retain(|_, moved| moved.abs() > 1e-9);
        growth
    }

    /// A number or a list that moved several times as far in `many` as in `single`.
    pub fn multiplied(&self, single: [&Response; 2], many: [&Response; 2]) -> Option<String> {
        let moved = self.growth(many[0], many[1]);
        self.growth(single[0], single[1])
            .into_iter()
            .find_map(|(path, once)| {
                let times = moved.get(&path)? / once;
                let is_multiple =
                    (times - times.round()).abs() < 1e-6 && (1.5..=255.0).contains(&times);
                is_multiple.then(|| {
                    format!(
                        "{} moved by {}, and by {once} for one",
                        place(&path),
                        moved[&path]
                    )
                })
            })
    }
}

/// Whether an answer is the object with this id, or a list that holds it.
///
/// Ids within those objects do not count, since a small number may be the id of anything.
pub fn shows(response: &Response, kind: &str, id: &Value) -> bool {
    fn holds(value: &Value, is_it: &dyn Fn(&Value) -> bool, depth: usize) -> bool {
        match value {
            Value::Array(items) => items.iter().any(is_it),
            Value::Object(members) if depth < 3 => members
                .values()
                .any(|member| holds(member, is_it, depth + 1)),
            _ => false,
        }
    }
    let id = as_text(id);
    let Some(body) = response.body.json() else {
        return id.len() >= 8 && response.body.text().is_some_and(|body| body.contains(&*id));
    };
    let names = ["id", "uuid", "slug", &folded(&format!("{kind}id"))].map(str::to_owned);
    let is_it = |object: &Value| {
        let mut members = object.as_object().into_iter().flatten();
        // A long id cannot be that of anything else, whatever its member is called.
        members.any(|(name, value)| {
            (names.contains(&folded(name)) || id.len() >= 8) && as_text(value) == id
        })
    };
    let is_listed_bare = body
        .as_array()
        .is_some_and(|ids| ids.iter().any(|item| as_text(item) == id));
    is_listed_bare || is_it(&body) || holds(&body, &is_it, 0)
}

/// Whether the answer gives back only the start of the text or list that was sent as `member`.
pub fn is_cut_short(exchange: &Exchange, member: &str) -> bool {
    let shown = exchange
        .response
        .as_ref()
        .and_then(|response| response.body.json());
    let Some((sent, shown)) = exchange.request.body.json().zip(shown) else {
        return false;
    };
    match (&sent[member], &shown[member]) {
        (Value::String(sent), Value::String(shown)) => sent != shown && sent.starts_with(shown),
        (Value::Array(sent), Value::Array(shown)) => shown.len() < sent.len(),
        _ => false,
    }
}

/// A name without its case and its separators.
fn folded(name: &str) -> String {
    name.chars()
        .filter(char::is_ascii_alphanumeric)
        .map(|c| c.to_ascii_lowercase())
        .collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !c.is_alphanumeric() && !"-_.:".contains(c));
    words
        .map(|word| word.trim_matches(['.', ':']))
        .filter(|word| !word.is_empty())
}

fn was_sent(request: &Request, word: &str) -> bool {
    let mut sent = words(&request.url).chain(words(request.body.text().unwrap_or_default()));
    sent.any(|sent| sent == word)
}

/// Visits every value, with a path in which all the items of a list are `*`.
fn walk(path: &str, value: &Value, visit: &mut dyn FnMut(&str, &Value)) {
    visit(path, value);
    match value {
        Value::Object(members) => {
            for (name, member) in members {
                walk(&format!("{path}/{name}"), member, visit);
            }
        }
        Value::Array(items) => {
            for item in items {
                walk(&format!("{path}/*"), item, visit);
            }
        }
        _ => {}
    }
}

fn difference(path: &str, before: &Value, after: &Value) -> Option<String> {
    match (before, after) {
        _ if before == after => None,
        (Value::Object(old), Value::Object(new)) => old
            .keys()
            .chain(new.keys())
            .find_map(|name| difference(&format!("{path}/{name}"), &before[name], &after[name])),
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => old
            .iter()
            .zip(new)
            .find_map(|(old, new)| difference(&format!("{path}/*"), old, new)),
        (Value::Array(old), Value::Array(new)) => Some(format!(
            "{} went from {} to {} items",
            place(path),
            old.len(),
            new.len()
        )),
        _ => Some(format!(
            "{} went from {:.60} to {:.60}",
            place(path),
            before.to_string(),
            after.to_string()
        )),
    }
}

fn place(path: &str) -> String {
    if path.is_empty() {
        "the body".into()
    } else {
        format!("`{path}`")
    }
}
