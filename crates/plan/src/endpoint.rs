//! How a plan writes down requests: each operation's valid one, and the terms that alter it.
//!
//! Every value is held as text, since canonical JSON would round a 64-bit number.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Method;
use adversarial_exchange::is_secret_name;
use adversarial_model::operation::{Encoding, Source, Step as Way};

/// The valid request of an operation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Endpoint {
    /// The operation's full path.
    pub path: String,
    /// The method.
    pub method: Method,
    /// The URL's path, with `{name}` placeholders.
    pub route: String,
    /// The outermost params.
    pub fields: Vec<Field>,
    /// How its parts are written, where that is not their usual way.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub encodings: BTreeMap<Source, Encoding>,
}

impl Endpoint {
    /// Every field, each before those within it.
    pub fn all_fields(&self) -> impl Iterator<Item = &Field> {
        self.fields.iter().flat_map(Field::with_inner)
    }

    /// The field of the param with this name.
    pub fn field(&self, param: &str) -> Option<&Field> {
        self.lineage(param).first().copied()
    }

    /// The field of the param with this name, and then those that it lies within.
    pub fn lineage(&self, param: &str) -> Vec<&Field> {
        fn among<'a>(fields: &'a [Field], param: &str) -> Option<Vec<&'a Field>> {
            fields
                .iter()
                .filter(|field| param.starts_with(&field.param))
                .find_map(|field| {
                    let is_it = field.param == param;
                    let mut lineage = if is_it {
                        Vec::new()
                    } else {
                        among(&field.fields, param)?
                    };
                    lineage.push(field);
                    Some(lineage)
                })
        }
        among(&self.fields, param).unwrap_or_default()
    }

    /// The fields of the route that name objects, from left to right.
    pub fn path_objects(&self) -> impl DoubleEndedIterator<Item = &Field> {
        self.fields
            .iter()
            .filter(|field| field.source == Source::Path && field.kind().is_some())
    }
}

/// A param, as a request carries it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Field {
    /// Its name in case ids.
    pub param: String,
    /// The part of the request that it is in.
    pub source: Source,
    /// The way to it from its parent, or from an item of its parent.
    pub way: Vec<Way>,
    /// Whether the valid request holds it.
    pub required: bool,
    /// Its value in the valid request, unless the fixture gives one.
    pub valid: Valid,
    /// The param whose value it repeats, unless a step sets it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub same_as: Option<String>,
    /// The fields within it, or within each of its items.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<Field>,
}

impl Field {
    /// It, and every field within it.
    pub fn with_inner(&self) -> impl Iterator<Item = &Self> {
        let (mut first, mut waiting) = (Some(self), Vec::new());
        std::iter::from_fn(move || {
            let field = first.take().or_else(|| waiting.pop())?;
            waiting.extend(field.fields.iter().rev());
            Some(field)
        })
    }

    /// Whether it, or a field within it, names an object.
    pub fn holds_objects(&self) -> bool {
        self.with_inner().any(|field| field.kind().is_some())
    }

    /// Whether the body carries it.
    pub fn is_in_body(&self) -> bool {
        matches!(
            self.source,
            Source::Json | Source::Form | Source::Multipart | Source::Body
        )
    }

    /// Whether it is a value in the body that needs no object, and that a read may show.
    pub fn is_plain_content(&self) -> bool {
        self.is_in_body() && !self.holds_objects() && !is_secret_name(&self.param)
    }

    /// The kind of object that it names, if it names one.
    pub fn kind(&self) -> Option<&str> {
        self.object().map(|(kind, _)| kind)
    }

    /// The kind of object that it names, and which one.
    pub fn object(&self) -> Option<(&str, &Pick)> {
        match &self.valid {
            Valid::Object { kind, pick } => Some((kind, pick)),
            _ => None,
        }
    }
}

/// A valid value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Valid {
    /// This text. Where several are needed, its last `1` counts up.
    Text(String),
    /// The first of these JSON values. Where several are needed, the next ones.
    OneOf(Vec<String>),
    /// The id of one of the caller's objects.
    Object {
        /// What the fixture calls such objects.
        kind: String,
        /// Which of them.
        pick: Pick,
    },
    /// This many items.
    List(usize),
    /// This many items, under keys.
    Map(usize),
    /// Its required fields.
    Struct,
}

/// Which of an actor's objects of one kind.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Pick {
    /// By position, from 0.
    Nth(usize),
    /// The first in one of these states, or else the first with no state given.
    InState(Vec<String>),
    /// The first in any other state.
    NotInState(Vec<String>),
}

/// What a step sends for a param, in place of the valid request's value.
///
/// Within a list it applies to the last item, which a check of only the first would miss.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Term {
    /// Nothing.
    Absent,
    /// The valid value, though the param is optional.
    Valid,
    /// Another valid value.
    Other,
    /// This JSON value.
    Json(String),
    /// A long text.
    Padded {
        /// How it starts.
        before: String,
        /// What follows many times.
        fill: char,
        /// How many.
        times: usize,
        /// How it ends.
        after: String,
    },
    /// These bytes.
    Bytes(Vec<u8>),
    /// A collection of valid items.
    Items {
        /// How many there are.
        count: usize,
        /// After how many they repeat.
        distinct: usize,
    },
    /// The id of this actor's object.
    Object {
        /// Whose it is.
        owner: String,
        /// Which of theirs.
        pick: Pick,
    },
    /// The `id` in the answer to this step.
    Created(String),
}

impl Term {
    /// A text with the long run of one character in its middle counted, if it has such a run.
    pub(super) fn padded(text: &str) -> Option<Self> {
        const SHORTEST_RUN: usize = 32;
        let (start, end) = text.split_at(text.floor_char_boundary(text.len() / 2));
        let fill = end.chars().next()?;
        let before = trim_run(start, fill, |text, block| text.strip_suffix(block));
        let after = trim_run(end, fill, |text, block| text.strip_prefix(block));
        let times = (text.len() - before.len() - after.len()) / fill.len_utf8();
        (times >= SHORTEST_RUN).then(|| Self::Padded {
            before: before.into(),
            fill,
            times,
            after: after.into(),
        })
    }
}

/// In blocks first: a megabyte is slow to walk by characters in a debug build.
fn trim_run<'a>(
    mut text: &'a str,
    fill: char,
    strip: impl Fn(&'a str, &str) -> Option<&'a str>,
) -> &'a str {
    for length in [4096, 64, 1] {
        let block = fill.to_string().repeat(length);
        while let Some(rest) = strip(text, &block) {
            text = rest;
        }
    }
    text
}
