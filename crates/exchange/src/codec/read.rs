//! From a request to values.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::{Encoding, Pairs, from_bytes, multipart, pairs};
use crate::Request;

/// The value of one part of a request. What was written as text comes back as a string.
///
/// There is none where the part is cut short, is malformed or has another media type. For the
/// path, whose route only the caller can match, see [`decode_path`].
pub fn decode(encoding: &Encoding, request: &Request) -> Option<Value> {
    let content_type = request.headers.get("content-type");
    let sent_as = content_type.map(str::to_ascii_lowercase);
    let is_sent_as = |own: &str| sent_as.as_ref().is_some_and(|sent| sent.starts_with(own));
    let has_own_type = encoding.media_type().is_some_and(is_sent_as);
    let body = (!request.body.truncated).then_some(&request.body.bytes[..]);
    let plain = &Pairs::default();
    match encoding {
        Encoding::Query(how) => Some(of_texts(request.query_pairs(), how)),
        Encoding::Headers => Some(of_texts(request.headers.iter(), plain)),
        Encoding::Cookies => {
            let cookies = request.cookies();
            Some(of_texts(
                cookies.map(|(name, text)| (name, unescape(text))),
                plain,
            ))
        }
        Encoding::Form(how) if has_own_type => Some(of_texts(form_urlencoded::parse(body?), how)),
        Encoding::Multipart(kinds) => multipart::read(content_type?, &request.body.bytes, kinds),
        Encoding::Json(_) if has_own_type || sent_as.iter().all(|sent| sent.contains("json")) => {
            request.body.json()
        }
        Encoding::Text(_) | Encoding::Bytes(_) => body.map(from_bytes),
        _ => None,
    }
}

/// The value of a path, from each placeholder's name and the text that it matched.
pub fn decode_path<'a>(captures: impl Iterator<Item = (&'a str, &'a str)>) -> Value {
    let texts = captures.map(|(name, text)| (name, unescape(text)));
    of_texts(texts, &Pairs::default())
}

fn unescape(text: &str) -> Cow<'_, str> {
    percent_decode_str(text).decode_utf8_lossy()
}

fn of_texts(
    texts: impl Iterator<Item = (impl AsRef<str>, impl Into<Value>)>,
    how: &Pairs,
) -> Value {
    pairs::gather(texts.map(|(name, text)| (name, text.into())), how)
}
