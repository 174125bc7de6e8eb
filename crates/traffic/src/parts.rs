//! The parts of a request, each decoded once into the shape of JSON.

use std::cell::OnceCell;

use serde_json::{Map, Value};

use super::caller;
use super::routes::Capture;
use adversarial_exchange::{
    Encoding, Request, decode, decode_path, holds_placeholder, is_secret_name,
};
use adversarial_model::operation::{Operation, Source};

pub struct Parts<'a> {
    operation: &'a Operation,
    pub request: &'a Request,
    pub captures: &'a [Capture<'a, 'a>],
    decoded: [OnceCell<Option<Value>>; 7],
}

impl<'a> Parts<'a> {
    pub fn new(
        operation: &'a Operation,
        request: &'a Request,
        captures: &'a [Capture<'a, 'a>],
    ) -> Self {
        Self {
            operation,
            request,
            captures,
            decoded: Default::default(),
        }
    }

    /// Nothing where the part is cut short, is malformed, or has another media type.
    pub fn get(&self, source: Source) -> Option<&Value> {
        let (slot, source) = match source {
            Source::Path => (0, source),
            Source::Query => (1, source),
            Source::Header => (2, source),
            Source::Cookie => (3, source),
            Source::Form => (4, source),
            Source::Multipart => (5, source),
            Source::Json | Source::Argument | Source::Unknown => (6, Source::Json),
            Source::Body | Source::Message => return None,
        };
        let decoded = || match self.operation.encoding(source)? {
            Encoding::Path => {
                let captures = self.captures.iter();
                Some(decode_path(
                    captures.map(|capture| (capture.name, capture.value)),
                ))
            }
            Encoding::Form(how) if self.request.method == "GET" && self.request.body.is_empty() => {
                decode(&Encoding::Query(how), self.request)
            }
            encoding => decode(&encoding, self.request),
        };
        self.decoded[slot].get_or_init(decoded).as_ref()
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
            .filter_map(|source| self.get(source));
        let mut names = bodies.filter_map(Value::as_object).flat_map(Map::keys);
        caller::may_have_credentials(self.request)
            || names.any(|name| is_secret_name(name) && !name.to_lowercase().contains("pass"))
    }
}

/// Whether the text is not what was sent: we redacted it, Schemathesis did, or it was no UTF-8.
pub fn is_withheld(text: &str) -> bool {
    holds_placeholder(text) || text == "[Filtered]" || text.contains(char::REPLACEMENT_CHARACTER)
}
