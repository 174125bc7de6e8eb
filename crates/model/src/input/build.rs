//! From an input to the value that is sent.

use std::borrow::Cow;

use serde::de::{DeserializeOwned, IntoDeserializer};
use serde_json::{Value, json};

use super::measure::{counts_bytes, nearest_allowed};
use super::sample::{BUDGET, Sampler, Unbuilt, bytes_as_text, length, number, spelled};
use super::text::{TextForm, obeying_patterns};
use super::time::Moment;
use super::{Input, numeric};
use crate::operation::{
    Collection, IdForm, Number, Operation, Param, ParamKind, Source, Spelling, TextFormat,
};

/// A value that is ready to send.
#[derive(Clone, Debug, PartialEq)]
pub enum Concrete {
    /// Nothing is sent for the param.
    Absent,
    /// Anything that JSON can hold.
    Json(Value),
    /// NaN, which JSON cannot.
    NotANumber,
    /// A raw body or a file.
    Bytes(Vec<u8>),
}

impl Concrete {
    /// The value as a type of the caller's. One that is absent reads as `None`.
    pub fn deserialize<T: DeserializeOwned>(&self) -> Result<T, serde_json::Error> {
        match self {
            Self::Absent => T::deserialize(Value::Null),
            Self::Json(value) => T::deserialize(value),
            Self::NotANumber => T::deserialize(f64::NAN.into_deserializer()),
            Self::Bytes(bytes) => T::deserialize(Vec::into_deserializer(bytes.clone())),
        }
    }

    /// The value as a member of a JSON body, where it can be one.
    pub fn to_json(&self) -> Option<Value> {
        match self {
            Self::Absent | Self::NotANumber => None,
            Self::Json(value) => Some(value.clone()),
            Self::Bytes(bytes) => Some(bytes.as_slice().into()),
        }
    }

    /// The value as it stands in a path, a query, a form or a header, before any escaping.
    pub fn to_text(&self) -> Option<Cow<'_, str>> {
        match self {
            Self::Absent | Self::Json(Value::Null) => None,
            Self::Json(Value::String(text)) => Some(text.into()),
            Self::Json(value) => Some(value.to_string().into()),
            Self::NotANumber => Some("NaN".into()),
            Self::Bytes(bytes) => Some(String::from_utf8_lossy(bytes)),
        }
    }
}

impl Input {
    /// The value of `param`, which is one of the params of `operation`.
    ///
    /// For `ids[]` it is one item, and for `address.zip` that field alone.
    pub fn build(&self, operation: &Operation, param: &Param) -> Result<Concrete, Unbuilt> {
        Ok(match self.build_as_usual(operation, param)? {
            Concrete::Json(value) => Concrete::Json(spelled(param, value)),
            Concrete::Bytes(bytes) => match bytes_as_text(param, &bytes) {
                Some(text) => Concrete::Json(text.into()),
                None => Concrete::Bytes(bytes),
            },
            other => other,
        })
    }

    /// The body of [`Input::WrongShape`]. serde reads a struct from a list of its fields.
    pub fn wrong_shape(operation: &Operation) -> Value {
        let fields = operation
            .roots()
            .filter(|param| param.source == Source::Json);
        fields.map(|_| Value::Null).collect()
    }

    fn build_as_usual(&self, operation: &Operation, param: &Param) -> Result<Concrete, Unbuilt> {
        if let Some(measure) = self.measure(param) {
            return of_size(operation, param, measure);
        }
        Ok(match self {
            Self::Absent => Concrete::Absent,
            Self::NonFinite => Concrete::NotANumber,
            // The signature of a PNG file, and half the header of its first chunk.
            Self::Truncated => Concrete::Bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIH".to_vec()),
            Self::Unicode => Concrete::Json(multi_byte_text(param)?.into()),
            Self::Duplicates => {
                let count = match param.kind {
                    ParamKind::Collection(Collection::Array(count)) => count,
                    _ => length(nearest_allowed(param, 2)).max(2),
                };
                let ordinals = std::iter::once(0).chain(0..count.saturating_sub(1));
                Concrete::Json(Sampler::new(operation).items(param, ordinals)?)
            }
            _ => Concrete::Json(self.constant(param).ok_or(Unbuilt::Situational)?),
        })
    }

    /// The value of an input that is short enough to print whole.
    pub(super) fn constant(&self, param: &Param) -> Option<Value> {
        Some(match self {
            Self::WrongType => json!("ten"),
            Self::Blank => json!("   "),
            Self::Nul if param.kind == ParamKind::String(Some(TextFormat::Email)) => {
                json!("a\0b@example.invalid")
            }
            Self::Nul => json!("a\0b"),
            Self::NonAscii => json!("caf\u{e9}"),
            Self::Injection => json!("'\"><b>{{7*7}}%_\\;--"),
            Self::Traversal => json!("../../outside"),
            Self::True => json!(true),
            Self::False => json!(false),
            Self::UnknownVariant
                if param.source == Source::Message
                    || param.reading.spelling == Spelling::Numbered =>
            {
                json!(9999)
            }
            Self::UnknownVariant => json!("no_such_variant"),
            Self::Null => Value::Null,
            Self::Malformed => json!("not valid!"),
            Self::Nonexistent => unused_id(param)?,
            Self::UrlScheme => json!("javascript:alert(1)"),
            // The discard port, so that a service which does fetch it reaches nothing.
            Self::InternalUrl => json!("http://127.0.0.1:9/"),
            Self::NonUtc => time(Moment::NON_UTC, param)?,
            Self::Extreme => time(Moment::EXTREME, param)?,
            Self::Literal(text) => literal(text, param),
            _ => return None,
        })
    }
}

fn time(moment: Moment, param: &Param) -> Option<Value> {
    match param.kind {
        ParamKind::Time(form) => Some(moment.written(form, param.reading.spelling)),
        _ => None,
    }
}

fn of_size(operation: &Operation, param: &Param, measure: Number) -> Result<Concrete, Unbuilt> {
    if numeric(param).is_some() {
        return Ok(Concrete::Json(number(measure)));
    }
    let length = within_budget(length(measure))?;
    Ok(match param.kind {
        ParamKind::Collection(_) => {
            Concrete::Json(Sampler::new(operation).items(param, 0..length)?)
        }
        ParamKind::Bytes => Concrete::Bytes(vec![b'a'; length]),
        _ => {
            let usual = match TextForm::of(param) {
                TextForm::Plain | TextForm::Id => "a".repeat(length),
                form => form.resized(&form.sample(0), length),
            };
            Concrete::Json(obeying_patterns(param, usual, 0, |other| other == length).into())
        }
    })
}

fn within_budget(bytes: usize) -> Result<usize, Unbuilt> {
    if bytes <= BUDGET {
        Ok(bytes)
    } else {
        Err(Unbuilt::TooLarge)
    }
}

/// Characters of two, three and four bytes, and one that combines.
pub(super) const MULTI_BYTE: &str = "é語🦀e\u{301}";

/// Text in which the byte at the limit, if there is one, falls inside a character.
fn multi_byte_text(param: &Param) -> Result<String, Unbuilt> {
    let Some(max) = Input::AtMax
        .measure(param)
        .map(length)
        .filter(|&max| max > 0)
    else {
        let missing = length(nearest_allowed(param, 0)).saturating_sub(MULTI_BYTE.chars().count());
        return Ok(MULTI_BYTE.to_owned() + &"a".repeat(within_budget(missing)?));
    };
    within_budget(max.saturating_mul(3))?;
    Ok(match max % 3 {
        _ if counts_bytes(param) => "a".repeat(max - 1) + "é",
        0 => "é".to_owned() + &"語".repeat(max - 1),
        _ => "語".repeat(max),
    })
}

fn unused_id(param: &Param) -> Option<Value> {
    const TEXT: &str = "nosuchid";
    let ParamKind::Identifier(form) = &param.kind else {
        return None;
    };
    match form.value {
        IdForm::Uuid => Some(json!("ffffffff-ffff-4fff-bfff-ffffffffffff")),
        // Within the range of a database's 32-bit key, whatever the Rust type.
        IdForm::Number(_) => Some(number(nearest_allowed(param, 2_000_000_000))),
        IdForm::Text => {
            let length = length(nearest_allowed(param, TEXT.len() as i128));
            let usual = (length <= 256).then(|| TextForm::Plain.resized(TEXT, length))?;
            let allows = |other: usize| {
                nearest_allowed(param, other as i128) == Number::Integer(other as i128)
            };
            // Far from the samples, which may name objects.
            Some(obeying_patterns(param, usual, usize::MAX / 7, allows).into())
        }
        IdForm::Opaque => None,
    }
}

fn literal(text: &str, param: &Param) -> Value {
    let is_structured = numeric(param).is_some()
        || matches!(
            param.kind,
            ParamKind::Boolean | ParamKind::Collection(_) | ParamKind::Object | ParamKind::Any
        );
    let parsed = is_structured.then(|| serde_json::from_str(text).ok());
    parsed.flatten().unwrap_or_else(|| text.into())
}
