//! Whether recorded traffic carried an input. What a request cannot show is never recognised.

use std::net::IpAddr;

use adversarial_exchange::Origin;
use rustc_hash::FxHashSet;
use serde_json::Value;

use super::measure::{counts_bytes, is_less};
use super::text::TextForm;
use super::{Input, numeric};
use crate::operation::{
    Collection, IdForm, Number, Operation, Param, ParamKind, Presence, Source, Spelling,
    TextFormat, TimeForm,
};

/// What a request held for one param.
#[derive(Clone, Copy, Debug)]
pub enum Sent<'a> {
    /// What would hold the param was there, and the param was not.
    Absent,
    /// A member of a JSON body. Decoded text from a path, a query, a form or a header is a
    /// string, and a key that is repeated there is an array of strings.
    Value(&'a Value),
    /// A raw body or a file.
    Bytes(&'a [u8]),
}

/// What a request shows as a whole.
#[derive(Clone, Copy)]
pub struct SentRequest<'a> {
    /// It had something that could be a credential.
    pub has_credentials: bool,
    /// Its `Origin` or `Sec-Fetch-Site` header says that another site made it.
    pub is_cross_site: bool,
    /// Whether it is known to have left this param out.
    pub omits: &'a dyn Fn(&Param) -> bool,
}

impl Input {
    /// Whether one recorded request can show that it was sent as `param`, or as a whole request.
    pub fn is_observable(&self, param: Option<&Param>) -> bool {
        let Some(param) = param else {
            return matches!(self, Self::Anonymous | Self::CrossSite | Self::AllAbsent);
        };
        match self {
            Self::Nonexistent => false,
            Self::Malformed => is_well_formed(param, "").is_some(),
            Self::UnknownVariant => is_known_variant(param, "").is_some(),
            Self::Absent | Self::NonFinite | Self::Unicode | Self::Duplicates => true,
            _ => self.measure(param).is_some() || self.constant(param).is_some(),
        }
    }

    /// Whether a whole request to `operation` is this input.
    pub fn recognises_request(&self, operation: &Operation, request: SentRequest<'_>) -> bool {
        match self {
            Self::Anonymous => !request.has_credentials,
            Self::CrossSite => request.has_credentials && request.is_cross_site,
            Self::AllAbsent => {
                let may_go = |param: &&Param| {
                    param.presence != Presence::Required && param.depth() == 0 && !param.is_item()
                };
                let mut optional = operation.params.iter().filter(may_go).peekable();
                optional.peek().is_some() && optional.all(request.omits)
            }
            _ => false,
        }
    }

    /// Whether what was sent as `param` is this input, or another of its sort: any length past
    /// the maximum is `over-max`.
    pub fn recognises(&self, param: &Param, sent: Sent<'_>) -> bool {
        if !self.fits(param) {
            return false;
        }
        if let Some(measure) = self.measure(param) {
            return size(param, sent).is_some_and(|size| self.takes_size(param, measure, size));
        }
        let Sent::Value(value) = sent else {
            return *self == Self::Absent && matches!(sent, Sent::Absent);
        };
        match (self, value) {
            (Self::Null, _) => value.is_null(),
            (Self::Duplicates, Value::Array(items)) => {
                let mut seen = FxHashSet::default();
                !items.iter().all(|item| seen.insert(item))
            }
            (Self::True | Self::False | Self::Literal(_), _) => {
                self.constant(param).is_some_and(|own| {
                    let as_text = || Value::String(own.to_string());
                    own == *value || (is_textual(param) && !own.is_string() && as_text() == *value)
                })
            }
            (Self::WrongType, Value::Array(_) | Value::Object(_)) => !is_textual(param),
            (Self::UnknownVariant, Value::Number(number))
                if param.reading.spelling == Spelling::Numbered =>
            {
                self.takes_text(param, &number.to_string())
            }
            (_, Value::String(text)) => self.takes_text(param, text),
            _ => false,
        }
    }

    fn takes_size(&self, param: &Param, own: Number, sent: Number) -> bool {
        let past =
            |edge: Self, is_past: &dyn Fn(Number) -> bool| edge.measure(param).is_some_and(is_past);
        match self {
            Self::UnderMin => past(Self::AtMin, &|min| is_less(sent, min)),
            Self::OverMax => past(Self::AtMax, &|max| is_less(max, sent)),
            Self::Negative => sent.as_f64() < 0.0,
            Self::Huge if numeric(param).is_some() => sent.as_f64() >= own.as_f64() / 2.0,
            Self::Huge => sent.as_f64() >= own.as_f64() / 10.0,
            _ => !is_less(own, sent) && !is_less(sent, own),
        }
    }

    fn takes_text(&self, param: &Param, text: &str) -> bool {
        match self {
            Self::NonFinite => text.parse::<f64>().is_ok_and(|number| !number.is_finite()),
            Self::WrongType if param.kind == ParamKind::Boolean => {
                !is_textual(param)
                    || !["true", "false", "on", "off", "yes", "no", "1", "0", ""].contains(&text)
            }
            Self::WrongType => !text.is_empty() && text.parse::<f64>().is_err(),
            Self::Blank => !text.is_empty() && text.trim().is_empty(),
            Self::Unicode => {
                let max = Self::AtMax.measure(param).map_or(0.0, Number::as_f64);
                !text.is_ascii() && text.len() as f64 > max
            }
            Self::NonAscii => !text.is_ascii(),
            Self::Nul => text.contains('\0'),
            Self::Injection => {
                let text = text.to_ascii_lowercase();
                let signs = [
                    "{{7*7}}", "<script", "onerror=", "' or '", "' or 1", "';", "'--",
                ];
                signs.iter().any(|sign| text.contains(sign))
            }
            Self::Traversal => text.contains("../") || text.contains("..\\"),
            Self::UnknownVariant => is_known_variant(param, text) == Some(false),
            Self::Malformed => !text.is_empty() && is_well_formed(param, text) == Some(false),
            Self::UrlScheme => text.split_once(':').is_some_and(|(scheme, _)| {
                ["javascript", "data", "file", "vbscript"].contains(&&*scheme.to_ascii_lowercase())
            }),
            Self::InternalUrl => Origin::of(text).is_some_and(|origin| origin.is_internal()),
            Self::NonUtc => {
                // A zone's name may follow in brackets.
                let time = text.split('[').next().unwrap_or_default().parse();
                time.is_ok_and(|time: toml::value::Datetime| {
                    matches!(time.offset, Some(toml::value::Offset::Custom { minutes }) if minutes != 0)
                })
            }
            Self::Extreme if param.kind == ParamKind::Time(TimeForm::Clock) => {
                text.starts_with("23:59:59")
            }
            Self::Extreme => ["9999-", "0000-", "0001-"]
                .iter()
                .any(|year| text.starts_with(year)),
            _ => false,
        }
    }
}

/// Whether every value arrives as text, numbers too.
fn is_textual(param: &Param) -> bool {
    param.reading.spelling == Spelling::Quoted
        || !matches!(
            param.source,
            Source::Json | Source::Argument | Source::Message
        )
}

/// The value of a number, or the length of anything else.
fn size(param: &Param, sent: Sent<'_>) -> Option<Number> {
    let is_collection = matches!(param.kind, ParamKind::Collection(_));
    let is_map = param.kind == ParamKind::Collection(Collection::Map);
    let length = match sent {
        Sent::Value(value) if numeric(param).is_some() => {
            let text = match value {
                Value::Number(number) => &number.to_string(),
                Value::String(text) if is_textual(param) => text,
                _ => return None,
            };
            let fraction = || text.parse().ok().filter(|number: &f64| number.is_finite());
            return text
                .parse()
                .ok()
                .map(Number::Integer)
                .or_else(|| fraction().map(Number::Float));
        }
        Sent::Bytes(bytes) if !is_collection && numeric(param).is_none() => bytes.len(),
        Sent::Value(Value::Array(items))
            if (is_collection && !is_map) || param.kind == ParamKind::Bytes =>
        {
            items.len()
        }
        Sent::Value(Value::Object(members)) if is_map => members.len(),
        Sent::Value(Value::String(_))
            if is_collection
                || matches!(param.reading.spelling, Spelling::Base64 | Spelling::Hex) =>
        {
            return None;
        }
        Sent::Value(Value::String(text)) if counts_bytes(param) => text.len(),
        Sent::Value(Value::String(text)) => text.chars().count(),
        _ => return None,
    };
    Some(Number::Integer(length as i128))
}

/// Nothing is known of an enum that has no plain variants.
fn is_known_variant(param: &Param, text: &str) -> Option<bool> {
    let ParamKind::Enum { units } = &param.kind else {
        return None;
    };
    // Letter case is forgiven, since a hand-written parser may forgive it.
    (!units.is_empty()).then(|| units.iter().any(|unit| unit.eq_ignore_ascii_case(text)))
}

/// Nothing is known of a format that the project parses for itself.
fn is_well_formed(param: &Param, text: &str) -> Option<bool> {
    match &param.kind {
        ParamKind::Identifier(form) => match form.value {
            IdForm::Uuid => {
                let digits = text
                    .trim_start_matches("urn:uuid:")
                    .replace(['-', '{', '}'], "");
                Some(digits.len() == 32 && digits.bytes().all(|digit| digit.is_ascii_hexdigit()))
            }
            IdForm::Number(_) => Some(text.parse::<i128>().is_ok()),
            IdForm::Text | IdForm::Opaque => None,
        },
        ParamKind::String(_) if TextForm::of(param) == TextForm::Email => Some(
            text.rsplit_once('@')
                .is_some_and(|(user, host)| !user.is_empty() && !host.is_empty()),
        ),
        ParamKind::String(Some(TextFormat::Ip)) => Some(text.parse::<IpAddr>().is_ok()),
        ParamKind::Url => Some(text.contains(':')),
        _ => None,
    }
}
