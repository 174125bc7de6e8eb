//! The actix-web middleware.

use std::future::{Ready, ready};
use std::pin::Pin;
use std::task::{self, Context, Poll, Waker};

use actix_web::dev::{Payload, Service, ServiceRequest, ServiceResponse, Transform, forward_ready};
use actix_web::error::{InternalError, PayloadError};
use actix_web::web::Bytes;
use actix_web::{Error, HttpMessage, HttpResponse};
use adversarial_exchange::{Request, Response};
use futures_core::Stream;

use crate::Record;
use crate::capture::{BodyCopy, Capture, Outcome, Serving};

impl<S, B> Transform<S, ServiceRequest> for Record
where
    S: Service<ServiceRequest, Response = ServiceResponse<B>, Error = Error>,
{
    type Response = S::Response;
    type Error = Error;
    type Transform = Recorded<S>;
    type InitError = ();
    type Future = Ready<Result<Recorded<S>, ()>>;

    fn new_transform(&self, service: S) -> Self::Future {
        ready(Ok(Recorded { service }))
    }
}

/// A service behind [`Record`].
pub struct Recorded<S> {
    service: S,
}

impl<S, B> Service<ServiceRequest> for Recorded<S>
where
    S: Service<ServiceRequest, Response = ServiceResponse<B>, Error = Error>,
{
    type Response = S::Response;
    type Error = Error;
    type Future = Serving<S::Future>;

    forward_ready!(service);

    fn call(&self, mut request: ServiceRequest) -> Self::Future {
        let capture = Capture::begin(|| Request {
            headers: request.headers().iter().collect(),
            ..Request::new(request.method().as_str(), request.uri().to_string())
        });
        if let Some(copy) = capture.as_ref().map(|capture| capture.body()) {
            match request.take_payload() {
                Payload::None => copy.end(),
                payload => {
                    let payload = Box::pin(Tapped {
                        payload,
                        copy: Some(copy),
                    });
                    request.set_payload(Payload::Stream { payload });
                }
            }
        }
        Serving::new(self.service.call(request), capture)
    }
}

impl<B> Outcome for Result<ServiceResponse<B>, Error> {
    fn inspect(self) -> (Self, Option<Response>) {
        let error = match self {
            Ok(response) => {
                let head = head(response.response());
                return (Ok(response), Some(head));
            }
            Err(error) => error,
        };
        let status = error.as_response_error().status_code();
        if !status.is_redirection() {
            return (Err(error), Some(Response::new(status.as_u16())));
        }
        // Where it leads is in its response, which an error may give only once.
        let response = error.error_response();
        let head = head(&response);
        (
            Err(InternalError::from_response(error, response).into()),
            Some(head),
        )
    }
}

fn head<B>(response: &HttpResponse<B>) -> Response {
    let headers = response.headers().iter().collect();
    Response {
        headers,
        ..Response::new(response.status().as_u16())
    }
}

/// A request's body, copied as it is read.
struct Tapped {
    payload: Payload,
    /// Until the body ends or fails.
    copy: Option<BodyCopy>,
}

impl Stream for Tapped {
    type Item = Result<Bytes, PayloadError>;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        let chunk = task::ready!(Pin::new(&mut self.payload).poll_next(context));
        match (&chunk, &self.copy) {
            (Some(Ok(chunk)), Some(copy)) => copy.push(chunk),
            (None, Some(_)) => self.copy.take().iter().for_each(BodyCopy::end),
            _ => self.copy = None,
        }
        Poll::Ready(chunk)
    }
}

/// A request may be refused unread. What already waits is taken.
impl Drop for Tapped {
    fn drop(&mut self) {
        let mut context = Context::from_waker(Waker::noop());
        for _ in 0..BodyCopy::UNREAD_CHUNKS {
            if self.copy.is_none() || Pin::new(&mut *self).poll_next(&mut context).is_pending() {
                break;
            }
        }
    }
}
