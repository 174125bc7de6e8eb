//! Writes each part of a request in its own syntax.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;

use crate::Endpoint;
use adversarial_exchange::Request;
use adversarial_model::operation::Source;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

const BOUNDARY: &str = "adversarial-boundary";

/// The request that carries these parts.
pub fn request(endpoint: &Endpoint, parts: Vec<(Source, Value)>) -> Request {
    let mut request = Request::new(endpoint.method.name(), &*endpoint.route);
    let mut query = String::new();
    for (source, part) in parts {
        let (content_type, body) = match source {
            Source::Json => ("application/json".into(), part.to_string().into_bytes()),
            Source::Form => (
                "application/x-www-form-urlencoded".into(),
                form(&part).into_bytes(),
            ),
            Source::Multipart => (
                format!("multipart/form-data; boundary={BOUNDARY}"),
                multipart(&part),
            ),
            Source::Body => ("application/octet-stream".into(), raw(&part)),
            Source::Query => {
                query = form(&part);
                continue;
            }
            _ => {
                pairs(&part)
                    .into_iter()
                    .for_each(|pair| add_to_head(&mut request, source, pair));
                continue;
            }
        };
        request = request
            .with_header("content-type", content_type)
            .with_body(body);
    }
    if !query.is_empty() {
        request.url = format!("{}?{query}", request.url);
    }
    request
}

fn add_to_head(request: &mut Request, source: Source, (name, value): (String, String)) {
    let escaped = || in_url(&value.as_str().into());
    match source {
        Source::Path => {
            for placeholder in [format!("{{{name}}}"), format!("{{*{name}}}")] {
                request.url = request.url.replace(&placeholder, &escaped());
            }
        }
        Source::Cookie => request
            .headers
            .append("cookie", format!("{name}={}", escaped())),
        _ => request.headers.append(&name, value),
    }
}

/// A value as it stands in a URL, a form or a header, before any escaping.
pub fn text(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}

/// A value as it stands in a URL.
pub fn in_url(value: &Value) -> String {
    utf8_percent_encode(&text(value), RESERVED).to_string()
}

/// A list repeats its name, and what is nested is named as in `address[zip]`.
fn pairs(part: &Value) -> Vec<(String, String)> {
    fn flatten(name: String, value: &Value, pairs: &mut Vec<(String, String)>) {
        let within = |key: &str| {
            if name.is_empty() {
                key.to_owned()
            } else {
                format!("{name}[{key}]")
            }
        };
        match value {
            Value::Null => {}
            Value::Object(members) => members
                .iter()
                .for_each(|(key, it)| flatten(within(key), it, pairs)),
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    let name = if item.is_object() {
                        within(&index.to_string())
                    } else {
                        name.clone()
                    };
                    flatten(name, item, pairs);
                }
            }
            scalar => pairs.push((name, text(scalar))),
        }
    }
    let mut pairs = Vec::new();
    flatten(String::new(), part, &mut pairs);
    pairs
}

fn form(part: &Value) -> String {
    form_urlencoded::Serializer::new(String::new())
        .extend_pairs(pairs(part))
        .finish()
}

/// Bytes that are not text come as a list of numbers.
fn as_bytes(value: &Value) -> Option<Vec<u8>> {
    value
        .as_array()?
        .iter()
        .map(|byte| u8::try_from(byte.as_u64()?).ok())
        .collect()
}

fn raw(part: &Value) -> Vec<u8> {
    match part {
        Value::Object(members) => members.values().next().map(raw).unwrap_or_default(),
        _ => as_bytes(part).unwrap_or_else(|| text(part).into_bytes()),
    }
}

fn multipart(part: &Value) -> Vec<u8> {
    let mut body = Vec::new();
    for (name, value) in part.as_object().into_iter().flatten() {
        let contents = match (as_bytes(value), value) {
            (Some(bytes), _) => vec![bytes],
            (None, Value::Array(items)) => items.iter().map(raw).collect(),
            (None, value) => vec![text(value).into_bytes()],
        };
        for content in contents {
            let head =
                format!("--{BOUNDARY}\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n");
            body.extend([head.as_bytes(), &content, b"\r\n"].concat());
        }
    }
    body.extend(format!("--{BOUNDARY}--\r\n").bytes());
    body
}
