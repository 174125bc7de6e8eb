//! One request on its way through the service, whatever the framework.

mod store;

use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, ready};
use std::time::{SystemTime, UNIX_EPOCH};

use adversarial_exchange::{Body, Exchange, Request, Response};
use pin_project_lite::pin_project;

use crate::Period;

/// Decided when this crate is compiled. A feature would not do: cargo unifies features, so one
/// that tests asked for would leak into other builds.
const LIVE: bool = option_env!("ADVERSARIAL_PROBES").is_some() || cfg!(test);

/// How much of a request's body is kept, in bytes.
const BODY_LIMIT: usize = 4 << 20;

/// A request that is being served. It is stored when dropped, so also after a panic.
pub struct Capture {
    request: Request,
    body: BodyCopy,
    response: Option<Response>,
    start: u64,
}

impl Capture {
    /// Begins with the head of a request, if this build and this process record.
    #[inline]
    pub fn begin(head: impl FnOnce() -> Request) -> Option<Box<Self>> {
        (LIVE && store::is_open()).then(|| {
            let body = BodyCopy(Arc::new(Mutex::new(Body {
                bytes: Vec::new(),
                truncated: true,
            })));
            Box::new(Self {
                request: head(),
                body,
                response: None,
                start: now(),
            })
        })
    }

    pub fn body(&self) -> BodyCopy {
        self.body.clone()
    }
}

impl Drop for Capture {
    fn drop(&mut self) {
        if LIVE {
            let period = Period {
                start: self.start,
                end: now(),
            };
            let mut request = self.request.clone().with_body(self.body.lock().clone());
            request.body.truncate(BODY_LIMIT);
            store::append(
                period,
                Exchange {
                    request,
                    response: self.response.take(),
                },
            );
        }
    }
}

/// What has passed of a body. It is copied as the service reads it, so that streams still stream.
#[derive(Clone)]
pub struct BodyCopy(Arc<Mutex<Body>>);

impl BodyCopy {
    /// How many waiting chunks are taken from a body that the service left unread.
    pub const UNREAD_CHUNKS: usize = 256;

    pub fn push(&self, chunk: &[u8]) {
        let bytes = &mut self.lock().bytes;
        // One byte past the limit shows that there was more.
        let room = BODY_LIMIT + 1 - bytes.len();
        bytes.extend(chunk.iter().take(room));
    }

    pub fn end(&self) {
        self.lock().truncated = false;
    }

    fn lock(&self) -> MutexGuard<'_, Body> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// What a framework's service gives back.
pub trait Outcome: Sized {
    /// Itself again, with the status and headers that the client will get.
    fn inspect(self) -> (Self, Option<Response>);
}

pin_project! {
    /// The future of a recorded service.
    pub struct Serving<F> {
        #[pin]
        future: F,
        capture: Option<Box<Capture>>,
    }
}

impl<F> Serving<F> {
    pub fn new(future: F, capture: Option<Box<Capture>>) -> Self {
        Self { future, capture }
    }
}

impl<F: Future<Output: Outcome>> Future for Serving<F> {
    type Output = F::Output;

    /// Stores the request before it answers, since a test may end as soon as it has its answer.
    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<F::Output> {
        let this = self.project();
        let mut outcome = ready!(this.future.poll(context));
        if let Some(mut capture) = this.capture.take() {
            (outcome, capture.response) = outcome.inspect();
        }
        Poll::Ready(outcome)
    }
}

fn now() -> u64 {
    SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .map_or(0, |since| since.as_nanos() as u64)
}
