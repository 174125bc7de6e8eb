//! Between JSON values and the parts of a request that carry them, both ways.

mod multipart;
mod pairs;
mod read;
#[cfg(test)]
mod tests;
mod write;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::multipart::{PartKind, file_name_key, is_file_name_key};
pub use self::read::{decode, decode_path};
pub use self::write::{Unencodable, encode, escape};

/// A part of a request, and how its value is written there.
///
/// A value that stands for bytes is a string, or a list of numbers where it is not UTF-8.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Encoding {
    /// The route's placeholders: an object by name, or a list by position.
    Path,
    /// The query string.
    Query(Pairs),
    /// A header for each member. Text that is not ASCII goes as UTF-8.
    Headers,
    /// A cookie for each member.
    Cookies,
    /// A URL-encoded body.
    Form(Pairs),
    /// A multipart body. A member that is not listed is a [`PartKind::Text`].
    Multipart(BTreeMap<String, PartKind>),
    /// JSON, under this media type.
    Json(String),
    /// Text, under this media type.
    Text(String),
    /// Bytes, under this media type.
    Bytes(String),
    /// A body of this media type, which is neither written nor read here: XML, say.
    Other(String),
}

impl Encoding {
    /// `application/json`
    pub fn json() -> Self {
        Self::Json("application/json".into())
    }

    /// `text/plain`
    pub fn text() -> Self {
        Self::Text("text/plain".into())
    }

    /// `application/octet-stream`
    pub fn bytes() -> Self {
        Self::Bytes("application/octet-stream".into())
    }

    /// The media type without parameters, if the part is the body.
    pub fn media_type(&self) -> Option<&str> {
        match self {
            Self::Path | Self::Query(_) | Self::Headers | Self::Cookies => None,
            Self::Form(_) => Some("application/x-www-form-urlencoded"),
            Self::Multipart(_) => Some("multipart/form-data"),
            Self::Json(name) | Self::Text(name) | Self::Bytes(name) | Self::Other(name) => {
                Some(name)
            }
        }
    }
}

/// How a query or a form writes what is no single value.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Pairs {
    /// That of its parser.
    pub style: Style,
    /// The keys whose list is one value, and what stands between the items: `ids=1,2`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub separators: BTreeMap<String, char>,
    /// The keys whose value is written as JSON.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub json: BTreeSet<String>,
}

impl From<Style> for Pairs {
    fn from(style: Style) -> Self {
        Self {
            style,
            ..Self::default()
        }
    }
}

/// How a parser of keys and values spells lists and nesting.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Style {
    /// `tags=a&tags=b`, as serde_html_form reads it. Nesting is written as for [`Self::Brackets`].
    #[default]
    Repeated,
    /// `tags[0]=a&address[zip]=1`, as serde_qs reads it.
    Brackets,
    /// `tags=a&tags=b&address.zip=1&lines[0].qty=2`, as Rocket reads it.
    Dots,
}

/// A value as it stands in a URL, a form or a header, before any escaping.
pub fn as_text(value: &Value) -> Cow<'_, str> {
    match value {
        Value::String(text) => text.into(),
        other => other.to_string().into(),
    }
}

fn as_bytes(value: &Value) -> Cow<'_, [u8]> {
    let listed = value.as_array().and_then(|items| {
        let bytes = items.iter().map(|item| u8::try_from(item.as_u64()?).ok());
        bytes.collect::<Option<Vec<u8>>>()
    });
    match (listed, value) {
        (Some(bytes), _) => bytes.into(),
        (None, Value::String(text)) => text.as_bytes().into(),
        (None, other) => other.to_string().into_bytes().into(),
    }
}

fn from_bytes(bytes: &[u8]) -> Value {
    str::from_utf8(bytes).map_or_else(|_| bytes.into(), Value::from)
}
