//! The tower layer, for axum and whatever else serves `http::Request`.

use std::pin::Pin;
use std::task::{Context, Poll, Waker, ready};

use adversarial_exchange as exchange;
use bytes::Bytes;
use http::{Request, Response};
use http_body::{Body, Frame, SizeHint};
use pin_project_lite::pin_project;
use tower_layer::Layer;
use tower_service::Service;

use crate::Record;
use crate::capture::{BodyCopy, Capture, Outcome, Serving};

impl<S> Layer<S> for Record {
    type Service = Recorded<S>;

    fn layer(&self, service: S) -> Recorded<S> {
        Recorded(service)
    }
}

/// A service behind [`Record`].
#[derive(Clone, Debug)]
pub struct Recorded<S>(S);

impl<S, In, Out> Service<Request<In>> for Recorded<S>
where
    S: Service<Request<Tapped<In>>, Response = Response<Out>>,
    In: Body<Data = Bytes>,
{
    type Response = S::Response;
    type Error = S::Error;
    type Future = Serving<S::Future>;

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<Result<(), S::Error>> {
        self.0.poll_ready(context)
    }

    fn call(&mut self, request: Request<In>) -> Self::Future {
        let capture = Capture::begin(|| exchange::Request {
            headers: request.headers().iter().collect(),
            ..exchange::Request::new(request.method().as_str(), request.uri().to_string())
        });
        let request = request.map(|body| {
            let copy = capture.as_ref().map(|capture| capture.body());
            copy.iter()
                .filter(|_| body.is_end_stream())
                .for_each(BodyCopy::end);
            Tapped { body, copy }
        });
        Serving::new(self.0.call(request), capture)
    }
}

impl<B, E> Outcome for Result<Response<B>, E> {
    fn inspect(self) -> (Self, Option<exchange::Response>) {
        let head = self.as_ref().ok().map(|response| exchange::Response {
            headers: response.headers().iter().collect(),
            ..exchange::Response::new(response.status().as_u16())
        });
        (self, head)
    }
}

pin_project! {
    /// A request's body, copied as it is read.
    pub struct Tapped<B>
    where
        B: Body<Data = Bytes>,
    {
        #[pin]
        body: B,
        // Until the body ends or fails.
        copy: Option<BodyCopy>,
    }

    impl<B> PinnedDrop for Tapped<B>
    where
        B: Body<Data = Bytes>,
    {
        // A request may be refused unread. What already waits is taken, unless it is a stream.
        fn drop(mut this: Pin<&mut Self>) {
            let mut context = Context::from_waker(Waker::noop());
            for _ in 0..BodyCopy::UNREAD_CHUNKS {
                let waits = this.copy.is_some() && this.body.size_hint().exact().is_some();
                if !waits || this.as_mut().poll_frame(&mut context).is_pending() {
                    break;
                }
            }
        }
    }
}

impl<B: Body<Data = Bytes>> Body for Tapped<B> {
    type Data = Bytes;
    type Error = B::Error;

    fn poll_frame(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, B::Error>>> {
        let this = self.project();
        let frame = ready!(this.body.poll_frame(context));
        match (&frame, &this.copy) {
            (Some(Ok(frame)), Some(copy)) => frame
                .data_ref()
                .into_iter()
                .for_each(|data| copy.push(data)),
            (None, Some(_)) => this.copy.take().iter().for_each(BodyCopy::end),
            _ => *this.copy = None,
        }
        Poll::Ready(frame)
    }

    fn is_end_stream(&self) -> bool {
        self.body.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.body.size_hint()
    }
}
