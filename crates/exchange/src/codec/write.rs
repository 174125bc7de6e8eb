//! From values to a request.

use std::fmt;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;

use super::{Encoding, Pairs, Style, as_bytes, as_text, multipart, pairs};
use crate::Request;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

/// Why values cannot be sent as they are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unencodable {
    /// No value is given for this placeholder of the route.
    Placeholder(String),
    /// The value of this header has a control character, which HTTP forbids.
    Header(String),
    /// Bodies of this media type are not written here.
    MediaType(String),
}

impl fmt::Display for Unencodable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Placeholder(name) => write!(f, "the path has no value for `{name}`"),
            Self::Header(name) => write!(f, "the header `{name}` cannot hold a control character"),
            Self::MediaType(name) => write!(f, "a body of `{name}` cannot be written"),
        }
    }
}

impl std::error::Error for Unencodable {}

/// The request that carries these parts. Of several bodies, it takes the first.
///
/// The route has `{name}` for a segment and `{*name}` for the rest, and may end in a query.
///
/// ```
/// use adversarial_exchange::{Encoding, Style, encode};
/// use serde_json::json;
///
/// let parts = [
///     (&Encoding::Path, &json!({ "id": "a/b" })),
///     (&Encoding::Query(Style::Repeated.into()), &json!({ "tag": [1, 2] })),
/// ];
/// assert_eq!(encode("GET", "/notes/{id}", parts)?.url, "/notes/a%2Fb?tag=1&tag=2");
/// # Ok::<(), adversarial_exchange::Unencodable>(())
/// ```
pub fn encode<'a>(
    method: &str,
    route: &str,
    parts: impl IntoIterator<Item = (&'a Encoding, &'a Value)>,
) -> Result<Request, Unencodable> {
    let (route, fixed_query) = route.split_once('?').unwrap_or((route, ""));
    let mut request = Request::new(method, "");
    let mut placeholders = &Value::Null;
    let mut queries = vec![fixed_query.to_owned()];
    let mut body = None;
    for (encoding, value) in parts {
        match encoding {
            Encoding::Path => placeholders = value,
            Encoding::Query(how) => queries.push(url_encoded(value, how)),
            Encoding::Headers => add_headers(&mut request, value)?,
            Encoding::Cookies => add_cookies(&mut request, value),
            _ => body = body.or(Some((encoding, value))),
        }
    }
    request.url = fill(route, placeholders)?;
    queries.retain(|query| !query.is_empty());
    if !queries.is_empty() {
        request.url = format!("{}?{}", request.url, queries.join("&"));
    }
    if let Some((encoding, value)) = body {
        set_body(&mut request, encoding, value)?;
    }
    Ok(request)
}

/// A value as it stands in a URL.
pub fn escape(value: &Value) -> String {
    utf8_percent_encode(&as_text(value), RESERVED).to_string()
}

fn fill(route: &str, values: &Value) -> Result<String, Unencodable> {
    let mut pieces = route.split('{');
    let mut path = pieces.next().unwrap_or_default().to_owned();
    for (position, piece) in pieces.enumerate() {
        let (placeholder, after) = piece.split_once('}').unwrap_or((piece, ""));
        let name = placeholder.trim_start_matches('*');
        path += &match values.get(name).or_else(|| values.get(position)) {
            None => return Err(Unencodable::Placeholder(name.to_owned())),
            Some(Value::Array(segments)) => Vec::from_iter(segments.iter().map(escape)).join("/"),
            Some(value) => escape(value),
        };
        path += after;
    }
    Ok(path)
}

fn url_encoded(value: &Value, how: &Pairs) -> String {
    // Most releases of serde_qs take an escaped bracket for part of a name.
    let key = |key: &str| {
        let escaped: String = form_urlencoded::byte_serialize(key.as_bytes()).collect();
        match how.style {
            Style::Brackets | Style::Dots => escaped.replace("%5B", "[").replace("%5D", "]"),
            Style::Repeated => escaped,
        }
    };
    let pairs = pairs::flatten(value, how).into_iter().map(|(name, text)| {
        let text: String = form_urlencoded::byte_serialize(text.as_bytes()).collect();
        format!("{}={text}", key(&name))
    });
    Vec::from_iter(pairs).join("&")
}

fn add_headers(request: &mut Request, value: &Value) -> Result<(), Unencodable> {
    for (name, text) in pairs::flatten(value, &Pairs::default()) {
        if text
            .bytes()
            .any(|byte| byte.is_ascii_control() && byte != b'\t')
        {
            return Err(Unencodable::Header(name));
        }
        request.headers.append(&name, text);
    }
    Ok(())
}

fn add_cookies(request: &mut Request, value: &Value) {
    let cookies: Vec<_> = pairs::flatten(value, &Pairs::default())
        .into_iter()
        .map(|(name, text)| format!("{name}={}", escape(&text.into())))
        .collect();
    if !cookies.is_empty() {
        request.headers.append("cookie", cookies.join("; "));
    }
}

fn set_body(request: &mut Request, encoding: &Encoding, value: &Value) -> Result<(), Unencodable> {
    let mut content_type = encoding.media_type().unwrap_or_default().to_owned();
    request.body = match encoding {
        Encoding::Form(how) => url_encoded(value, how).into(),
        Encoding::Multipart(kinds) => {
            let (boundary, body) = multipart::write(value, kinds);
            content_type += &format!("; boundary={boundary}");
            body.into()
        }
        Encoding::Json(_) => value.to_string().into(),
        Encoding::Text(_) | Encoding::Bytes(_) => as_bytes(value).into_owned().into(),
        _ => return Err(Unencodable::MediaType(content_type)),
    };
    if request.headers.get("content-type").is_none() {
        request.headers.append("content-type", content_type);
    }
    Ok(())
}
