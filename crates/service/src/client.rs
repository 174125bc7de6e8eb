//! The HTTP client. It sends each request once and as it is, and follows no redirect.

use std::io::{ErrorKind, Read};
use std::net::SocketAddr;
use std::thread;
use std::time::Duration;

use adversarial_exchange::{Body, Request, Response};
use crossbeam_utils::sync::WaitGroup;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use ureq::Agent;
use ureq::http::{self, HeaderValue};

use crate::connection::{Dialer, Only};

/// What cannot stand in a request line.
const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'`');

/// A request's line and headers are within every server's limit up to this size.
const ORDINARY_HEAD_BYTES: usize = 4 << 10;

/// The limits on each answer.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// How long it may take, from the start of the request.
    pub answer_time: Duration,
    /// How much of its body is kept.
    pub response_bytes: usize,
}

/// Why a request has no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SendError {
    /// None began within the time limit.
    #[error("no answer came in time")]
    TimedOut,
    /// The connection closed with none, as it does when a handler panics or the service dies.
    #[error("the connection closed with no answer")]
    Dropped,
    /// HTTP cannot carry the request, so the service never saw it.
    #[error("the request cannot be sent: {0}")]
    Unsendable(String),
}

pub(crate) struct Client {
    address: SocketAddr,
    limits: Limits,
    /// Keeps its connections alive.
    shared: Agent,
}

impl Client {
    pub fn new(address: SocketAddr, limits: Limits) -> Self {
        let shared = agent(address, limits, ORDINARY_HEAD_BYTES, None);
        Self {
            address,
            limits,
            shared,
        }
    }

    pub fn origin(&self) -> String {
        format!("http://{}", self.address)
    }

    /// Sends these requests so that they arrive together.
    pub fn send_at_once(&self, requests: &[Request]) -> Result<Vec<Response>, SendError> {
        if let [only] = requests {
            return Ok(vec![self.send(only, None)?]);
        }
        thread::scope(|scope| {
            let race = WaitGroup::new();
            let start = |request| {
                let race = race.clone();
                scope.spawn(move || self.send(request, Some(race)))
            };
            let threads = Vec::from_iter(requests.iter().map(start));
            drop(race);
            let ended = threads.into_iter().map(thread::ScopedJoinHandle::join);
            ended
                .map(|answer| answer.unwrap_or(Err(SendError::Dropped)))
                .collect()
        })
    }

    pub fn send(&self, request: &Request, race: Option<WaitGroup>) -> Result<Response, SendError> {
        if !request.url.starts_with('/') {
            return Err(SendError::Unsendable("its URL is not a path".into()));
        }
        let url = self.origin() + &utf8_percent_encode(&request.url, ESCAPED).to_string();
        let mut head_bytes = url.len();
        let mut head = http::Request::builder().method(&*request.method).uri(url);
        for (name, value) in request.headers.iter() {
            head_bytes += name.len() + value.len();
            let value = HeaderValue::from_bytes(value.as_bytes())
                .map_err(|_| SendError::Unsendable(format!("no header can hold its `{name}`")))?;
            head = head.header(name, value);
        }
        let body = &*request.body.bytes;
        // A server that leaves part of a request unread closes the connection, some without a
        // word. The next request on it would look like one that made a handler panic.
        let agent = if body.is_empty() && head_bytes <= ORDINARY_HEAD_BYTES && race.is_none() {
            self.shared.clone()
        } else {
            agent(self.address, self.limits, head_bytes, race)
        };
        let unsendable = |error: http::Error| SendError::Unsendable(error.to_string());
        let answer = if body.is_empty() && !matches!(&*request.method, "POST" | "PUT" | "PATCH") {
            agent.run(head.body(()).map_err(unsendable)?)
        } else {
            agent.run(head.body(body).map_err(unsendable)?)
        };
        Ok(self.read(answer.map_err(why_no_answer)?))
    }

    fn read(&self, answer: http::Response<ureq::Body>) -> Response {
        let (head, content) = answer.into_parts();
        let mut body = Body::default();
        if content.mime_type() == Some("text/event-stream") {
            body.truncated = true;
        } else {
            let limit = self.limits.response_bytes;
            let mut reader = content.into_reader().take((limit as u64).saturating_add(1));
            body.truncated = reader.read_to_end(&mut body.bytes).is_err();
            body.truncate(limit);
        }
        Response {
            status: head.status.as_u16(),
            headers: head.headers.iter().collect(),
            body,
        }
    }
}

fn agent(address: SocketAddr, limits: Limits, head_bytes: usize, race: Option<WaitGroup>) -> Agent {
    let config = Agent::config_builder()
        .proxy(None)
        .max_redirects(0)
        .http_status_as_error(false)
        .allow_non_standard_methods(true)
        .user_agent("cargo-adversarial")
        .timeout_global(Some(limits.answer_time))
        // A service may echo a long input in a header.
        .max_response_header_size(1 << 20)
        .input_buffer_size(2 << 20)
        .output_buffer_size(head_bytes + (64 << 10))
        .max_idle_connections(64)
        .max_idle_connections_per_host(64)
        // Well before a server would close it under us.
        .max_idle_age(Duration::from_millis(500));
    let dialer = Dialer {
        address,
        race: race.into(),
    };
    Agent::with_parts(config.build(), dialer, Only(address))
}

fn why_no_answer(error: ureq::Error) -> SendError {
    match error {
        ureq::Error::Timeout(_) => SendError::TimedOut,
        ureq::Error::Io(error) if error.kind() == ErrorKind::TimedOut => SendError::TimedOut,
        ureq::Error::Io(_) => SendError::Dropped,
        other => SendError::Unsendable(other.to_string()),
    }
}
