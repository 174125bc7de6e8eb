//! One HTTP request with its response, as evidence, HAR files and recordings hold it.
//!
//! The crate is small so that production code can depend on it.
//!
//! ```
//! use adversarial_exchange::{Exchange, Redactor, Request, Response};
//!
//! let request = Request::new("POST", "/login").with_body(r#"{"password":"hunter-two"}"#);
//! let mut exchange = Exchange { request, response: Some(Response::new(204)) };
//! Redactor::default().redact([&mut exchange]);
//! assert_eq!(exchange.request.body.text(), Some(r#"{"password":"REDACTED-1"}"#));
//! ```

mod body;
mod codec;
#[cfg(feature = "har")]
pub mod har;
#[cfg(feature = "url")]
mod origin;
#[cfg(feature = "redact")]
mod redact;

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

pub use self::body::Body;
pub use self::codec::{
    Encoding, Pairs, PartKind, Style, Unencodable, as_text, decode, decode_path, encode, escape,
    file_name_key, is_file_name_key,
};
#[cfg(feature = "url")]
pub use self::origin::Origin;
#[cfg(feature = "redact")]
pub use self::redact::{Redactor, could_redact_to, holds_placeholder, is_redacted, is_secret_name};

/// A request, and what came of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Exchange {
    /// What was sent.
    pub request: Request,
    /// The answer, unless there was none.
    pub response: Option<Response>,
}

/// An HTTP request.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Request {
    /// In upper case.
    pub method: String,
    /// A whole URL, or only its path and query. Still percent-encoded.
    pub url: String,
    /// Its headers.
    #[serde(default, skip_serializing_if = "Headers::is_empty")]
    pub headers: Headers,
    /// Its body.
    #[serde(default, skip_serializing_if = "Body::is_empty")]
    pub body: Body,
}

impl Request {
    /// A request with no headers and no body.
    pub fn new(method: impl Into<String>, url: impl Into<String>) -> Self {
        Self {
            method: method.into(),
            url: url.into(),
            headers: Headers::default(),
            body: Body::default(),
        }
    }

    /// Adds a header.
    pub fn with_header(mut self, name: &str, value: impl Into<String>) -> Self {
        self.headers.append(name, value);
        self
    }

    /// Sets the body.
    pub fn with_body(self, body: impl Into<Body>) -> Self {
        Self {
            body: body.into(),
            ..self
        }
    }

    /// The URL's path, still percent-encoded.
    pub fn path(&self) -> &str {
        let (_, target) = split_origin(&self.url);
        match target.split(['?', '#']).next() {
            Some("") | None if target.len() < self.url.len() => "/",
            path => path.unwrap_or_default(),
        }
    }

    /// The URL's query, without the `?` and still percent-encoded.
    pub fn query(&self) -> Option<&str> {
        Some(self.url.split('#').next()?.split_once('?')?.1)
    }

    /// The names and values of its cookies, as sent.
    pub fn cookies(&self) -> impl Iterator<Item = (&str, &str)> {
        let headers = self.headers.iter().filter(|(name, _)| *name == "cookie");
        let pairs = headers.flat_map(|(_, value)| value.split(';'));
        pairs.map(|pair| pair.trim().split_once('=').unwrap_or(("", pair)))
    }

    /// The query's names and values, decoded.
    pub fn query_pairs(&self) -> impl Iterator<Item = (Cow<'_, str>, Cow<'_, str>)> {
        form_urlencoded::parse(self.query().unwrap_or_default().as_bytes())
    }
}

/// The scheme and authority of a URL, and the rest.
///
/// URL parsers refuse or tidy the very paths that tests send, so none is given more than the first.
fn split_origin(url: &str) -> (&str, &str) {
    let end_of = |start: usize| {
        url[start..]
            .find(['/', '?', '#'])
            .map_or(url.len(), |at| start + at)
    };
    let scheme_end = end_of(0);
    let has_origin = url[..scheme_end].ends_with(':') && url[scheme_end..].starts_with("//");
    url.split_at(if has_origin {
        end_of(scheme_end + 2)
    } else {
        0
    })
}

/// An HTTP response.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Response {
    /// Its status code.
    pub status: u16,
    /// Its headers.
    #[serde(default, skip_serializing_if = "Headers::is_empty")]
    pub headers: Headers,
    /// Its body.
    #[serde(default, skip_serializing_if = "Body::is_empty")]
    pub body: Body,
}

impl Response {
    /// A response with no headers and no body.
    pub fn new(status: u16) -> Self {
        Self {
            status,
            headers: Headers::default(),
            body: Body::default(),
        }
    }

    /// Sets the body.
    pub fn with_body(self, body: impl Into<Body>) -> Self {
        Self {
            body: body.into(),
            ..self
        }
    }

    /// Whether the status is 2xx.
    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// Whether the status is 4xx.
    pub fn is_client_error(&self) -> bool {
        (400..500).contains(&self.status)
    }

    /// Whether the status is 5xx.
    pub fn is_server_error(&self) -> bool {
        (500..600).contains(&self.status)
    }
}

/// Headers in the order sent, with their names in lower case.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Headers(Vec<(String, String)>);

impl Headers {
    /// Adds a header, beside any others of its name.
    pub fn append(&mut self, name: &str, value: impl Into<String>) {
        self.0.push((name.to_ascii_lowercase(), value.into()));
    }

    /// The first value of this name.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name))
            .map(|(_, value)| value)
    }

    /// Every name and value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0
            .iter()
            .map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// Takes values as bytes, which is how HTTP libraries hold them.
impl<N: AsRef<str>, V: AsRef<[u8]>> FromIterator<(N, V)> for Headers {
    fn from_iter<I: IntoIterator<Item = (N, V)>>(pairs: I) -> Self {
        let mut headers = Self::default();
        for (name, value) in pairs {
            headers.append(name.as_ref(), String::from_utf8_lossy(value.as_ref()));
        }
        headers
    }
}
