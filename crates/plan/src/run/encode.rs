//! Hands the parts of a request to the encoder.

use adversarial_exchange::{Encoding, PartKind, Request, encode};
use adversarial_model::operation::Source;
use serde_json::Value;

use super::Halt;
use crate::Endpoint;

/// The request that carries these parts.
pub fn request(endpoint: &Endpoint, parts: Vec<(Source, Value)>) -> Result<Request, Halt> {
    let parts = Vec::from_iter(parts.iter().filter_map(|(source, value)| {
        // A raw body that was declared under a name has only that member.
        let only = value.as_object().filter(|_| *source == Source::Body);
        let value = only.map_or(value, |members| {
            members.values().next().unwrap_or(&NO_BYTES)
        });
        let stated = endpoint.encodings.get(source).cloned();
        Some((stated.or_else(|| unstated(*source, value))?, value))
    }));
    let parts = parts.iter().map(|(encoding, value)| (encoding, *value));
    encode(endpoint.method.name(), &endpoint.route, parts)
        .map_err(|why| Halt::Stop(why.to_string()))
}

static NO_BYTES: Value = Value::String(String::new());

/// Where a plan does not state the parts of a multipart form, a list of numbers is bytes.
fn unstated(source: Source, value: &Value) -> Option<Encoding> {
    if source != Source::Multipart {
        return source.usual_encoding();
    }
    let members = value.as_object().into_iter().flatten();
    let bytes = members.filter(|(_, member)| member[0].is_number());
    Some(Encoding::Multipart(
        bytes
            .map(|(name, _)| (name.clone(), PartKind::Bytes))
            .collect(),
    ))
}
