//! Fixtures of tower services, such as axum's routers.

use std::cell::RefCell;
use std::fmt::Display;
use std::future::poll_fn;
use std::pin::pin;
use std::rc::Rc;

use adversarial_exchange::{Request, Response};
use bytes::{Buf, Bytes};
use http_body_util::{BodyExt, Full};

use super::fixture::{Fixture, broke, read_body, unsendable};

impl Fixture {
    /// A fixture of any tower service over `http`, such as an axum `Router`.
    pub fn tower<S, B>(service: S) -> Self
    where
        S: tower::Service<http::Request<Full<Bytes>>, Response = http::Response<B>> + 'static,
        S::Error: Display,
        B: http_body::Body<Error: Display>,
    {
        let service = Rc::new(RefCell::new(service));
        Self::new(move |request, limit| {
            let service = service.clone();
            async move {
                let request = to_http(request).map_err(unsendable)?;
                let ready = poll_fn(|context| service.borrow_mut().poll_ready(context)).await;
                ready.map_err(broke)?;
                let answer = service.borrow_mut().call(request);
                let (head, body) = answer.await.map_err(broke)?.into_parts();

                let headers = head.headers.iter().collect();
                let mut body = pin!(body);
                let next_chunk = async || {
                    Some(body.frame().await?.map(|frame| match frame.into_data() {
                        Ok(mut data) => data.copy_to_bytes(data.remaining()),
                        Err(_trailers) => Bytes::new(),
                    }))
                };
                read_body(
                    Response {
                        headers,
                        ..Response::new(head.status.into())
                    },
                    limit,
                    next_chunk,
                )
                .await
            }
        })
    }
}

fn to_http(request: Request) -> http::Result<http::Request<Full<Bytes>>> {
    let builder = http::Request::builder()
        .method(&*request.method)
        .uri(&request.url);
    let builder = request.headers.iter().fold(builder, |it, (name, value)| {
        it.header(name, value.as_bytes())
    });
    builder.body(request.body.bytes.into())
}
