//! The fixture: a service within this process, and who owns what in it.

use adversarial_exchange::{Request, Response};
use adversarial_plan::{Actor, Binding, Halt, Setup};
use futures_util::future::{LocalBoxFuture, try_join_all};
use serde::Serialize;

/// An answer, or why the service gave none.
pub(super) type Answer = Result<Response, Halt>;

/// A request that the framework will not take is no fault of the service's.
#[cfg(any(feature = "tower", feature = "actix-web"))]
pub(super) fn unsendable(error: impl std::fmt::Display) -> Halt {
    Halt::Stop(format!("the request cannot be sent: {error}"))
}

/// An error in place of a response.
#[cfg(any(feature = "tower", feature = "actix-web"))]
pub(super) fn broke(error: impl std::fmt::Display) -> Halt {
    Halt::Crash(format!("the service broke off: {error}"))
}

/// Answers requests at once, reading little more of each body than the limit.
type Serve = dyn Fn(Vec<Request>, usize) -> LocalBoxFuture<'static, Result<Vec<Response>, Halt>>;

/// A freshly built service, its actors, and their objects.
#[must_use]
pub struct Fixture {
    pub(super) setup: Setup,
    serve: Box<Serve>,
}

impl Fixture {
    /// A fixture for any other framework: `serve` answers one request.
    pub fn closure<F: Future<Output = Response> + 'static>(
        serve: impl Fn(Request) -> F + 'static,
    ) -> Self {
        Self::new(move |request, _| {
            let answer = serve(request);
            async { Ok(answer.await) }
        })
    }

    pub(super) fn new<F: Future<Output = Answer> + 'static>(
        serve: impl Fn(Request, usize) -> F + 'static,
    ) -> Self {
        // Polled together, the requests interleave wherever a handler waits.
        Self::at_once(move |requests, limit| {
            let answers = requests
                .into_iter()
                .map(|request| serve(as_a_client_sends(request), limit));
            Box::pin(try_join_all(answers))
        })
    }

    pub(super) fn at_once(
        serve: impl Fn(Vec<Request>, usize) -> LocalBoxFuture<'static, Result<Vec<Response>, Halt>>
        + 'static,
    ) -> Self {
        Self {
            setup: Setup::default(),
            serve: Box::new(serve),
        }
    }

    /// Adds a user. Plans call on `alice`, `bob`, and one named after each role.
    pub fn actor(mut self, actor: Actor) -> Self {
        self.setup.actors.push(actor);
        self
    }

    /// Gives the ids of objects that every actor may use, such as the products of a shop.
    pub fn shared(mut self, kind: &str, ids: impl IntoIterator<Item = impl Serialize>) -> Self {
        self.setup.shared = self.setup.shared.owns(kind, ids);
        self
    }

    /// Replaces the sample value of `param`, or of `operation/param`, in every valid request.
    pub fn value(mut self, param: &str, value: impl Serialize) -> Self {
        self.setup.shared = self.setup.shared.value(param, value);
        self
    }

    /// Takes a kind of object, or a param's value, from each actor's answer from `operation`.
    ///
    /// `.bind("note", "create_note", "/id")` creates as many notes as a trial needs, and
    /// `.bind("note", "list_notes", "/*/id")` takes those that a list shows.
    pub fn bind(mut self, name: &str, operation: &str, pointer: &str) -> Self {
        let binding = Binding {
            operation: operation.into(),
            pointer: pointer.into(),
            ..Binding::default()
        };
        self.setup.bindings.insert(name.into(), binding);
        self
    }

    /// Lets `cargo adversarial run` build it only once, and make new objects in it for each trial.
    ///
    /// The objects that its actors own are then left alone.
    pub fn once(mut self) -> Self {
        self.setup.is_reused = true;
        self
    }

    /// Labels the evidence, to tell runs of differently built services apart.
    pub fn mode(mut self, mode: impl Into<String>) -> Self {
        self.setup.mode = Some(mode.into());
        self
    }

    pub(super) async fn answer(
        &self,
        requests: Vec<Request>,
        limit: usize,
    ) -> Result<Vec<Response>, Halt> {
        let mut answers = (self.serve)(requests, limit).await?;
        for answer in &mut answers {
            answer.body.truncate(limit);
        }
        Ok(answers)
    }
}

/// Extractors may count on the headers that every client adds.
fn as_a_client_sends(mut request: Request) -> Request {
    if request.headers.get("host").is_none() {
        request.headers.append("host", "localhost");
    }
    if !request.body.is_empty() {
        request
            .headers
            .append("content-length", request.body.bytes.len().to_string());
    }
    request
}

/// Reads a body that comes in chunks, until it ends or is past the limit.
#[cfg(any(feature = "tower", feature = "actix-web"))]
pub(super) async fn read_body<E: std::fmt::Display>(
    mut response: Response,
    limit: usize,
    mut next_chunk: impl AsyncFnMut() -> Option<Result<bytes::Bytes, E>>,
) -> Answer {
    // A stream of events is not meant to end.
    let content_type = response.headers.get("content-type");
    response.body.truncated =
        content_type.is_some_and(|media| media.starts_with("text/event-stream"));
    while !response.body.truncated && response.body.bytes.len() <= limit {
        let Some(chunk) = next_chunk().await else {
            break;
        };
        response
            .body
            .bytes
            .extend_from_slice(&chunk.map_err(broke)?);
    }
    Ok(response)
}
