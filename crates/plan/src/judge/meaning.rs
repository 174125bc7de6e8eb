//! What an answer means. Plans, printed tests and recorded traffic all go by this.

use std::fmt;
use std::ops::Deref;

use adversarial_exchange::{Body, Exchange, Request, Response};
use serde_json::Value;

use crate::format::{Endpoint, Plan, sha256};
use crate::values::Given;

/// What an answer says of its request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Meaning {
    /// It succeeded.
    Success,
    /// It was refused, as the caller's mistake or for who the caller is.
    Refusal,
    /// The redirect that a valid request gets. A refusal may well get the same.
    UsualRedirect,
    /// A redirect from an operation that otherwise answers outright.
    Redirect,
    /// It came too slowly or too often, so nothing was said of its content.
    Timing,
    /// Its method or media type is not served, or the service says that it is not implemented.
    Misdirected,
    /// The service failed.
    ServerError,
}

impl Meaning {
    /// Of a status alone.
    pub fn of_status(status: u16) -> Self {
        match status {
            405 | 415 | 501 => Self::Misdirected,
            500.. => Self::ServerError,
            408 | 425 | 429 => Self::Timing,
            400.. => Self::Refusal,
            200..300 => Self::Success,
            _ => Self::Redirect,
        }
    }

    /// Of a whole answer. `usual` is where a valid request is redirected to, if it is.
    pub fn of(response: &Response, usual: Option<&str>) -> Self {
        match (Self::of_status(response.status), usual) {
            (Self::Success, _) if says_no(response) => Self::Refusal,
            (Self::Redirect, Some(usual)) if leads_to(response, usual) => Self::UsualRedirect,
            (Self::Redirect, Some(_)) => Self::Refusal,
            (meaning, _) => meaning,
        }
    }

    /// Settles the usual redirect, by whether it has the `notice` that a valid request got.
    pub fn by_notice(self, notice: &str, response: &Response, valid: &Response) -> Self {
        let of = |answer| cookies_set_by(answer).find(|(name, _)| *name == notice);
        match (self, of(valid)) {
            (Self::UsualRedirect, Some(usual)) if of(response) == Some(usual) => Self::Success,
            (Self::UsualRedirect, Some(_)) => Self::Refusal,
            _ => self,
        }
    }

    /// Whether the request may have had its effect.
    pub fn is_success(self) -> bool {
        matches!(self, Self::Success | Self::UsualRedirect)
    }
}

impl Plan {
    /// What an operation's answer means, by all that was learned of the service.
    pub fn meaning(&self, endpoint: &Endpoint, response: &Response) -> Meaning {
        match self.is_missing_page(endpoint, response) {
            true => Meaning::Refusal,
            false => Meaning::of(response, endpoint.redirect()),
        }
    }

    pub(crate) fn reply(&self, endpoint: &Endpoint, request: Request, response: Response) -> Reply {
        Reply {
            meaning: self.meaning(endpoint, &response),
            request,
            response,
        }
    }

    /// An operation with no input misses nothing. Its page may be where the others send the lost.
    pub(crate) fn missing_page(&self, endpoint: &Endpoint) -> Option<&str> {
        let page = self.learned.as_ref()?.missing_page.as_deref();
        page.filter(|_| !endpoint.fields.is_empty())
    }

    pub(crate) fn is_missing_page(&self, endpoint: &Endpoint, response: &Response) -> bool {
        self.missing_page(endpoint)
            .is_some_and(|missing| is_page(response, missing))
    }
}

fn is_page(response: &Response, digest: &str) -> bool {
    page_digest(response).as_deref() == Some(digest)
}

/// The digest of an HTML page whose status is that of a success.
pub fn page_digest(response: &Response) -> Option<String> {
    let is_html = response.headers.get("content-type")?.contains("html");
    (is_html && Meaning::of_status(response.status) == Meaning::Success)
        .then(|| sha256(&response.body.bytes))
}

/// Whether a body is an error in spite of its status: `{"ok": false}`, or an error and no data.
fn says_no(response: &Response) -> bool {
    const LONGEST: usize = 2048;
    let body = Some(&response.body).filter(|body| body.bytes.len() <= LONGEST);
    let Some(Value::Object(members)) = body.and_then(Body::json) else {
        return false;
    };
    let is_empty = |value: &Value| {
        matches!(
            &*value.to_string(),
            "null" | "false" | "0" | "\"\"" | "[]" | "{}"
        )
    };
    let is_error = |(name, value): (&String, &Value)| {
        matches!(&**name, "error" | "errors") && !is_empty(value)
    };
    let is_about_it = |(name, value): (&String, &Value)| {
        is_empty(value) || matches!(&**name, "error" | "errors" | "code" | "message" | "status")
    };
    ["ok", "success"]
        .iter()
        .any(|name| members.get(*name) == Some(&Value::Bool(false)))
        || members
            .get("status")
            .is_some_and(|status| status == "error" || status == "fail")
            && !members.contains_key("id")
        || members.iter().any(is_error) && members.iter().all(is_about_it)
}

/// The destination of a redirect that differs from one object to the next, as a short link's does.
pub const ELSEWHERE: &str = "*";

/// The destination that stands for this one with any last segment. At the root, the login is such a one.
pub fn beside(destination: &str) -> Option<String> {
    let (folder, _) = destination.rsplit_once('/')?;
    (!folder.is_empty()).then(|| format!("{folder}/**"))
}

/// Whether an answer redirects to this [`destination`], [`beside`] one, or [`ELSEWHERE`] than to an
/// own path.
pub fn leads_to(response: &Response, usual: &str) -> bool {
    match (usual, response.headers.get("location")) {
        (ELSEWHERE, location) => location.is_some_and(|location| !location.starts_with('/')),
        _ if usual.ends_with("/**") => {
            beside(&destination(response)).is_some_and(|place| place == usual)
        }
        _ => destination(response) == usual,
    }
}

/// The path that an answer redirects to, with `*` for each segment that may be an id.
pub fn destination(response: &Response) -> String {
    let target = Request::new("GET", response.headers.get("location").unwrap_or_default());
    let is_id = |segment: &str| {
        segment.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase())
            || segment.len() > 24
    };
    // The first of several is a prefix, such as `v1`.
    let first = if target.path().matches('/').count() > 1 {
        2
    } else {
        1
    };
    let segments = target.path().split('/').enumerate();
    let segments = segments.map(|(at, segment)| {
        if at >= first && is_id(segment) {
            "*"
        } else {
            segment
        }
    });
    Vec::from_iter(segments).join("/")
}

/// The name and value of each cookie that an answer sets, and does not clear.
pub fn cookies_set_by(response: &Response) -> impl Iterator<Item = (&str, &str)> {
    let set = response
        .headers
        .iter()
        .filter(|(name, _)| *name == "set-cookie");
    set.filter_map(|(_, cookie)| cookie.split(';').next()?.split_once('='))
        .filter(|(_, value)| !value.is_empty())
        .map(|(name, value)| (name.trim(), value))
}

/// A body as JSON, or else as one string.
pub fn content(response: &Response) -> Value {
    let text = || response.body.text().unwrap_or_default().trim().into();
    response.body.json().unwrap_or_else(text)
}

/// A response, with its request and its meaning.
#[derive(Clone)]
pub struct Reply {
    /// What was sent.
    pub request: Request,
    /// What came back.
    pub response: Response,
    /// What that means.
    pub meaning: Meaning,
}

impl Reply {
    /// The reply of an operation whose valid request is redirected to `usual`, if anywhere.
    pub fn new(request: Request, response: Response, usual: Option<&str>) -> Self {
        Self {
            meaning: Meaning::of(&response, usual),
            request,
            response,
        }
    }

    /// The same reply, of an operation whose valid request is redirected to this path.
    pub fn usually_to(self, path: &str) -> Self {
        Self::new(self.request, self.response, Some(path))
    }

    /// The same reply, of a service that refuses with the page of this digest.
    pub fn refusing_with(mut self, page: &str) -> Self {
        if is_page(&self, page) {
            self.meaning = Meaning::Refusal;
        }
        self
    }

    /// Whether the request may have had its effect.
    pub fn succeeded(&self) -> bool {
        self.meaning.is_success()
    }

    /// Whether it was refused for who sent it, or led to a login.
    pub fn is_turned_away(&self) -> bool {
        matches!(self.status, 300..=399 | 401 | 403) && !self.succeeded()
    }

    /// The value at a JSON pointer into the body, in which `*` is the last item of a list.
    ///
    /// # Panics
    ///
    /// If there is none.
    pub fn at(&self, pointer: &str) -> Given {
        let body = content(self);
        let value = match pointer.split_once("/*") {
            Some((list, rest)) => body
                .pointer(list)
                .and_then(|list| list.as_array()?.last()?.pointer(rest)),
            None => body.pointer(pointer),
        };
        Given(
            value
                .unwrap_or_else(|| panic!("there is no `{pointer}` in {self:?}"))
                .clone(),
        )
    }

    /// Its `Location` header.
    pub fn location(&self) -> Given {
        Given(self.headers.get("location").unwrap_or_default().into())
    }

    /// The request and this response.
    pub fn exchange(&self) -> Exchange {
        Exchange {
            request: self.request.clone(),
            response: Some(self.response.clone()),
        }
    }
}

impl Deref for Reply {
    type Target = Response;

    fn deref(&self) -> &Response {
        &self.response
    }
}

impl fmt::Debug for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Request { method, url, .. } = &self.request;
        let body = String::from_utf8_lossy(&self.body.bytes);
        write!(f, "{method} {url}: {} {body:.400}", self.status)
    }
}
