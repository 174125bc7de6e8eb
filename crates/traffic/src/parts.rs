//! The parts of a request, each decoded once into the shape of JSON.

use std::cell::OnceCell;

use serde_json::{Map, Value};

use super::caller;
use super::routes::{Capture, decode};
use adversarial_exchange::{Request, holds_placeholder, is_secret_name};
use adversarial_model::operation::Source;

pub struct Parts<'a> {
    pub request: &'a Request,
    pub captures: &'a [Capture<'a, 'a>],
    decoded: [OnceCell<Option<Value>>; 7],
}

impl<'a> Parts<'a> {
    pub fn new(request: &'a Request, captures: &'a [Capture<'a, 'a>]) -> Self {
        Self {
            request,
            captures,
            decoded: Default::default(),
        }
    }

    /// Nothing where the part is cut short, is malformed, or has another media type.
    pub fn get(&self, source: Source) -> Option<&Value> {
        let request = self.request;
        let (slot, decoder): (_, &dyn Fn() -> Option<Value>) = match source {
            Source::Path => (0, &|| {
                object(self.captures.iter().map(|it| (it.name, decode(it.value))))
            }),
            Source::Query => (1, &|| object(request.query_pairs())),
            Source::Header => (2, &|| object(request.headers.iter())),
            Source::Cookie => (3, &|| object(caller::cookies(request))),
            Source::Form => (4, &|| self.form()),
            Source::Multipart => (5, &|| self.multipart()),
            Source::Json | Source::Argument | Source::Unknown => (6, &|| self.json()),
            Source::Body | Source::Message => return None,
        };
        self.decoded[slot].get_or_init(decoder).as_ref()
    }

    /// The raw body, if it is all there.
    pub fn bytes(&self) -> Option<&[u8]> {
        let body = &self.request.body;
        let is_whole = !body.truncated && !body.text().is_some_and(is_withheld);
        is_whole.then_some(&body.bytes)
    }

    /// A password is what a caller without credentials sends, but a token may be one.
    pub fn may_have_credentials(&self) -> bool {
        let bodies = [Source::Json, Source::Form]
            .into_iter()
            .filter_map(|it| self.get(it));
        let mut names = bodies.filter_map(Value::as_object).flat_map(Map::keys);
        caller::may_have_credentials(self.request)
            || names.any(|name| is_secret_name(name) && !name.to_lowercase().contains("pass"))
    }

    fn media_type(&self) -> Option<String> {
        self.request
            .headers
            .get("content-type")
            .map(str::to_ascii_lowercase)
    }

    fn json(&self) -> Option<Value> {
        let is_json = self.media_type().is_none_or(|it| it.contains("json"));
        is_json.then(|| self.request.body.json()).flatten()
    }

    fn form(&self) -> Option<Value> {
        let Request { method, body, .. } = self.request;
        if method == "GET" && body.is_empty() {
            return object(self.request.query_pairs());
        }
        let is_form = self
            .media_type()?
            .starts_with("application/x-www-form-urlencoded");
        object(form_urlencoded::parse(&body.bytes)).filter(|_| is_form && !body.truncated)
    }

    fn multipart(&self) -> Option<Value> {
        let (_, boundary) = self
            .request
            .headers
            .get("content-type")?
            .split_once("boundary=")?;
        let boundary = format!("\r\n--{}", boundary.split(';').next()?.trim_matches('"'));
        let text = format!("\r\n{}", String::from_utf8_lossy(&self.request.body.bytes));
        let (parts, _) = text.rsplit_once(&format!("{boundary}--"))?;
        let fields = parts.split(&boundary).skip(1).map(|part| {
            let (head, value) = part.split_once("\r\n\r\n")?;
            Some((head.split_once("; name=\"")?.1.split('"').next()?, value))
        });
        object(fields.collect::<Option<Vec<_>>>()?.into_iter())
    }
}

/// Whether the text is not what was sent: we redacted it, Schemathesis did, or it was no UTF-8.
pub fn is_withheld(text: &str) -> bool {
    holds_placeholder(text) || text == "[Filtered]" || text.contains(char::REPLACEMENT_CHARACTER)
}

/// A name that is repeated gets an array.
fn object(pairs: impl Iterator<Item = (impl Into<String>, impl Into<Value>)>) -> Option<Value> {
    let mut members = Map::new();
    for (name, value) in pairs {
        match members.entry(name).or_insert(Value::Null) {
            first @ Value::Null => *first = value.into(),
            Value::Array(values) => values.push(value.into()),
            second => *second = vec![second.take(), value.into()].into(),
        }
    }
    Some(members.into())
}
