//! Reads a HAR file entry by entry, so that an odd one costs only itself.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::text::Text;
use crate::{Body, Exchange, Headers, Request, Response};

/// What a HAR file holds. It is not redacted yet.
#[derive(Debug, Default)]
pub struct Traffic {
    /// In the file's order.
    pub exchanges: Vec<Exchange>,
    /// The index in `log.entries` of each exchange.
    pub places: Vec<usize>,
    /// The indices of the entries that were not read whole, by what was left out.
    pub omissions: BTreeMap<Omission, Vec<usize>>,
}

/// What was left out of an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Omission {
    /// All of it, since it has no request with a method and a URL.
    Entry,
    /// Its response, which is not laid out as one.
    Response,
    /// A body that is marked as base64, and is not.
    Body,
}

/// Why nothing can be read of a file.
#[derive(Debug)]
pub enum Unreadable {
    /// It ends at this line, before its JSON does.
    Truncated(usize),
    /// It is no JSON with `log.entries`.
    NotHar(serde_json::Error),
}

/// Reads the text of a HAR file.
pub fn import(text: &str) -> Result<Traffic, Unreadable> {
    let file: File = serde_json::from_str(text).map_err(|error| {
        // A cut within a number is reported as a bad number.
        match error.is_eof() || text.ends_with(['-', '.']) {
            true => Unreadable::Truncated(error.line()),
            false => Unreadable::NotHar(error),
        }
    })?;
    let mut traffic = Traffic::default();
    for (place, entry) in file.log.entries.into_iter().enumerate() {
        let mut omissions = Vec::new();
        match exchange(entry, &mut omissions) {
            Some(exchange) => {
                traffic.exchanges.push(exchange);
                traffic.places.push(place);
            }
            None => omissions = vec![Omission::Entry],
        }
        omissions.dedup();
        for omission in omissions {
            traffic.omissions.entry(omission).or_default().push(place);
        }
    }
    Ok(traffic)
}

#[derive(Deserialize)]
struct File<'a> {
    #[serde(borrow)]
    log: Log<'a>,
}

#[derive(Deserialize)]
struct Log<'a> {
    #[serde(borrow)]
    entries: Vec<&'a RawValue>,
}

#[derive(Deserialize)]
struct Entry<'a> {
    request: Message,
    #[serde(borrow)]
    response: Option<&'a RawValue>,
}

/// A request or a response.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Message {
    method: Text,
    url: Text,
    status: Text,
    headers: Option<Vec<Pair>>,
    cookies: Option<Vec<Pair>>,
    query_string: Option<Vec<Pair>>,
    #[serde(alias = "postData")]
    content: Option<Content>,
    body_size: Text,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Pair {
    name: Text,
    value: Text,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Content {
    mime_type: Text,
    text: Text,
    encoding: Text,
    params: Option<Vec<Pair>>,
    size: Text,
    #[serde(rename = "_truncated")]
    truncated: bool,
}

fn exchange(entry: &RawValue, omissions: &mut Vec<Omission>) -> Option<Exchange> {
    let Entry { request, response } = serde_json::from_str(entry.get()).ok()?;
    let request = self::request(request, omissions)?;
    let response = match response.map(|response| serde_json::from_str(response.get())) {
        Some(Ok(response)) => self::response(response, omissions),
        Some(Err(_)) => {
            omissions.push(Omission::Response);
            None
        }
        None => None,
    };
    Some(Exchange { request, response })
}

fn request(message: Message, omissions: &mut Vec<Omission>) -> Option<Request> {
    let method = message.method.into_string().to_ascii_uppercase();
    let mut request = Request::new(method, message.url.into_string());
    if request.method.is_empty() || request.url.is_empty() {
        return None;
    }
    (request.headers, request.body) = head_and_body(message.headers, message.content, omissions);
    request.body.truncated |= request.body.bytes.is_empty() && number(message.body_size) > 0.0;
    // Some writers keep these only in their lists.
    let query = url_encoded(message.query_string);
    if request.query().is_none() && !query.is_empty() {
        request.url = format!("{}?{query}", request.url);
    }
    let cookies =
        Vec::from_iter(pairs(message.cookies).map(|(name, value)| format!("{name}={value}")));
    if request.headers.get("cookie").is_none() && !cookies.is_empty() {
        request.headers.append("cookie", cookies.join("; "));
    }
    Some(request)
}

/// Browsers write the status 0 or -1 for a request that got no answer.
fn response(message: Message, omissions: &mut Vec<Omission>) -> Option<Response> {
    let status =
        Some(number(message.status) as u16).filter(|status| (100..1000).contains(status))?;
    let (headers, body) = head_and_body(message.headers, message.content, omissions);
    Some(Response {
        status,
        headers,
        body,
    })
}

fn head_and_body(
    listed: Option<Vec<Pair>>,
    content: Option<Content>,
    omissions: &mut Vec<Omission>,
) -> (Headers, Body) {
    // What HTTP/2 writes as `:path` and the like is no header.
    let mut headers: Headers = pairs(listed)
        .filter(|(name, _)| !name.starts_with(':'))
        .collect();
    let content = content.unwrap_or_default();
    let mime_type = content.mime_type.into_string();
    let left_out = |truncated| Body {
        bytes: Vec::new(),
        truncated,
    };
    let mut body = match content.text.0 {
        text if text.is_empty() && mime_type.starts_with("application/x-www-form-urlencoded") => {
            url_encoded(content.params).into()
        }
        text if text.is_empty() => {
            left_out(pairs(content.params).next().is_some() || number(content.size) > 0.0)
        }
        mut text if content.encoding.0.eq_ignore_ascii_case(b"base64") => {
            text.retain(|byte| !byte.is_ascii_whitespace());
            Body::from_base64(&String::from_utf8_lossy(&text)).unwrap_or_else(|_| {
                omissions.push(Omission::Body);
                left_out(true)
            })
        }
        text => text.into(),
    };
    body.truncated |= content.truncated;
    if !mime_type.is_empty() && headers.get("content-type").is_none() {
        headers.append("content-type", mime_type);
    }
    (headers, body)
}

fn pairs(listed: Option<Vec<Pair>>) -> impl Iterator<Item = (String, String)> {
    let listed = listed.into_iter().flatten();
    listed.map(|pair| (pair.name.into_string(), pair.value.into_string()))
}

fn url_encoded(listed: Option<Vec<Pair>>) -> String {
    let mut form = form_urlencoded::Serializer::new(String::new());
    form.extend_pairs(pairs(listed)).finish()
}

fn number(text: Text) -> f64 {
    text.into_string().trim().parse().unwrap_or_default()
}
